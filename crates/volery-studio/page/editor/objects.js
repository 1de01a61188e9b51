/** The list of the scene's objects, with a box to filter it by. */

import { html } from "../ui/dom.js";
import { whole } from "../ui/format.js";
import { setIcon } from "../ui/icons.js";
import { List } from "./list.js";

/** @import { EditorState, Host, Item } from "../host/protocol.js" */

/**
 * @param {Host} host
 * @param {[...Item, chosen: boolean]} row
 */
function drawRow(host, [item, name, kind, role, swarm, chosen]) {
  const row = html(
    "div",
    { role: "option", "aria-selected": String(chosen), ...(chosen ? { id: "chosen-object" } : {}) },
    html("span", {}, name),
    html("small", {}, role ? `${role} of ${swarm}` : kind === "swarm" ? "swarm" : ""),
  );
  setIcon(row, kind);
  row.addEventListener("click", () => host.send({ type: "choose", item }));
  return row;
}

/** @param {Host} host */
export function objectList(host) {
  const filter = html("input", { type: "text", "aria-label": "Filter the objects", autocomplete: "off" });
  /** @type {List<[...Item, chosen: boolean]>} */
  const list = new List({ role: "listbox", "aria-label": "Objects", tabindex: 0 }, (row) =>
    drawRow(host, row),
  );
  /** @type {Item[]} */
  let shown = [];
  /** @type {string | undefined} */
  let chosen;

  /** @param {EditorState} editor */
  function show(editor) {
    const [words, before] = [filter.value.trim().toLowerCase(), chosen];
    chosen = editor.chosen?.item;
    shown = editor.items.filter(([, name]) => name.toLowerCase().includes(words));
    list.show(shown.map((item) => [...item, item[0] === chosen]));
    const count = editor.items.length;
    filter.placeholder = `Filter ${whole(count)} ${count === 1 ? "object" : "objects"}`;
    list.element.dataset.empty = count > 0 ? "No name has that in it." : "Nothing here yet. Use Add Object.";
    const index = shown.findIndex(([item]) => item === chosen);
    if (index >= 0 && chosen !== before) list.reveal(index);
    if (index >= 0) list.element.setAttribute("aria-activedescendant", "chosen-object");
    else list.element.removeAttribute("aria-activedescendant");
  }

  filter.addEventListener("input", () => host.state?.editor && show(host.state.editor));
  list.element.addEventListener("keydown", (event) => {
    const at = shown.findIndex(([item]) => item === chosen);
    const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: shown.length - 1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    if (shown[to]) host.send({ type: "choose", item: shown[to][0] });
  });
  return { element: html("div", { class: "objects" }, filter, list.element), show };
}
