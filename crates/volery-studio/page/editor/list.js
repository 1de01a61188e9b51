/** A list that has elements only for the rows in sight, so that it can hold thousands. */

import { arrange, html } from "../ui/dom.js";

/** How many rows are kept ready beyond either end. */
const SPARE = 12;

/** @template T */
export class List {
  element;
  #track = html("div", { role: "presentation" });
  #draw;
  /** @type {T[]} */
  #rows = [];
  /** @type {Map<string, HTMLElement>} By what they show, so that an unchanged row keeps the focus. */
  #drawn = new Map();

  /**
   * @param {Record<string, string | number>} attributes
   * @param {(row: T) => HTMLElement} draw
   */
  constructor(attributes, draw) {
    this.element = html("div", { class: "list", ...attributes }, this.#track);
    this.#draw = draw;
    this.element.addEventListener("scroll", () => this.#paint());
    new ResizeObserver(() => this.#paint()).observe(this.element);
  }

  /** @param {T[]} rows */
  show(rows) {
    this.#rows = rows;
    this.#track.style.setProperty("--rows", String(rows.length));
    this.#paint();
  }

  /** @param {number} index A row to scroll into sight. */
  reveal(index) {
    const { element } = this;
    const [top, height] = [index * this.#rowHeight, this.#rowHeight];
    element.scrollTop = Math.max(Math.min(element.scrollTop, top), top + height - element.clientHeight);
    this.#paint();
  }

  get #rowHeight() {
    return this.#track.getBoundingClientRect().height / this.#rows.length || Infinity;
  }

  #paint() {
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(Math.floor(scrollTop / this.#rowHeight) - SPARE, 0);
    const end = Math.ceil((scrollTop + clientHeight) / this.#rowHeight) + SPARE;
    const before = this.#drawn;
    this.#drawn = new Map();
    this.#rows.slice(first, end).forEach((row, offset) => {
      const key = JSON.stringify(row);
      const element = before.get(key) ?? this.#draw(row);
      element.style.setProperty("--row", String(first + offset));
      element.ariaPosInSet = String(first + offset + 1);
      element.ariaSetSize = String(this.#rows.length);
      this.#drawn.set(key, element);
    });
    arrange(this.#track, [...this.#drawn.values()]);
  }
}
