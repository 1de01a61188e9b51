/** Single-key shortcuts. A control declares its key in `aria-keyshortcuts`, and the help lists it from there. */

import { all, byId, html } from "./dom.js";

/** Where keys are text. */
const TYPING = 'select, input:not([type="range"], [type="radio"], [type="checkbox"])';

/** Where the space bar presses something. */
const PRESSABLE = 'button, summary, [type="radio"], [type="checkbox"]';

/** @param {HTMLElement} control */
function nameOf(control) {
  return (
    control.dataset.does ?? control.ariaLabel ?? (control.closest("label") ?? control).textContent.trim()
  );
}

/** Makes each key click its control. */
export function setUpShortcuts() {
  /** @type {Map<string, HTMLElement[]>} Flocks and crowds have different tools on the same keys. */
  const controls = new Map();
  for (const control of all("[aria-keyshortcuts]")) {
    const key = control.ariaKeyShortcuts ?? "";
    const pressed = key === "Space" ? " " : key.toLowerCase();
    controls.set(pressed, [...(controls.get(pressed) ?? []), control]);
    const [term, name] = [html("dt", {}, html("kbd", {}, key)), nameOf(control)];
    const row = html("div", {}, term, html("dd", {}, name));
    const kind = control.closest("[data-for]")?.getAttribute("data-for");
    if (kind) row.dataset.for = kind;
    byId("shortcuts").append(row);
    (control.closest("label") ?? control).title = `${name} (${key})`;
  }
  for (const button of all("button[aria-label]:not([title])")) button.title = nameOf(button);

  // A button that was clicked keeps the focus, but its user means the space bar to pause, not to click again.
  let tabbedTo = false;
  addEventListener(
    "focusin",
    ({ target }) => (tabbedTo = target instanceof Element && target.matches(":focus-visible")),
  );

  addEventListener("keydown", (event) => {
    const { key, target } = event;
    const control = controls
      .get(key?.toLowerCase())
      ?.find((one) => !one.closest("[data-for][hidden], label[hidden]"));
    if (!control || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.documentElement.dataset.keys === "off" || document.querySelector("dialog[open]")) return;
    const taken = key === " " && tabbedTo ? `${TYPING}, ${PRESSABLE}` : TYPING;
    if (target instanceof Element && target.matches(taken)) return;
    // Down in the guide, the space bar turns the page as usual.
    if (key === " " && byId("viewport").getBoundingClientRect().bottom < 0) return;
    event.preventDefault();
    if (!event.repeat || control.id === "step") control.click();
  });
}
