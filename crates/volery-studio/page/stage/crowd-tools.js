/** The tools that only a crowd has: walls, walkers, goals, and moving a side of the floor plan. */

import { add, apart, clamp, dot, length, scale, spatial, subtract, unit } from "./vector.js";

/** @import { Host, Point } from "../host/protocol.js" */
/** @import { Pixel, Vector } from "./vector.js" */
/** @import { View } from "./view.js" */
/** @typedef {{ place: [ring: number, corner: number], ends: Vector[] }} Side One of the floor plan, where it shows. */
/** @typedef {{ tool: "wall" | "plan" | "walker", from: Vector, to: Vector, side?: Side }} Sketch A line that is being drawn. */

/** A line with fewer pixels than this was a slip of the hand. */
const SHORTEST = 4;
/** How near a side of the plan a press must be, in pixels. */
const WITHIN = 20;
/** A side moves in whole tenths of a metre. */
const NOTCHES = 10;

/** @type {(plan: Point[][], point: Vector, view: View) => Side | undefined} */
function sideNear(plan, point, view) {
  const lap = subtract(point, view.home(point));
  let [nearest, least] = [/** @type {Side | undefined} */ (undefined), WITHIN / view.scale];
  plan.forEach((corners, ring) =>
    corners.forEach((start, corner) => {
      const ends = [start, corners[(corner + 1) % corners.length]].map((end) => add(spatial(end), lap));
      const [along, offset] = [subtract(ends[1], ends[0]), subtract(point, ends[0])];
      const gap = length(add(offset, along, -clamp(dot(offset, along) / dot(along, along), 0, 1)));
      if (gap < least) [nearest, least] = [{ place: [ring, corner], ends }, gap];
    }),
  );
  return nearest;
}

/** @type {(side: Side, drag: Vector) => Vector} The part of a drag that is square to a side. */
function across({ ends: [start, end] }, drag) {
  const [x, y] = unit(subtract(end, start));
  const normal = [-y, x, 0];
  return scale(normal, Math.round(NOTCHES * dot(drag, normal)) / NOTCHES);
}

export class CrowdTools {
  /** The index of the group that new walkers join, and that goals are for. */
  group = 0;
  /** @type {Sketch | null} */
  sketch = null;
  #host;

  /** @param {Host} host */
  constructor(host) {
    this.#host = host;
  }

  /**
   * Starts a sketch, and says whether there was anything to start on.
   *
   * @param {Sketch["tool"]} tool
   * @param {Vector} from
   * @param {View} view
   */
  begin(tool, from, view) {
    const side = tool === "plan" ? sideNear(this.#host.state?.floor?.plan ?? [], from, view) : undefined;
    this.sketch = tool === "plan" && !side ? null : { tool, from, to: from, side };
    return this.sketch !== null;
  }

  /** @param {Vector} point */
  stretch(point) {
    const { sketch } = this;
    if (!sketch) return;
    const to = sketch.side ? add(sketch.from, across(sketch.side, subtract(point, sketch.from))) : point;
    if (to.some((part, axis) => part !== sketch.to[axis])) this.sketch = { ...sketch, to };
  }

  /**
   * Makes a wall of the sketch, moves its side, or adds a walker at its start that is bound for its end.
   *
   * @param {View} view
   */
  finish(view) {
    if (!this.sketch) return;
    const { tool, from, to, side } = this.sketch;
    this.sketch = null;
    const [start, end] = [from, to].map((point) => view.project(point)?.at ?? view.middle);
    const isLong = apart(start, end) >= SHORTEST;
    const at = view.home(from).slice(0, 2);
    if (tool === "walker") this.#add(at, isLong ? view.home(to).slice(0, 2) : undefined);
    else if (side) {
      const by = subtract(to, from).slice(0, 2);
      if (by.some(Boolean)) this.#host.send({ type: "plan", side: side.place, by });
    }
    // A wall across a seam goes on beyond the edge, and not the long way round.
    else if (isLong)
      this.#host.send({ type: "wall", from: at, to: at.map((x, axis) => x + to[axis] - from[axis]) });
  }

  /**
   * A wall or a side takes two clicks, which is how the keyboard draws or moves one.
   *
   * @param {Sketch["tool"] | "goal"} tool
   * @param {Vector} point
   * @param {View} view
   */
  click(tool, point, view) {
    const at = view.home(point).slice(0, 2);
    if (tool === "goal") {
      this.#host.send({ type: "goal", at, id: this.#host.state?.selected ?? undefined, group: this.#name });
    } else if (tool === "walker") {
      this.#add(at);
    } else if (this.sketch) {
      this.stretch(point);
      this.finish(view);
    } else {
      this.begin(tool, point, view);
    }
  }

  get #name() {
    const groups = this.#host.state?.groups ?? [];
    return (groups[this.group] ?? groups[0])?.name ?? "";
  }

  /**
   * @param {number[]} at
   * @param {number[]} [goal]
   */
  #add(at, goal) {
    this.#host.send({ type: "walker", group: this.#name, at, goal });
  }
}
