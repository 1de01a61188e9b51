/** The built-in scenes, each with a still, and the heading of the one on show. */

import { all, byId, html, setText } from "./dom.js";
import { title } from "./format.js";
import { load } from "./loading.js";
import { complain } from "./messages.js";
import { paintPreview } from "./preview.js";

/** @import { Host } from "../host/protocol.js" */

const SHELVES = { flock: "Flocks", science: "Science", game: "Games", crowd: "Crowds" };

/** One row has room for one kind of scene. */
function showShelf() {
  const shelf = document.querySelector("#shelves :checked")?.getAttribute("value");
  for (const card of all("#scenes li")) card.hidden = card.dataset.shelf !== shelf;
}

/** @param {Host} host */
export function setUpGallery(host) {
  /** @type {Map<string, HTMLCanvasElement>} */
  const stills = new Map();

  for (const [value, label] of Object.entries(SHELVES)) {
    const radio = html("input", { type: "radio", name: "shelf", value });
    radio.checked = value === "flock";
    byId("shelves").append(html("label", {}, radio, html("span", {}, label)));
  }
  host.on("hello", ({ scenes }) => {
    const cards = scenes.map(({ name, description, dimensions, shelf }) => {
      const still = html("canvas", { width: 320, height: 180, "aria-hidden": "true" });
      stills.set(name, still);
      const badge = dimensions === 3 ? [html("small", {}, "3D")] : [];
      const attributes = {
        type: "button",
        "data-scene": name,
        title: description,
        "aria-label": title(name),
      };
      // Seven stills of ladybirds need not each say so.
      const label = html("span", {}, title(name.replace("ladybirds-", "")));
      return html("li", { "data-shelf": shelf }, html("button", attributes, still, label, ...badge));
    });
    byId("scenes").replaceChildren(...cards);
    showShelf();
  });
  byId("shelves").addEventListener("change", showShelf);

  // The guide's buttons name scenes in the same way as the gallery's.
  document.addEventListener("click", ({ target }) => {
    const button = target instanceof Element ? target.closest("[data-scene]") : null;
    if (!(button instanceof HTMLElement) || !button.dataset.scene) return;
    load(host, { type: "load", builtin: button.dataset.scene });
    byId("viewport").scrollIntoView({ block: "nearest" });
  });

  let kind = "flock";
  host.on("state", ({ name, scene, floor }) => {
    const before = kind;
    kind = host.hello?.scenes.find((builtin) => builtin.name === name)?.shelf ?? (floor ? "crowd" : "flock");
    if (kind !== before) all(`#shelves [value="${kind}"]`)[0].click();
    const heading = stills.has(name) ? title(name) : name || "Shared run";
    setText(byId("scene-name"), heading);
    setText(byId("scene-description"), scene.description ?? "");
    byId("scene-description").classList.toggle("task", !name);
    document.title = `${heading} · Volery`;
    for (const card of all("#scenes button")) card.ariaCurrent = String(card.dataset.scene === name);
  });

  // Stills come one at a time and after a frame, so that they never hold up the run, and anew for each theme.
  let busy = false;
  async function paintStills() {
    if (busy || !host.frame) return;
    busy = true;
    for (let next; (next = [...stills].find(([, still]) => isDue(still)));) {
      const [name, still] = next;
      still.dataset.paintedFor = theme();
      const preview = await host.request({ type: "preview", name }).catch(complain);
      if (!preview || !host.hello || !host.state) break;
      paintPreview(still, preview, host.hello.triangle, host.state.ladybird);
    }
    busy = false;
  }
  /** A colour that all scenes share tells the theme. */
  const theme = () => String(host.state?.colors.predator);
  /** @param {HTMLElement} still */
  const isDue = (still) => still.dataset.paintedFor !== theme() && !still.closest("[hidden]");
  host.on("frame", paintStills);
  byId("shelves").addEventListener("change", paintStills);
}
