/** Where the view looks: at the world, at a flock that roams, or at one agent; and how it gets there. */

import { ZERO, add, clamp, length, scale, shortest, spatial, subtract } from "./vector.js";
import { ORBIT, View } from "./view.js";

/** @import { Frame, Inspection, State, WalkerInspection } from "../host/protocol.js" */
/** @import { Pixel, Vector } from "./vector.js" */
/** @import { Screen } from "./view.js" */

/** The seconds in which the camera makes up most of the way to where it should be. */
const LAG = 0.11;
/** The same for a flock that roams, in steps. */
const ROAMING_LAG = 40;
/** Radians of orbit for a drag across the stage's height. */
const TURN = 3;
const MAX_PITCH = 1.45;
/** The share of the stage's shorter side that a followed agent's middle range is zoomed to. */
const CLOSE_UP = 0.31;
/** The pixels of a walker's radius from which it can be inspected without a closer look. */
const PLAIN_RADIUS = 4;

export class Camera {
  #state;
  #screen;
  /** What the camera is tied to. */
  #anchor;
  /** How far the user has panned from there. */
  #offset = ZERO;
  /** What is left of a jump. Easing this, not the position, keeps a followed agent dead still on screen. */
  #lag = ZERO;
  /** How many times the world's size an open world's view has grown to. */
  #spread = 1;
  #now = { zoom: 1, ...ORBIT };
  #goal = { zoom: 1, ...ORBIT };
  /** @type {Pixel | null} What stays put while the zoom changes. */
  #pivot = null;
  /** @type {{ id: number, zoom: number, offset: Vector } | null} Who is followed, and the view to go back to. */
  #following = null;
  /** @type {number | null} */
  #moment = null;

  /**
   * @param {State} state
   * @param {Screen} screen
   */
  constructor(state, screen) {
    this.#state = state;
    this.#screen = screen;
    this.#anchor = this.#half;
    this.view = this.#look();
  }

  /** Whether the user has zoomed in, and so has somewhere to pan to. */
  get zoomed() {
    return (this.#following ?? this.#goal).zoom > 1.01;
  }

  /**
   * Moves on by `seconds`. The view stays the same object for as long as it shows the same.
   *
   * @param {{ state: State, frame: Frame, screen: Screen }} present
   * @param {number} seconds Infinity goes straight to the end of any movement.
   */
  advance({ state, frame, screen }, seconds) {
    const before = this.view;
    // The world grows and shrinks with the flock, and the view keeps to the same part of it.
    const growth = state.size[0] / this.#state.size[0];
    this.#offset = scale(this.#offset, growth);
    if (this.#following) this.#following.offset = scale(this.#following.offset, growth);
    this.#state = state;
    this.#screen = screen;
    this.#tie(frame);

    const left = Math.exp(-seconds / LAG);
    this.#lag = length(this.#lag) * before.scale < 0.05 ? ZERO : scale(this.#lag, left);
    /** @type {(key: "zoom" | "yaw" | "pitch") => number} */
    const eased = (key) => {
      const rest = (this.#now[key] - this.#goal[key]) * left;
      return Math.abs(rest) < 1e-4 ? this.#goal[key] : this.#goal[key] + rest;
    };
    this.#now.yaw = eased("yaw");
    this.#now.pitch = eased("pitch");
    this.#setZoom(eased("zoom"));

    const view = this.#look();
    if (signature(view) !== signature(before)) this.view = view;
  }

  /**
   * Pans in 2D and orbits in 3D, as a drag of so many pixels does.
   *
   * @param {Pixel} by
   * @param {boolean} [gently] Whether to glide there.
   */
  drag([x, y], gently = false) {
    const { flat, period, scale: pixels, room } = this.view;
    if (flat) {
      const moved = shortest(add(this.#offset, [-x, y, 0], 1 / pixels), period);
      const offset = moved.map((part, axis) => clamp(part, -room.half[axis], room.half[axis]));
      if (gently) this.#lag = add(this.#lag, shortest(subtract(this.#offset, offset), period));
      this.#offset = offset;
      return;
    }
    const turn = TURN / this.#screen.height;
    this.#goal.yaw -= x * turn;
    this.#goal.pitch = clamp(this.#goal.pitch + y * turn, -MAX_PITCH, MAX_PITCH);
    if (!gently) this.#now = { ...this.#goal, zoom: this.#now.zoom };
  }

  /**
   * Zooms about `pivot`.
   *
   * @param {number} factor
   * @param {Pixel} [pivot]
   * @param {boolean} [gently] Whether to glide there.
   */
  zoom(factor, pivot = this.view.middle, gently = true) {
    this.#goal.zoom = this.#allowed(this.#goal.zoom * factor);
    this.#pivot = pivot;
    if (gently) return;
    this.#setZoom(this.#goal.zoom);
    // A pinch may move on before the next frame, and must do so at the new scale.
    this.view = this.#look();
  }

  /** Glides back to the first view. */
  reset() {
    if (this.#following) this.#following = { ...this.#following, zoom: 1, offset: ZERO };
    this.#lag = add(this.#lag, this.#offset);
    this.#offset = ZERO;
    this.#pivot = null;
    this.#now.yaw -= 2 * Math.PI * Math.round((this.#now.yaw - ORBIT.yaw) / (2 * Math.PI));
    this.#goal = { zoom: 1, ...ORBIT };
  }

  get #half() {
    return scale(spatial(this.#state.size), 0.5);
  }

  get #center() {
    return add(add(this.#anchor, this.#offset), this.#lag);
  }

  #look() {
    return new View(this.#state, { ...this.#now, center: this.#center, spread: this.#spread }, this.#screen);
  }

  /** @param {number} zoom */
  #allowed(zoom) {
    const { flat, bounded, span } = this.view;
    const shortestAgent = Math.min(...this.#state.groups.map((group) => group.length));
    const closest = span / 8 / (shortestAgent * (this.view.scale / this.view.zoom));
    return clamp(zoom, flat && bounded ? 1 : 0.5, clamp(closest, 8, 1e4));
  }

  /** @param {number} zoom */
  #setZoom(zoom) {
    const before = this.#now.zoom;
    this.#now.zoom = zoom;
    if (zoom === before || !this.#pivot || !this.view.flat || this.#following) return;
    const { middle, room } = this.view;
    const reach = (this.view.zoom / this.view.scale) * (1 / before - 1 / zoom);
    const offset = add(this.#offset, [this.#pivot[0] - middle[0], middle[1] - this.#pivot[1], 0], reach);
    // On the way out the world slides back into its frame, so that zooming right out always shows all of it.
    const kept = zoom < before && before > 1 ? Math.max(zoom - 1, 0) / (before - 1) : null;
    this.#offset = offset.map((part, axis) => {
      if (kept === null) return part;
      const slack = (/** @type {number} */ at) => room.half[axis] * Math.max(1 - 1 / at, 0);
      const most = slack(zoom) + kept * Math.max(Math.abs(this.#offset[axis]) - slack(before), 0);
      return clamp(part, -most, most);
    });
  }

  /** @param {Frame} frame */
  #tie(frame) {
    const inspection = this.#worthFollowing(frame.inspection);
    const from = this.#center;
    const steps = Math.abs(frame.moment - (this.#moment ?? Infinity));
    this.#moment = frame.moment;

    const changed = inspection?.id !== this.#following?.id;
    if (changed) this.#follow(inspection);
    if (!this.#state.roams) this.#spread = 1;
    if (inspection) this.#anchor = spatial(inspection.position);
    else if (this.#state.roams) this.#roam(frame.bounds, 1 - Math.exp(-steps / ROAMING_LAG));
    else this.#anchor = this.#half;
    if (changed) this.#lag = shortest(subtract(from, add(this.#anchor, this.#offset)), this.view.period);
  }

  /**
   * A walker that shows well in the whole world is not followed, so that its route and goal stay in view.
   *
   * @param {Frame["inspection"]} inspection
   */
  #worthFollowing(inspection) {
    if (!inspection || !("seen" in inspection) || this.#following?.id === inspection.id) return inspection;
    const pixels = (inspection.radius * this.view.scale) / this.view.zoom;
    return pixels < PLAIN_RADIUS || this.zoomed ? inspection : null;
  }

  /** @param {Inspection | WalkerInspection | null} inspection */
  #follow(inspection) {
    const { zoom, offset } = this.#following ?? { zoom: this.#goal.zoom, offset: this.#offset };
    this.#pivot = null;
    this.#following = inspection && { id: inspection.id, zoom, offset };
    this.#offset = inspection ? ZERO : offset;
    this.#goal.zoom = zoom;
    if (!inspection) return;
    if ("seen" in inspection) {
      const closer = (2 * PLAIN_RADIUS * this.view.zoom) / (inspection.radius * this.view.scale);
      this.#goal.zoom = this.#allowed(Math.max(closer, this.view.zoom));
      return;
    }
    const radii = inspection.ranges.map((range) => range.radius).sort((a, b) => a - b);
    const reach = radii[Math.floor(radii.length / 2)];
    const wanted = CLOSE_UP * Math.min(this.#screen.width, this.#screen.height);
    if (reach > 0) this.#goal.zoom = this.#allowed((this.view.zoom * wanted) / (reach * this.view.scale));
  }

  /**
   * Moves `share` of the way to a view of the flock, and widens at once if that would lose sight of it.
   *
   * @param {number[][]} bounds
   * @param {number} share
   */
  #roam(bounds, share) {
    const [low, high] = bounds.map(spatial);
    const [middle, half] = [scale(add(low, high), 0.5), scale(subtract(high, low), 0.5)];
    const world = this.#half;
    /** @type {(reach: Vector) => number} */
    const spreadFor = (reach) =>
      Math.max(1, ...reach.map((part, axis) => (world[axis] ? part / world[axis] : 0)));
    this.#anchor = add(this.#anchor, subtract(middle, this.#anchor), share);
    const eased = this.#spread + (spreadFor(scale(half, 1.2)) - this.#spread) * share;
    const needed = spreadFor(scale(add(subtract(middle, this.#anchor).map(Math.abs), half), 1.03));
    this.#spread = Math.max(eased, needed);
  }
}

/** @type {(view: View) => string} Equal for views that show the same. */
const signature = ({ center, back, scale, period, bounded, screen }) =>
  [center, back, scale, period, bounded, screen.width, screen.height, screen.ratio].join();
