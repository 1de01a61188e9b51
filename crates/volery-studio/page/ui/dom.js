/** Small helpers for finding, making and updating elements. */

/** @typedef {Record<string, string | number>} Attributes */

/**
 * The element with `id`, which the page must have.
 *
 * @template {Element} [E=HTMLElement]
 * @param {string} id
 * @param {new () => E} [type]
 * @returns {E}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`the page lacks #${id}`);
  return /** @type {E} */ (/** @type {unknown} */ (found));
}

/**
 * All HTML elements that match `selector`.
 *
 * @param {string} selector
 * @param {ParentNode} [within]
 */
export function all(selector, within = document) {
  return [...within.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * A new HTML element. Strings among its children become text, never markup.
 *
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} [attributes]
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * A new SVG element.
 *
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} [attributes]
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Sets an element's text only if it differs, which spares a layout and keeps the user's selection.
 *
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {string} id A button's.
 * @param {() => unknown} action
 */
export function onClick(id, action) {
  byId(id).addEventListener("click", () => action());
}

/**
 * Reports when a pointer takes hold of `element`, and when it lets go anywhere.
 *
 * @param {HTMLElement} element
 * @param {(held: boolean) => void} report
 */
export function onHold(element, report) {
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    report(true);
    const hold = new AbortController();
    const release = () => {
      hold.abort();
      // A slider's last events follow the pointer's.
      setTimeout(() => report(false));
    };
    addEventListener("pointerup", release, { signal: hold.signal });
    addEventListener("pointercancel", release, { signal: hold.signal });
  });
}

/**
 * `paint`, run at once but at most every `interval` milliseconds, and always after the last call.
 *
 * @param {number} interval
 * @param {() => void} paint
 */
export function throttled(interval, paint) {
  let resting = false;
  let owed = false;
  const call = () => {
    owed = resting;
    if (resting) return;
    resting = true;
    setTimeout(() => {
      resting = false;
      if (owed) call();
    }, interval);
    paint();
  };
  return call;
}

/**
 * Gives `parent` these children. Those that it has stay untouched, and so keep the focus and any drag.
 *
 * @param {HTMLElement} parent
 * @param {HTMLElement[]} children
 */
export function arrange(parent, children) {
  for (const child of [...parent.children]) if (!children.some((kept) => kept === child)) child.remove();
  children.forEach((child, place) => {
    if (parent.children[place] !== child) parent.insertBefore(child, parent.children[place] ?? null);
  });
}
