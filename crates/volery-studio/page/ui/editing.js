/** Opens and closes the editor, and shows what the player has to say about a scene's members. */

import { byId, html, onClick } from "./dom.js";
import { complain } from "./messages.js";

/** @import { Host } from "../host/protocol.js" */
/** @import { Stage } from "../stage/index.js" */

/**
 * @param {Host} host
 * @param {Stage} stage
 */
export function setUpEditing(host, stage) {
  const select = byId("select-tool");
  /** @type {Promise<() => void> | null} */
  let editor = null;
  let open = false;

  function offerTool() {
    const offered = open && Boolean(host.state?.editor);
    if (offered === document.body.hasAttribute("data-editing")) return;
    document.body.toggleAttribute("data-editing", offered);
    select.hidden = !offered;
    if (offered) select.querySelector("input")?.click();
    byId("tools").dispatchEvent(new Event("change"));
  }

  onClick("edit", () => {
    if (!host.hello) return;
    open = !open;
    byId("edit").ariaPressed = String(open);
    byId("editor").hidden = !open;
    offerTool();
    editor ??= import("../editor/index.js").then(({ setUpEditor }) => setUpEditor(host, stage));
    editor.then(
      (show) => {
        show();
        // On a narrow page the panel is further down.
        if (open)
          byId("editor")
            .querySelector(":scope > :not([hidden]) > .row")
            ?.scrollIntoView({ block: "nearest" });
      },
      (error) => complain(error, "Could not load the editor. Reload the page to try again."),
    );
  });

  let shown = "";
  host.on("state", ({ notes }) => {
    offerTool();
    if (notes.join() === shown) return;
    shown = notes.join();
    const sentence = (/** @type {string} */ note) =>
      note[0].toUpperCase() + note.slice(1).replaceAll("`", "");
    byId("notes").replaceChildren(...notes.map((note) => html("p", {}, sentence(note))));
  });
}
