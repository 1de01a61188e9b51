/** Fetches the guide when it comes into view. */

import { byId } from "./dom.js";
import { complain } from "./messages.js";

/** @param {import("../host/protocol.js").Host} host */
export function setUpGuide(host) {
  const watcher = new IntersectionObserver((sightings) => {
    if (!sightings.some(({ isIntersecting }) => isIntersecting)) return;
    watcher.disconnect();
    import("../guide/index.js")
      .then(({ showGuide }) => showGuide(host))
      .catch((error) => complain(error, "Could not load the guide. Reload the page to try again."));
  });
  watcher.observe(byId("guide"));
}
