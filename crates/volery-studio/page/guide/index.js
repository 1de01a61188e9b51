/** The explanation below the studio. */

import { byId } from "../ui/dom.js";
import { setUpDiagrams } from "./diagrams.js";

/** @param {import("../host/protocol.js").Host} host */
export async function showGuide(host) {
  // Some file servers redirect a name that ends in `.html`.
  const response = await fetch("guide/text.htm");
  if (!response.ok) throw new Error(`cannot fetch ${response.url}: ${response.status}`);
  const text = new DOMParser().parseFromString(await response.text(), "text/html");
  byId("guide").replaceChildren(...text.body.children);
  setUpDiagrams(host);
}
