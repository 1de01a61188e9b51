/** The editor's buttons: Add Object, undo and redo, a new scene, and saving. */

import { html } from "../ui/dom.js";
import { saveScene } from "../ui/files.js";
import { title } from "../ui/format.js";
import { setIcon } from "../ui/icons.js";
import { load } from "../ui/loading.js";
import { complain } from "../ui/messages.js";
import { button } from "./button.js";

/** @import { EditorState, Host } from "../host/protocol.js" */

/** @param {Host} host */
export function newScene(host) {
  const hasChanges = host.state?.editor?.undo;
  if (hasChanges && !confirm("Start a new scene? Changes that you have not saved will be lost.")) return;
  void load(host, { type: "load", empty: true });
}

/** @param {Host} host */
function addMenu(host) {
  const count = html("input", { type: "number", min: 1, value: 1 });
  const menu = html("details", { class: "menu" });
  const summary = html("summary", { class: "primary", role: "button" }, "Add Object");
  /** @type {{ const: string }[]} */
  const meshes = host.hello?.schema.properties.objects.items.properties.mesh.oneOf ?? [];
  const choices = [null, ...meshes.map((mesh) => mesh.const)].map((mesh) => {
    const choice = button(title(mesh ?? "swarm"), () => {
      host.send({ type: "addObject", mesh, count: Math.max(Math.round(count.valueAsNumber) || 1, 1) });
      menu.open = false;
      count.value = "1";
      summary.focus();
    });
    setIcon(choice, mesh ?? "swarm");
    return choice;
  });
  menu.append(
    summary,
    html("div", {}, ...choices, html("label", { class: "row" }, "How many meshes", count)),
  );
  addEventListener("pointerdown", (event) => event.composedPath().includes(menu) || (menu.open = false));
  menu.addEventListener("keydown", ({ key }) => key === "Escape" && (menu.open = false));
  return menu;
}

/** @param {Host} host */
export function editorBar(host) {
  const undo = button("Undo", () => host.send({ type: "undo" }), "undo");
  const redo = button("Redo", () => host.send({ type: "redo" }), "redo");
  undo.title = "Undo (Ctrl+Z)";
  redo.title = "Redo (Ctrl+Shift+Z)";
  const savers = /** @type {const} */ (["json", "toml"]).map((format) =>
    button(`Save ${format.toUpperCase()}`, () => saveScene(host, format).catch(complain)),
  );
  const top = html("div", { class: "row" }, addMenu(host), undo, redo);
  const bottom = html(
    "div",
    { class: "row files" },
    button("New scene", () => newScene(host)),
    ...savers,
  );
  /** @param {EditorState} editor */
  function show(editor) {
    undo.disabled = !editor.undo;
    redo.disabled = !editor.redo;
  }
  return { top, bottom, show };
}
