/** A crowd's floor: what lies outside its plan, what is marked on it, and its walls. */

import { circle, css, fill, stroke } from "./pen.js";

/** @import { Colors, Floor, Point } from "../../host/protocol.js" */
/** @import { Pixel } from "../vector.js" */
/** @import { View } from "../view.js" */
/** @import { Pen } from "./pen.js" */

/**
 * How a floor lies on a canvas.
 *
 * @typedef {object} Sheet
 * @property {((point: Point) => Pixel)[]} copies Where a point shows, for each copy of a world that wraps.
 * @property {number} scale Pixels for each metre.
 * @property {number} width
 * @property {number} height
 */

/** @type {(view: View) => Sheet} */
export function sheetOf({ period, center, middle, scale, screen }) {
  const [across, up] = [0, 1].map((axis) => {
    const first = period[axis] ? Math.floor(center[axis] / period[axis] - 0.5) : 0;
    return (period[axis] ? [first, first + 1] : [0]).map((lap) => lap * period[axis] - center[axis]);
  });
  /** @type {(east: number, north: number) => (point: Point) => Pixel} */
  const copy = (east, north) => (point) => [
    middle[0] + (point[0] + east) * scale,
    middle[1] - (point[1] + north) * scale,
  ];
  return { ...screen, scale, copies: across.flatMap((east) => up.map((north) => copy(east, north))) };
}

/** @type {(pen: Pen, floor: Floor, colors: Colors, sheet: Sheet) => void} */
export function drawFloor(pen, { plan, walls, markings }, colors, { copies, scale, width, height }) {
  /** @type {(rings: Point[][], radius?: number) => void} */
  const trace = (rings, radius = 0) => {
    for (const pixel of copies) {
      for (const ring of rings) {
        if (ring.length === 1) circle(pen, pixel(ring[0]), radius * scale);
        else ring.forEach((corner, index) => pen[index ? "lineTo" : "moveTo"](...pixel(corner)));
        if (ring.length > 2) pen.closePath();
      }
    }
  };
  if (plan.length > 0) {
    trace(plan);
    pen.rect(0, 0, width, height);
    fill(pen, css(colors.solid), "evenodd");
    pen.beginPath();
  }
  for (const marking of markings) {
    trace(marking.rings, marking.radius);
    fill(pen, css(marking.color, marking.fill), "evenodd");
    pen.setLineDash(marking.dashed ? [4, 5] : []);
    stroke(pen, css(marking.color, marking.line), 1.25);
  }
  pen.setLineDash([]);
  trace(walls);
  stroke(pen, css(colors.outline), 1.25);
}
