/** The scene's parameters, as the player describes them: the main few first, and the rest by section. */

import { Binding } from "./binding.js";
import { arrange, byId, html, setText } from "./dom.js";
import { choiceField, numberField } from "./fields.js";
import { title } from "./format.js";

/** @import { Control, Host } from "../host/protocol.js" */

/** @type {Record<Control["section"], string>} */
const SECTIONS = {
  flock: "Flock",
  rules: "The three rules",
  motion: "Motion",
  urges: "Urges",
  walkers: "Walkers",
  manner: "Seeing and moving",
  goals: "Goals",
  world: "World",
  search: "Neighbour search",
};

/**
 * @param {Host} host
 * @param {Control} control
 */
function build(host, control) {
  const { path } = control;
  const user = {
    pass: (/** @type {number} */ value) => binding.pass(value),
    set: (/** @type {number | string} */ value) => binding.set(value),
  };
  const field = control.kind === "number" ? numberField(control, user) : choiceField(control, user);
  /** @type {Binding<number | string>} */
  const binding = new Binding(host, {
    read: () => host.state?.controls.find((other) => other.path === path)?.value,
    show: /** @type {(value: number | string) => void} */ (field.show),
    command: (value) =>
      path === "search" ? { type: "search", name: String(value) } : { type: "set", path, value },
  });
  field.element.dataset.path = path;
  return { control, element: field.element, binding };
}

/** @typedef {ReturnType<typeof build>} Field */

/**
 * Everything about a control but its value.
 *
 * @param {Control} control
 */
function identity(control) {
  return JSON.stringify({ ...control, value: null });
}

/** @param {Host} host */
export function setUpParameters(host) {
  const picker = byId("group", HTMLSelectElement);
  const sections = Object.entries(SECTIONS).map(([name, heading]) => {
    const list = html("div", { class: "fields" });
    const element = html("details", { open: "" }, html("summary", {}, heading), list);
    byId("sections").append(element);
    return { name, element, list };
  });
  /** @type {Map<string, Field>} */
  let fields = new Map();

  function layOut() {
    const where = (/** @type {(control: Control) => boolean} */ belongs) =>
      [...fields.values()].filter(({ control }) => belongs(control)).map(({ element }) => element);
    arrange(
      byId("main-fields"),
      where((control) => control.main),
    );
    for (const { name, element, list } of sections) {
      const members = where(
        ({ main, section, group }) => !main && section === name && (group ?? picker.value) === picker.value,
      );
      arrange(list, members);
      element.hidden = members.length === 0;
    }
  }

  /** @param {string[]} groups */
  function offer(groups) {
    const picked = picker.value;
    picker.replaceChildren(...groups.map((name) => new Option(title(name), name, false, name === picked)));
    byId("group-row").hidden = groups.length < 2;
    const main = host.state?.controls.find((control) => control.main)?.group;
    setText(byId("main-group"), main && groups.length > 1 ? ` for ${main}` : "");
  }

  host.on("state", ({ controls }) => {
    const identities = controls.map(identity);
    if (identities.join() !== [...fields.keys()].join()) {
      fields = new Map(identities.map((key, at) => [key, fields.get(key) ?? build(host, controls[at])]));
      offer([...new Set(controls.flatMap(({ group }) => group ?? []))]);
      layOut();
    }
    for (const { binding } of fields.values()) binding.refresh();
  });
  picker.addEventListener("change", layOut);
  explainInOnePlace();
}

/** The first tab has room for one meaning, so it shows that of the control at hand. */
function explainInOnePlace() {
  for (const type of ["pointerover", "focusin"]) {
    byId("essentials").addEventListener(type, ({ target }) => {
      const field = target instanceof Element ? target.closest(".field") : null;
      const meaning = field?.querySelector(".meaning")?.textContent;
      if (meaning) setText(byId("caption"), meaning);
    });
  }
}
