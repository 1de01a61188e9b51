/** The lines that show where things are: a 3D world's box and floor, seams, the scene's guides and the index's strips. */

import { ZERO, add, corner, subtract } from "../vector.js";
import { line } from "./lines.js";

/** @import { State } from "../../host/protocol.js" */
/** @import { Box } from "../obstacles.js" */
/** @import { View } from "../view.js" */

/** Strips that are closer than this many pixels are drawn only now and then, or they would be a smear. */
const CLOSEST = 5;

/** @type {(view: View) => Box} The part of the room to rule, relative to the centre of the view. */
function extent(view) {
  const { center, half } = view.room;
  if (!view.flat) return { center: subtract(center, view.center), half };
  const { width, height } = view.screen;
  return { center: ZERO, half: [width / 2 / view.scale, height / 2 / view.scale, 0] };
}

/**
 * Where, along an axis, `box` meets the planes at `offset + k * spacing` of the world.
 *
 * @type {(view: View, box: Box, axis: number, spacing: number, offset?: number) => number[]}
 */
function crossings(view, box, axis, spacing, offset = 0) {
  const [center, period] = [view.center[axis], view.period[axis]];
  const [low, high] = [-1, 1].map((side) => center + box.center[axis] + side * box.half[axis]);
  const here = period ? period * Math.floor(center / period) : 0;
  return (period ? [here - period, here, here + period] : [0]).flatMap((lap) => {
    const [from, to] = period ? [Math.max(low - lap, 0), Math.min(high - lap, period)] : [low, high];
    const first = Math.ceil((from - offset) / spacing);
    const count = Math.ceil((to - offset) / spacing) - first;
    return Array.from({ length: count }, (_, index) => lap + offset + (first + index) * spacing - center);
  });
}

/**
 * Lines across a face of `box`, one at each of the `places` on `axis`. They run from corner `start` `along`
 * another axis.
 *
 * @type {(box: Box, start: number, along: number, axis: number, places: number[], opacity: number) => number[][]}
 */
function rule({ center, half }, start, along, axis, places, opacity) {
  const [from, to] = [start, start ^ (1 << along)].map((index) => corner(center, half, index));
  return places.map((place) => line(from.with(axis, place), to.with(axis, place), opacity));
}

/**
 * A ruled floor in 3D. In 2D an open world is ruled too, or nothing would show that the flock is travelling,
 * and a world that wraps shows its seams once they have rolled into view.
 *
 * @type {(view: View) => number[][]}
 */
export function groundLines(view) {
  const box = extent(view);
  if (view.flat && view.bounded) {
    return [0, 1].flatMap((axis) => {
      const period = view.period[axis];
      const seams = period ? crossings(view, box, axis, period) : [];
      const inView = seams.filter((place) => (period / 2 - Math.abs(place)) * view.scale > 1);
      return rule(box, 0, 1 - axis, axis, inView, 0.3);
    });
  }
  const [a, b] = view.flat ? [0, 1] : [0, 2];
  const tile = Math.max(box.half[a], box.half[b]) / 6;
  return [a, b].flatMap((axis) => {
    const side = 2 * box.half[axis];
    const spacing = view.bounded ? side / Math.ceil(side / tile - 0.5) : 2 ** Math.round(Math.log2(tile));
    return rule(box, 0, a + b - axis, axis, crossings(view, box, axis, spacing), view.flat ? 0.12 : 0.26);
  });
}

/** @type {(view: View) => number[][]} The twelve edges of a 3D world. Those before the flock are fainter. */
export function boxLines(view) {
  if (view.flat || !view.bounded) return [];
  const { center, half } = extent(view);
  const nearest = nearestCorner(view);
  return Array.from({ length: 8 }, (_, index) => index).flatMap((from) =>
    [1, 2, 4].flatMap((bit) => {
      if (from & bit) return [];
      const opacity = (from | bit) === (nearest | bit) ? 0.28 : 0.75;
      return [line(corner(center, half, from), corner(center, half, from | bit), opacity)];
    }),
  );
}

/** @type {(view: View, state: State) => number[][]} The swarms' boxes, the paths and the targets. */
export const guideLines = (view, { guides }) =>
  guides.map(({ ends: [from, to], color, opacity }) => {
    const start = subtract(view.shown(from), view.center);
    return line(start, add(start, subtract(to, from)), opacity, color);
  });

/** @type {(view: View, strips: State["strips"]) => number[][]} In 3D they are drawn on the two far walls. */
export function stripLines(view, { height, offset }) {
  if (!(height > 0)) return [];
  const box = extent(view);
  const least = Math.max(CLOSEST / view.scale, box.half[1] / 200);
  const spacing = height * 2 ** Math.max(Math.ceil(Math.log2(least / height)), 0);
  const places = crossings(view, box, 1, spacing, offset);
  const opacity = Math.min(0.2 + (spacing * view.scale) / 200, 0.45);
  const farthest = nearestCorner(view) ^ 0b111;
  return (view.flat ? [0] : [0, 2]).flatMap((along) => rule(box, farthest, along, 1, places, opacity));
}

/** @type {(view: View) => number} */
const nearestCorner = (view) =>
  view.back.reduce((index, part, axis) => index | (Number(part > 0) << axis), 0);
