/** From the world to the screen and back, at one instant. `gl/common.js` does the same in the shaders. */

import { ZERO, add, corner, dot, length, scale, shortest, spatial, subtract, unit } from "./vector.js";

/** @import { Group, State } from "../host/protocol.js" */
/** @import { Pixel, Vector } from "./vector.js" */
/** @typedef {{ width: number, height: number, ratio: number }} Screen CSS pixels, and device pixels in each. */
/** @typedef {{ center: Vector, zoom: number, spread: number, yaw: number, pitch: number }} Pose */
/** @typedef {{ from: Vector, way: Vector }} Ray Its `way` has a length of 1. */

/** Where the eye starts in 3D: so many radians round to the right, and up. */
export const ORBIT = { yaw: 0.42, pitch: 0.3 };
/** Nothing shows that is nearer than this share of the way to the middle of the view. */
export const NEAR = 0.06;
/** How far the eye starts from the middle of a 3D world, in radii of the sphere round it. */
const DISTANCE = 2.6;
/** How much of the stage a 3D world fills. */
const FILL = 0.94;
/** On a stage with a shorter mean side than this, agents shrink no further. */
const SMALLEST_STAGE = 640;
/** Zooming in enlarges the dots of a great flock until they have this many pixels, and show their headings. */
const LEGIBLE = 8;

/** @type {(yaw: number, pitch: number) => Vector[]} The directions right, up and toward the eye. */
function axes(yaw, pitch) {
  const [sinYaw, cosYaw, sinPitch, cosPitch] = [yaw, pitch].flatMap((by) => [Math.sin(by), Math.cos(by)]);
  return [
    [cosYaw, 0, -sinYaw],
    [-sinYaw * sinPitch, cosPitch, -cosYaw * sinPitch],
    [sinYaw * cosPitch, sinPitch, cosYaw * cosPitch],
  ];
}

/**
 * The scale and shift that fit a box to the screen as first seen. They stay so while the eye orbits, since a
 * world that swelled and shrank as it turned would be hard to read.
 *
 * @type {(half: Vector, nearness: number, screen: Screen, fill: number) => { scale: number, shift: number[] }}
 */
function fit(half, nearness, screen, fill) {
  const [right, up, back] = nearness ? axes(ORBIT.yaw, ORBIT.pitch) : axes(0, 0);
  const corners = Array.from({ length: 8 }, (_, index) => corner(ZERO, half, index));
  const [across, down] = [right, scale(up, -1)].map((axis) => {
    const seen = corners.map((at) => dot(at, axis) / (1 - dot(at, back) * nearness));
    return { low: Math.min(...seen), high: Math.max(...seen) };
  });
  const full = Math.min(screen.width / (across.high - across.low), screen.height / (down.high - down.low));
  const fitted = fill * full;
  return { scale: fitted, shift: [across, down].map(({ low, high }) => (-(low + high) / 2) * fitted) };
}

/** A view of the world: from above in 2D, and in perspective in 3D. */
export class View {
  /**
   * @param {State} state
   * @param {Pose} pose
   * @param {Screen} screen
   */
  constructor(state, pose, screen) {
    const size = spatial(state.size);
    this.screen = screen;
    this.flat = state.dimensions === 2;
    this.bounded = state.edges !== "open";
    this.center = pose.center;
    this.zoom = pose.zoom;
    /** The world's size along each axis that wraps, and else 0. */
    this.period = state.edges === "wrap" ? size : ZERO;
    /** The box that shows. Where edges wrap it goes along with the camera, and the world rolls through it. */
    this.room = {
      center: !state.roams && state.edges !== "wrap" ? scale(size, 0.5) : pose.center,
      half: scale(size, 0.5 * pose.spread),
    };
    const [right, up, back] = this.flat ? axes(0, 0) : axes(pose.yaw, pose.pitch);
    this.right = right;
    this.up = up;
    this.back = back;

    const nearness = this.flat ? 0 : 1 / (DISTANCE * length(this.room.half));
    // A swarm's box needs room round it in 2D too.
    const isFlush = this.flat && (this.bounded || state.roams || state.floor);
    const fitted = fit(this.room.half, nearness, screen, isFlush ? 1 : FILL);
    /** One over the distance to the eye; 0 in 2D, which is what takes the perspective away. */
    this.nearness = nearness * pose.zoom;
    /** Pixels for each unit of length, at the depth of the centre. */
    this.scale = fitted.scale * pose.zoom;
    const [x, y] = fitted.shift.map((by) => by / Math.max(pose.zoom, 1) ** 2);
    /** @type {Pixel} Where the centre shows. */
    this.middle = [screen.width / 2 + x, screen.height / 2 + y];
    /** The part of the stage that is not letterbox. */
    this.clip = this.#clip();
    /** The side of a square as large as that part. */
    this.span = Math.sqrt(this.clip.width * this.clip.height);
  }

  /**
   * Where `point` shows, and how much larger than at the centre; null beside or behind the eye.
   *
   * @param {Vector} point
   * @returns {{ at: Pixel, gain: number } | null}
   */
  project(point) {
    const offset = subtract(point, this.center);
    const depth = 1 - dot(offset, this.back) * this.nearness;
    if (depth < NEAR) return null;
    const [x, y] = [this.right, this.up].map((axis) => (dot(offset, axis) * this.scale) / depth);
    return { at: [this.middle[0] + x, this.middle[1] - y], gain: 1 / depth };
  }

  /**
   * The point under `pixel` that is as far away as `beside`.
   *
   * @param {Pixel} pixel
   */
  pointAt([x, y], beside = this.center) {
    const toward = dot(subtract(beside, this.center), this.back);
    const size = (1 - toward * this.nearness) / this.scale;
    const across = add(scale(this.right, (x - this.middle[0]) * size), this.up, (this.middle[1] - y) * size);
    return add(add(this.center, across), this.back, toward);
  }

  /** The eye of a 3D view. */
  get eye() {
    return add(this.center, this.back, 1 / this.nearness);
  }

  /** @type {(pixel: Pixel) => Ray} The line of sight through a pixel of a 3D view. */
  ray = (pixel) => ({ from: this.eye, way: unit(subtract(this.pointAt(pixel), this.eye)) });

  /** @type {(point: Vector) => Vector} The copy of a point that is in the room. */
  shown = (point) => add(this.center, shortest(subtract(point, this.center), this.period));

  /** @type {(point: Vector) => Vector} The copy of a point that is in the world. */
  home = (point) => {
    const middle = scale(this.period, 0.5);
    return add(middle, shortest(subtract(point, middle), this.period));
  };

  /**
   * How many pixels long a group's agents are, at the depth of the centre.
   *
   * @param {Group} group
   */
  agentLength(group) {
    const least = group.leastLength * Math.max(this.span, SMALLEST_STAGE);
    const enlarged = Math.max(least, Math.min(least * this.zoom, LEGIBLE));
    return Math.min(Math.max(group.length * this.scale, enlarged), this.span / 2);
  }

  #clip() {
    const { width, height, ratio } = this.screen;
    if (!this.flat || !this.bounded) return { x: 0, y: 0, width, height };
    /** @type {(value: number, most: number) => number} */
    const snap = (value, most) => Math.min(Math.max(Math.round(value * ratio) / ratio, 0), most);
    const [[left, top], [right, bottom]] = [0b10, 0b01].map((index) => {
      const [x, y] = this.project(corner(this.room.center, this.room.half, index))?.at ?? this.middle;
      return [snap(x, width), snap(y, height)];
    });
    return { x: left, y: top, width: Math.max(right - left, 1), height: Math.max(bottom - top, 1) };
  }
}
