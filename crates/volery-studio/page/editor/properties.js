/** The properties of the chosen object, in the sections that the player gives them. */

import { Binding } from "../ui/binding.js";
import { html } from "../ui/dom.js";
import { choiceField, numberField } from "../ui/fields.js";
import { complain } from "../ui/messages.js";
import { button } from "./button.js";
import { nextGesture } from "./gizmo.js";
import { colorField, switchField, vectorField } from "./inputs.js";
import { memberSection } from "./members.js";

/** @import { Chosen, EditorState, Host, Property } from "../host/protocol.js" */

/** @type {Record<Property["kind"], (about: any, user: any) => { element: HTMLElement, show(value: any): void }>} */
const FIELDS = {
  number: numberField,
  choice: choiceField,
  vector: vectorField,
  switch: switchField,
  color: colorField,
};

/** The titles of the sections that the user has folded. They stay so for the next object. */
const folded = new Set();

/** @type {(title: string, ...content: HTMLElement[]) => HTMLElement} */
function section(title, ...content) {
  const element = html(
    "details",
    {},
    html("summary", {}, title),
    html("div", { class: "fields" }, ...content),
  );
  element.open = !folded.has(title);
  element.addEventListener("toggle", () => folded[element.open ? "delete" : "add"](title));
  return element;
}

/**
 * @param {Host} host
 * @param {string} item
 * @param {Property} property
 */
function field(host, item, property) {
  const { key } = property;
  let gesture = nextGesture();
  const { element, show } = FIELDS[property.kind](property, {
    pass: (/** @type {unknown} */ value) => binding.pass(value),
    set(/** @type {unknown} */ value) {
      binding.set(value);
      gesture = nextGesture();
    },
  });
  /** @type {Binding<unknown>} */
  const binding = new Binding(host, {
    read() {
      const chosen = host.state?.editor?.chosen;
      const properties = chosen?.item === item ? chosen.sections.flatMap(({ properties }) => properties) : [];
      return properties.find((other) => other.key === key)?.value;
    },
    show,
    command: (value) => ({ type: "property", item, key, value, gesture }),
  });
  element.dataset.key = key;
  element.title = property.meaning;
  return { element, binding };
}

/**
 * @param {Host} host
 * @param {Chosen} chosen
 */
function build(host, { item, name, sections, members }) {
  const box = html("input", { type: "text", value: name, "aria-label": "Name", autocomplete: "off" });
  box.addEventListener("change", async () => {
    await host.request({ type: "rename", item, name: box.value }).catch(complain);
    box.value = name;
  });
  const bin = button(`Delete ${name}`, () => host.send({ type: "delete", item }), "clear");
  const fields = sections.map(({ properties }) => properties.map((property) => field(host, item, property)));
  const parts = sections.map(({ title }, at) => section(title, ...fields[at].map(({ element }) => element)));
  const roster = members && memberSection(host, item);
  if (roster) parts.unshift(section("Swarm Members", roster.element));
  /** @param {EditorState} editor */
  function show(editor) {
    for (const { binding } of fields.flat()) binding.refresh();
    roster?.show(editor);
  }
  return { item, elements: [html("div", { class: "row name" }, box, bin), ...parts], show };
}

/** @param {Host} host */
export function propertyPanel(host) {
  const element = html("div", { class: "sheet sections", role: "group", "aria-label": "Properties" });
  const nothing = html("p", { class: "note" }, "Select an object in the list or in the view.");
  /** @type {ReturnType<typeof build> | null} */
  let built = null;
  element.append(nothing);

  /** @param {EditorState} editor */
  function show(editor) {
    if (editor.chosen?.item !== built?.item) {
      built = editor.chosen && build(host, editor.chosen);
      element.replaceChildren(...(built?.elements ?? [nothing]));
      element.scrollTop = 0;
    }
    built?.show(editor);
  }
  return { element, show };
}
