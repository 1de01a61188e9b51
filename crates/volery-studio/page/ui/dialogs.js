/** Opens and closes the dialogs, and follows links within the page. */

import { all, byId, html } from "./dom.js";
import { setIcon } from "./icons.js";

/** Gives each dialog its heading, and wires the buttons that name one in `data-opens`. */
export function setUpDialogs() {
  for (const button of all("[data-opens]")) {
    button.addEventListener("click", () => byId(button.dataset.opens ?? "", HTMLDialogElement).showModal());
  }
  for (const dialog of document.querySelectorAll("dialog")) {
    // A dialog's content covers it, so only a press on the backdrop has the dialog itself as its target.
    dialog.addEventListener("pointerdown", ({ target }) => target === dialog && dialog.close());
    const close = html("button", { class: "quiet", "aria-label": "Close" });
    setIcon(close, "close");
    close.addEventListener("click", () => dialog.close());
    dialog.firstElementChild?.prepend(html("header", {}, html("h2", {}, dialog.ariaLabel ?? ""), close));
  }
  // The address's fragment belongs to the shared run, which a jump to a heading must not replace.
  for (const link of all('a[href^="#"]')) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      const target = byId(link.getAttribute("href")?.slice(1) ?? "");
      target.tabIndex = -1;
      target.focus({ preventScroll: true });
      target.scrollIntoView();
    });
  }
}
