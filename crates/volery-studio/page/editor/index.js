/** The editor of swarm scenes. Its code is fetched when it is first opened. */

import { byId, html } from "../ui/dom.js";
import { load } from "../ui/loading.js";
import { button } from "./button.js";
import { editorBar, newScene } from "./bar.js";
import { Gizmo } from "./gizmo.js";
import { objectList } from "./objects.js";
import { propertyPanel } from "./properties.js";

/** @import { Host } from "../host/protocol.js" */
/** @import { Stage } from "../stage/index.js" */

/**
 * Fills the editor's panel.
 *
 * @param {Host} host
 * @param {Stage} stage
 */
export function setUpEditor(host, stage) {
  const [bar, objects, properties] = [editorBar(host), objectList(host), propertyPanel(host)];
  const bench = html("div", { class: "bench" }, bar.top, objects.element, properties.element, bar.bottom);
  const demo = button("Open the demo", () => load(host, { type: "load", builtin: "swarm" }));
  const welcome = html(
    "div",
    { class: "welcome" },
    html("p", {}, "The editor builds 3D scenes of swarms and objects, and this scene is of another kind."),
    html(
      "div",
      { class: "row" },
      button("New scene", () => newScene(host)),
      demo,
    ),
  );
  byId("editor").append(welcome, bench);
  stage.setHandles(new Gizmo(host));

  function show() {
    const editor = host.state?.editor;
    [welcome.hidden, bench.hidden] = [Boolean(editor), !editor];
    if (!editor || byId("editor").hidden) return;
    for (const part of [bar, objects, properties]) part.show(editor);
  }
  host.on("state", show);
  listenToKeys(host);
  return show;
}

/** @param {Host} host */
function listenToKeys(host) {
  // A box has its own undo for as long as what is typed in it has not been entered.
  let typing = false;
  const isBox = (/** @type {EventTarget | null} */ target) =>
    target instanceof Element && target.matches('[type="text"], [type="number"]');
  addEventListener("input", ({ target }) => (typing = isBox(target)));
  for (const type of ["change", "focusin", "focusout"]) addEventListener(type, () => (typing = false));

  addEventListener("keydown", (event) => {
    const editor = host.state?.editor;
    if (!editor || byId("editor").hidden || typing || document.querySelector("dialog[open]")) return;
    const key = event.key?.toLowerCase();
    if ((event.ctrlKey || event.metaKey) && (key === "z" || key === "y")) {
      const type = key === "y" || event.shiftKey ? "redo" : "undo";
      if (editor[type]) host.send({ type });
      event.preventDefault();
    } else if (key === "delete" && editor.chosen && !isBox(event.target)) {
      host.send({ type: "delete", item: editor.chosen.item });
    }
  });
}
