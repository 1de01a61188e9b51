/** The inspected walker: what it sees and feels, where it is bound, and the headings that it weighed. */

import { add, spatial, subtract } from "../vector.js";
import { circle, colorOf, css, fill, ink, stroke } from "./pen.js";

/** @import { Colors, Point, WalkerInspection } from "../../host/protocol.js" */
/** @import { Pixel } from "../vector.js" */
/** @import { View } from "../view.js" */
/** @import { Pen } from "./pen.js" */

/** The least length of the chosen heading's ray, in pixels, and its length in radii of the body. */
const RAY = { pixels: 44, radii: 5 };

/** @type {(pen: Pen, walker: WalkerInspection, colors: Colors, view: View) => void} */
export function drawWalker(pen, walker, colors, view) {
  const here = view.shown(spatial(walker.position));
  /** @type {(offset: Point) => Pixel} */
  const pixel = (offset) => view.project(add(here, spatial(offset)))?.at ?? view.middle;
  const [at, body] = [pixel([0, 0]), walker.radius * view.scale];
  const tint = (/** @type {string} */ name, opacity = 1) => css(colorOf(colors, name), opacity);

  const facing = Math.atan2(-walker.heading[1], walker.heading[0]);
  const half = (walker.field_of_view * Math.PI) / 360;
  pen.arc(...at, walker.sight * view.scale, facing - half, facing + half);
  pen.arc(...at, Math.min(body, walker.sight * view.scale), facing + half, facing - half, true);
  pen.closePath();
  fill(pen, tint("seen", 0.13));
  stroke(pen, tint("seen", 0.6), 1);
  circle(pen, at, walker.reach * view.scale);
  stroke(pen, tint("felt", 0.6), 1);

  const route = walker.route.map((point) => pixel(subtract(point, walker.position)));
  for (const point of [at, ...route]) pen.lineTo(...point);
  // Dashing a line that runs far beyond the stage would take long.
  const isShort = route.every(([x, y]) => Math.hypot(x - at[0], y - at[1]) < 20_000);
  pen.setLineDash(isShort ? [1, 6] : []);
  stroke(pen, tint("route"), 2);
  pen.setLineDash([]);
  route.forEach((point, index) => circle(pen, point, index === route.length - 1 ? 6 : 3));
  fill(pen, tint("route"));
  pen.beginPath();

  for (const sense of /** @type {const} */ (["seen", "felt"])) {
    for (const { offset } of walker[sense]) circle(pen, pixel(offset), Math.min(Math.max(0.3 * body, 2), 4));
    fill(pen, tint(sense));
    stroke(pen, css(colors.background), 1);
  }
  drawChoices(pen, walker, at, body, colors);
  circle(pen, at, body + 2);
  stroke(pen, css(ink(colors), 0.9), 1.5);
}

/**
 * A ray for each heading that it weighed. The cheaper, the longer, and the chosen one has a tip.
 *
 * @type {(pen: Pen, walker: WalkerInspection, at: Pixel, body: number, colors: Colors) => void}
 */
function drawChoices(pen, { choices, chosen }, [x, y], body, colors) {
  // JSON has null for a cost without bound.
  const costs = choices.map(({ cost }) => cost ?? Infinity);
  const longest = Math.max(RAY.pixels, RAY.radii * body);
  choices.forEach(({ direction: [east, north] }, index) => {
    // Costs differ by orders of magnitude, so a ray shows its rank.
    const rank = costs.filter((cost) => cost < costs[index]).length / costs.length;
    const [from, to] = [body + 2, body + 2 + longest * (index === chosen ? 1 : 0.8 - 0.65 * rank)];
    pen.moveTo(x + east * from, y - north * from);
    pen.lineTo(x + east * to, y - north * to);
    if (index === chosen) circle(pen, [x + east * to, y - north * to], 1.5);
    stroke(pen, css(colorOf(colors, "choices"), index === chosen ? 1 : 0.65), index === chosen ? 3 : 1.25);
  });
}
