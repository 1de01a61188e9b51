/** The controls that only the editor has: three numbers in a row, a switch, and a colour. */

import { html } from "../ui/dom.js";
import { complain } from "../ui/messages.js";
import { button } from "./button.js";

/** @typedef {{ label: string, meaning: string }} Words */

/**
 * @param {Words} about
 * @param {{ set(value: number[]): void }} user
 */
export function vectorField({ label, meaning }, user) {
  let shown = [0, 0, 0];
  /** @type {HTMLInputElement | null} */
  let typing = null;
  /** @param {number[]} value */
  function show(value) {
    shown = value;
    boxes.forEach((box, axis) => box !== typing && (box.value = String(Number(value[axis].toPrecision(6)))));
  }
  const boxes = [..."xyz"].map((letter, axis) => {
    const box = html("input", { type: "number", step: "any", "aria-label": `${label} ${letter}` });
    box.addEventListener("input", () => (typing = box));
    box.addEventListener("blur", () => (typing = null));
    box.addEventListener("change", () => {
      typing = null;
      if (Number.isFinite(box.valueAsNumber))
        return user.set(shown.map((part, at) => (at === axis ? box.valueAsNumber : part)));
      complain(`${label} needs a number.`);
      show(shown);
    });
    return box;
  });
  const element = html(
    "div",
    { class: "vector", role: "group", title: meaning },
    html("span", {}, label),
    ...boxes,
  );
  return { element, show };
}

/**
 * @param {Words} about
 * @param {{ set(value: boolean): void }} user
 */
export function switchField({ label, meaning }, user) {
  const input = html("input", { type: "checkbox", role: "switch" });
  input.addEventListener("change", () => user.set(input.checked));
  const element = html("div", { class: "switch", title: meaning }, html("label", {}, label, input));
  return { element, show: (/** @type {boolean} */ value) => void (input.checked = value) };
}

/**
 * A colour that may also be left to the scene.
 *
 * @param {Words} about
 * @param {{ set(value: string | null): void }} user
 */
export function colorField({ label, meaning }, user) {
  const input = html("input", { type: "color" });
  input.addEventListener("change", () => user.set(input.value));
  const reset = button("Use the default colour", () => user.set(null), "close");
  const element = html(
    "div",
    { class: "row", title: meaning },
    html("label", { class: "row" }, label, input),
    reset,
  );
  /** @param {string | null} value */
  function show(value) {
    input.value = value ?? "#888888";
    reset.disabled = value === null;
  }
  return { element, show };
}
