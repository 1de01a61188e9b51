/** The built-in scenes, each with a still, and the heading of the one on show. */

import { all, byId, html, setText } from "./dom.js";
import { title } from "./format.js";
import { load } from "./loading.js";
import { complain } from "./messages.js";
import { paintPreview } from "./preview.js";

/** @import { Host } from "../host/protocol.js" */

/** @param {Host} host */
export function setUpGallery(host) {
  /** @type {Map<string, HTMLCanvasElement>} */
  const stills = new Map();

  host.on("hello", ({ scenes }) => {
    const cards = scenes.map(({ name, description, dimensions, crowd }, index) => {
      const still = html("canvas", { width: 320, height: 180, "aria-hidden": "true" });
      stills.set(name, still);
      const badge = dimensions === 3 ? [html("small", {}, "3D")] : [];
      const attributes = { type: "button", "data-scene": name, title: description };
      // Crowds start a row of their own.
      const leads = crowd && !scenes[index - 1]?.crowd;
      return html(
        "li",
        { class: leads ? "leads" : "" },
        html("button", attributes, still, html("span", {}, title(name)), ...badge),
      );
    });
    byId("scenes").replaceChildren(...cards);
  });

  // The guide's buttons name scenes in the same way as the gallery's.
  document.addEventListener("click", ({ target }) => {
    const button = target instanceof Element ? target.closest("[data-scene]") : null;
    if (!(button instanceof HTMLElement) || !button.dataset.scene) return;
    load(host, { type: "load", builtin: button.dataset.scene });
    byId("viewport").scrollIntoView({ block: "nearest" });
  });

  host.on("state", ({ name, scene }) => {
    const heading = stills.has(name) ? title(name) : name || "Shared run";
    setText(byId("scene-name"), heading);
    setText(byId("scene-description"), scene.description ?? "");
    document.title = `${heading} · Volery`;
    for (const card of all("#scenes button")) card.ariaCurrent = String(card.dataset.scene === name);
  });

  // Stills wait for a frame, so that they never hold up the flock, and are made anew for each theme.
  let paintedOn = "";
  host.on("frame", async () => {
    // A colour that all scenes share tells the theme.
    const theme = String(host.state?.colors.predator);
    if (theme === paintedOn) return;
    paintedOn = theme;
    const previews = await host.request({ type: "previews" }).catch(complain);
    if (!previews || !host.hello || !host.state) return;
    for (const [name, still] of stills) {
      if (previews[name]) paintPreview(still, previews[name], host.hello.triangle, host.state.ladybird);
    }
  });
}
