/** The tools that only a crowd has: walls, walkers and goals. */

import { apart } from "./vector.js";

/** @import { Host } from "../host/protocol.js" */
/** @import { Pixel, Vector } from "./vector.js" */
/** @import { View } from "./view.js" */
/** @typedef {{ tool: "wall" | "walker", from: Vector, to: Vector }} Sketch A line that is being drawn. */

/** A line with fewer pixels than this was a slip of the hand. */
const SHORTEST = 4;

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
   * @param {Sketch["tool"]} tool
   * @param {Vector} from
   */
  begin(tool, from) {
    this.sketch = { tool, from, to: from };
  }

  /** @param {Vector} to */
  stretch(to) {
    const { sketch } = this;
    if (sketch && to.some((part, axis) => part !== sketch.to[axis])) this.sketch = { ...sketch, to };
  }

  /**
   * Makes a wall of the sketch, or a walker at its start that is bound for its end.
   *
   * @param {View} view
   */
  finish(view) {
    if (!this.sketch) return;
    const { tool, from, to } = this.sketch;
    this.sketch = null;
    const [start, end] = [from, to].map((point) => view.project(point)?.at ?? view.middle);
    const isLong = apart(start, end) >= SHORTEST;
    const at = view.home(from).slice(0, 2);
    if (tool === "walker") this.#add(at, isLong ? view.home(to).slice(0, 2) : undefined);
    // A wall across a seam goes on beyond the edge, and not the long way round.
    else if (isLong)
      this.#host.send({ type: "wall", from: at, to: at.map((x, axis) => x + to[axis] - from[axis]) });
  }

  /**
   * A wall takes two clicks, which is how the keyboard draws one.
   *
   * @param {"wall" | "walker" | "goal"} tool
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
      this.begin(tool, point);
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
