/** The Select tool: it picks what is under the pointer, and moves the selection by its handles. */

import { circle, css, fill, ink, stroke } from "../stage/overlay/pen.js";
import { ZERO, add, apart, clamp, corner, subtract } from "../stage/vector.js";

/** @import { Focus, Host, Rgb } from "../host/protocol.js" */
/** @import { Pen } from "../stage/overlay/pen.js" */
/** @import { Handles, Sight } from "../stage/tools.js" */
/** @import { Pixel, Vector } from "../stage/vector.js" */
/** @import { View } from "../stage/view.js" */

/**
 * @typedef {object} Drag
 * @property {Pixel} start
 * @property {Sight} sight As it was at the start.
 * @property {Focus} focus
 * @property {(pixel: Pixel) => Vector} moved
 * @property {number} gesture
 * @property {Vector | null} last The position that was last sent.
 */

/** The length of an arm, and how near a press must be to one, in pixels. */
const [ARM, WITHIN] = [64, 12];
/** @type {Rgb[]} Red, green and blue for x, y and z, as in every 3D editor. */
const COLORS = [
  [229, 72, 77],
  [58, 178, 98],
  [66, 135, 245],
];
/** How much of each edge of the selection's box is drawn, from either end. */
const BRACKET = { solid: 0.25, hollow: 0.06 };
/** A press that strays fewer pixels than this is a click. */
const SLOP = 4;

let gestures = 0;

/** A number for changes that are undone together. */
export const nextGesture = () => ++gestures;

/** @type {(axis: number, length: number) => Vector} */
const along = (axis, length) => ZERO.map((_, other) => (other === axis ? length : 0));

/**
 * Where the handles show. An arm that points at the eye is left out, since it could not be dragged.
 *
 * @param {Focus} focus
 * @param {View} view
 */
function layOut({ at }, view) {
  const spot = view.project(at);
  if (!spot) return null;
  const reach = ARM / (view.scale * spot.gain);
  const arms = [0, 1, 2].flatMap((axis) => {
    const tip = view.project(add(at, along(axis, reach)))?.at;
    return tip && apart(tip, spot.at) > WITHIN ? [{ axis, tip }] : [];
  });
  return { hub: spot.at, arms, reach };
}

/** @type {(pixel: Pixel, from: Pixel, to: Pixel) => number} How far along the line a pixel lies, from 0 to 1. */
function share([x, y], from, to) {
  return ((x - from[0]) * (to[0] - from[0]) + (y - from[1]) * (to[1] - from[1])) / apart(from, to) ** 2;
}

/** @implements {Handles} */
export class Gizmo {
  #host;
  /** @type {Drag | null} */
  #held = null;

  /** @param {Host} host */
  constructor(host) {
    this.#host = host;
  }

  /** @type {Handles["click"]} */
  click(pixel, { view }) {
    const { from, way } = view.ray(pixel);
    this.#host.send({ type: "choose", ray: [from, way], within: WITHIN / view.scale });
  }

  /** @type {Handles["grips"]} */
  grips(pixel, sight) {
    return this.#mover(pixel, sight) !== null;
  }

  /** @type {Handles["grab"]} */
  grab(pixel, sight) {
    const [{ focus }, moved] = [sight.frame, this.#mover(pixel, sight)];
    this.#held = focus && moved && { start: pixel, sight, focus, moved, gesture: nextGesture(), last: null };
    return this.#held !== null;
  }

  /** @type {Handles["drag"]} */
  drag(pixel) {
    if (!this.#held) return;
    const { start, focus, moved, last } = this.#held;
    if (!last && apart(pixel, start) < SLOP) return;
    this.#held.last = moved(pixel).map((by, axis) =>
      Math.abs(by) < 1e-9 ? focus.position[axis] : Number((focus.position[axis] + by).toFixed(3)),
    );
    this.#send(true);
  }

  /** @type {Handles["release"]} */
  release(meant) {
    if (meant && this.#held && !this.#held.last) this.click(this.#held.start, this.#held.sight);
    this.#send(false);
    this.#held = null;
  }

  /** @type {Handles["draw"]} */
  draw(pen, { state, frame: { focus }, view }) {
    const color = ink(state.colors);
    for (const center of state.editor?.centers ?? []) {
      const spot = view.project(center);
      if (spot) circle(pen, spot.at, 4);
    }
    stroke(pen, css(color, 0.6), 1.25);
    const handles = focus && layOut(focus, view);
    if (!focus || !handles) return;
    brackets(pen, focus, view);
    stroke(pen, css(color, 0.85), 1.5);
    for (const { axis, tip } of handles.arms) {
      pen.moveTo(...handles.hub);
      pen.lineTo(...tip);
      stroke(pen, css(COLORS[axis]), 2.5);
      circle(pen, tip, 5);
      fill(pen, css(COLORS[axis]));
      pen.beginPath();
    }
    circle(pen, handles.hub, 4);
    fill(pen, css(color));
    pen.beginPath();
  }

  /** @param {boolean} dragging */
  #send(dragging) {
    if (!this.#held?.last) return;
    const { focus, gesture, last } = this.#held;
    this.#host.send({ type: "property", item: focus.item, key: "position", value: last, gesture, dragging });
  }

  /**
   * How far the selection moves for each pixel that a drag from `start` reaches; null if no handle is there.
   *
   * @param {Pixel} start
   * @param {Sight} sight
   * @returns {((pixel: Pixel) => Vector) | null}
   */
  #mover(start, { frame: { focus }, view }) {
    const handles = focus && layOut(focus, view);
    if (!focus || !handles) return null;
    const { hub, arms, reach } = handles;
    /** @param {Pixel} pixel */
    const freely = (pixel) => subtract(view.pointAt(pixel, focus.at), view.pointAt(start, focus.at));
    if (apart(start, hub) < WITHIN) return freely;
    const gaps = arms.map(({ tip }) => {
      const [x, y] = add(hub, subtract(tip, hub), clamp(share(start, hub, tip), 0, 1));
      return apart(start, [x, y]);
    });
    const least = Math.min(...gaps);
    if (least < WITHIN) {
      const { axis, tip } = arms[gaps.indexOf(least)];
      return (pixel) => along(axis, reach * (share(pixel, hub, tip) - share(start, hub, tip)));
    }
    // An object can be taken anywhere on its body, but a swarm fills the view, where a drag should orbit.
    const isOnBody = !focus.hollow && apart(start, hub) < (focus.half[0] * ARM) / reach;
    return isOnBody ? freely : null;
  }
}

/** @type {(pen: Pen, focus: Focus, view: View) => void} Adds the corners of the selection's box to the path. */
function brackets(pen, { at, half, hollow }, view) {
  for (let index = 0; index < 8; index += 1) {
    const point = corner(at, half, index);
    for (const bit of [1, 2, 4]) {
      const toward = add(
        point,
        subtract(corner(at, half, index ^ bit), point),
        hollow ? BRACKET.hollow : BRACKET.solid,
      );
      const [from, to] = [point, toward].map((end) => view.project(end));
      if (!from || !to) continue;
      pen.moveTo(...from.at);
      pen.lineTo(...to.at);
    }
  }
}
