/** The editor's buttons are made by its code. */

import { html } from "../ui/dom.js";
import { setIcon } from "../ui/icons.js";

/**
 * A button that shows its `label`, or else only an `icon`.
 *
 * @param {string} label
 * @param {() => unknown} action
 * @param {string} [icon]
 */
export function button(label, action, icon) {
  const element = icon
    ? html("button", { class: "quiet", "aria-label": label, title: label })
    : html("button", { class: "outlined" }, label);
  if (icon) setIcon(element, icon);
  element.addEventListener("click", () => action());
  return element;
}
