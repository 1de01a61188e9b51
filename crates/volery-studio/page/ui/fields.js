/** The two kinds of labelled control: a slider with a box to type in, and a row of choices. */

import { html, onHold, setText } from "./dom.js";
import { title } from "./format.js";
import { complain } from "./messages.js";

/** @typedef {{ label: string, meaning: string, unit: string }} Words */
/** @typedef {{ min: number, max: number, step: number, log: boolean }} Span */

/** How many positions a logarithmic slider has. */
const NOTCHES = 200;

/** @type {Record<string, string>} Choices that are not written as a word. */
const NAMES = { "kd-tree": "k-d tree", bvh: "BVH" };

let fieldsMade = 0;

/**
 * Fills a slider's track up to its thumb.
 *
 * @param {HTMLInputElement} range
 */
export function fillTrack(range) {
  const [min, max] = [Number(range.min), Number(range.max)];
  range.style.setProperty("--share", String(max > min ? (range.valueAsNumber - min) / (max - min) : 0));
}

/**
 * How a slider's positions and values map to each other.
 *
 * @param {Span} span
 */
function scale({ min, max, step, log }) {
  if (!log) return { ends: { min, max, step }, valueAt: Number, positionOf: Number };
  const growth = Math.log(max / min) / NOTCHES;
  return {
    ends: { min: 0, max: NOTCHES, step: 1 },
    valueAt: (/** @type {number} */ position) => {
      const round = Number((Math.round((min * Math.exp(position * growth)) / step) * step).toPrecision(2));
      return Math.min(max, Math.max(min, round));
    },
    positionOf: (/** @type {number} */ value) => Math.log(Math.max(value, min) / min) / growth,
  };
}

/**
 * A slider, and a box that also takes values beyond its ends.
 *
 * @param {Words & Span} about
 * @param {{ pass(value: number): void, set(value: number): void }} user Hears what the user does.
 */
export function numberField(about, user) {
  const { ends, valueAt, positionOf } = scale(about);
  const id = `field-${fieldsMade++}`;
  const described = { "aria-describedby": `${id}-meaning` };
  const range = html("input", { id, type: "range", ...ends, ...described });
  const box = html("input", {
    type: "number",
    step: "any",
    "aria-label": `${about.label}, typed`,
    ...described,
  });
  const label = html("label", { for: id }, about.label);
  const unit = html("span", { class: "unit" }, about.unit);
  const meaning = html("p", { id: `${id}-meaning`, class: "meaning" }, about.meaning);
  const element = html("div", { class: "field" }, label, unit, box, range, meaning);

  let shown = about.min;
  let dragging = false;
  let typing = false;

  /** @param {number} value */
  function show(value) {
    shown = value;
    const round = Number(value.toPrecision(8));
    // The box has no room for a row of zeros.
    const text = round !== 0 && Math.abs(round) < 1e-4 ? round.toExponential() : String(round);
    if (!typing) box.value = text;
    // Several positions can round to one value. Moving the thumb among them would trap the arrow keys.
    if (!dragging && valueAt(range.valueAsNumber) !== value) range.valueAsNumber = positionOf(value);
    range.ariaValueText = `${text} ${about.unit}`.trim();
    fillTrack(range);
  }

  onHold(range, (held) => {
    dragging = held;
    if (!held) show(shown);
  });
  range.addEventListener("input", () => user.pass(valueAt(range.valueAsNumber)));
  range.addEventListener("change", () => user.set(valueAt(range.valueAsNumber)));
  box.addEventListener("input", () => (typing = true));
  box.addEventListener("change", () => {
    typing = false;
    if (Number.isFinite(box.valueAsNumber)) return user.set(box.valueAsNumber);
    complain(`${about.label} needs a number.`);
    show(shown);
  });
  box.addEventListener("blur", () => {
    typing = false;
    show(shown);
  });
  return { element, show };
}

/**
 * A row of radio buttons.
 *
 * @param {{ label: string, choices: { value: string, label?: string, meaning?: string }[] }} about
 * @param {{ set(value: string): void }} user Hears what the user picks.
 */
export function choiceField({ label, choices }, user) {
  const id = `field-${fieldsMade++}`;
  const meaning = html("p", { id: `${id}-meaning`, class: "meaning" });
  const row = html("div", { class: "choices" });
  const radios = choices.map((choice) => {
    const radio = html("input", { type: "radio", name: id, value: choice.value });
    radio.addEventListener("change", () => user.set(choice.value));
    row.append(
      html("label", {}, radio, html("span", {}, choice.label ?? NAMES[choice.value] ?? title(choice.value))),
    );
    return radio;
  });
  const attributes = { class: "choice", "aria-describedby": meaning.id };
  const element = html("fieldset", attributes, html("legend", {}, label), row, meaning);

  /** @param {string} value */
  function show(value) {
    for (const radio of radios) radio.checked = radio.value === value;
    setText(meaning, choices.find((choice) => choice.value === value)?.meaning ?? "");
  }
  return { element, show };
}
