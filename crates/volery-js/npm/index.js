/** Flocks, swarms and crowds that move your objects, with the very runs of the `volery` command. */

import { fault, motion, refuseOthers, vector, whole } from "./checks.js";
import { Engine } from "./engine.js";
import { VoleryError } from "./error.js";

export { load } from "./engine.js";
export { VoleryError };

/** @typedef {ArrayLike<number> | { x: number, y: number, z?: number }} Vector Two or three numbers, in your space. */

/**
 * @typedef {Record<string, unknown>} Settings Values by their dotted paths, such as `{ "groups.prey.count": 500 }`.
 *   Null puts a key back to its default.
 */

/**
 * @typedef {object} Options
 * @property {number | bigint} [seed] In place of the scene's.
 * @property {Settings} [set] Changes to the scene, in order.
 */

/**
 * How the scene lies in your space. Points and velocities pass through it both ways; settings do not.
 *
 * @typedef {object} Layout
 * @property {Vector} [origin] The point of the scene that is your zero.
 * @property {number} [scale] Your length for a length of 1 in the scene.
 * @property {boolean} [onGround] Whether a 2D world lies with (x, y) as (x, 0, -y), and the front of a model along +Z.
 *   Otherwise its agents turn about z, with their front along +X.
 */

/**
 * @typedef {object} AgentEvent
 * @property {"entered" | "waypoint" | "arrived" | "left"} kind Those that you spawn or remove neither enter nor leave.
 * @property {number} id
 * @property {number} group An index into the simulation's `groups`.
 * @property {number} step
 */

/**
 * Named as in `volery run --json`. A crowd has further ones.
 *
 * @typedef {{ polarization: number, mean_speed: number, mean_neighbors: number, milling: number,
 *   nearest_distance: number, flocks: number, largest_flock: number, [name: string]: unknown }} Measures
 */

/** How many numbers `readTransforms` writes for an agent. */
export const TRANSFORM_LENGTH = 10;

/**
 * The built-in scenes, each with its text as a start for your own.
 *
 * @returns {Promise<{ name: string, description: string, text: string }[]>}
 */
export async function scenes() {
  return (await Engine.start()).call("scenes");
}

/**
 * A running scene. Agents go by ids, which count from 0 and are never given out again, and all arrays are in their
 * order. It needs no closing.
 */
export class Simulation {
  #engine;

  /**
   * @private
   * @param {unknown} engine
   */
  constructor(engine) {
    if (!(engine instanceof Engine))
      throw new VoleryError("start a simulation with `await Simulation.open(scene)`");
    this.#engine = engine;
  }

  /**
   * Starts a scene.
   *
   * @param {string} scene A built-in scene's name, or the text of a scene file.
   * @param {Options} [options]
   * @returns {Promise<Simulation>}
   */
  static async open(scene, options = {}) {
    const { seed, set = {}, ...others } = options;
    refuseOthers(others);
    if (typeof scene !== "string") throw fault("scene", "must be a built-in scene's name, or a scene's text");
    const engine = await Engine.start();
    engine.call({ open: { seed: seed?.toString(), set } }, new TextEncoder().encode(scene));
    return new Simulation(engine);
  }

  /**
   * Goes on from a snapshot, of `save` or of the command line, to the very bits of an unbroken run.
   *
   * @param {Uint8Array | ArrayBuffer} snapshot
   * @returns {Promise<Simulation>}
   */
  static async restore(snapshot) {
    const bytes = snapshot instanceof ArrayBuffer ? new Uint8Array(snapshot) : snapshot;
    if (!(bytes instanceof Uint8Array)) throw fault("snapshot", "must be a Uint8Array or an ArrayBuffer");
    const engine = await Engine.start();
    engine.call("restore", bytes);
    return new Simulation(engine);
  }

  /**
   * The world's whole state, as in a `.snapshot` file. The layout, the pace, the poise and the scales are not in it.
   *
   * @returns {Uint8Array<ArrayBuffer>}
   */
  save() {
    return this.#read("snapshot").slice();
  }

  /**
   * Lets time go by, in fixed steps that are the same at any frame rate. Agents are then shown between the last two.
   *
   * @param {number} seconds No more than a quarter of a second counts, so that one hitch does not cause the next.
   * @returns {number} How many steps that took.
   */
  advance(seconds) {
    return this.#call({ advance: { seconds } });
  }

  /** Takes exactly so many steps and shows their end. A crowd takes none once it is `finished`. */
  step(steps = 1) {
    this.#call({ step: { steps: whole("steps", steps) } });
  }

  /**
   * How many steps it has taken.
   *
   * @returns {number}
   */
  get steps() {
    return this.#call("info").steps;
  }

  /**
   * The simulated time since the start.
   *
   * @returns {number}
   */
  get time() {
    return this.#call("info").time;
  }

  /** @returns {2 | 3} */
  get dimensions() {
    return this.#call("info").dimensions;
  }

  /**
   * The names of the groups.
   *
   * @returns {string[]}
   */
  get groups() {
    return this.#call("info").groups;
  }

  /**
   * Whether it is a crowd with nothing left to happen.
   *
   * @returns {boolean}
   */
  get finished() {
    return this.#call("info").finished;
  }

  /**
   * The pace of `advance`: at first 60 for flocks, and real time for walkers. It does not affect the run.
   *
   * @returns {number}
   */
  get stepsPerSecond() {
    return this.#call("info").stepsPerSecond;
  }

  /** @param {number} stepsPerSecond */
  set stepsPerSecond(stepsPerSecond) {
    this.#call({ pace: { stepsPerSecond } });
  }

  /**
   * The fingerprint of every agent's state, as `volery run` prints it.
   *
   * @returns {string}
   */
  get hash() {
    return this.#call("hash");
  }

  /**
   * A copy of the scene as it is now, with every parameter spelled out.
   *
   * @returns {Record<string, any>}
   */
  scene() {
    return this.#call("scene");
  }

  /**
   * Measures the world, at the cost of a few steps.
   *
   * @returns {Measures}
   */
  measures() {
    return this.#call("measures");
  }

  /**
   * How many agents there are, in one group or in all.
   *
   * @param {string} [group]
   * @returns {number}
   */
  count(group) {
    return this.#call({ count: { group } });
  }

  /**
   * Writes 16 numbers for each agent, column by column, as `instanceMatrix.array` of three.js has them. They turn a
   * model whose front is +Z and whose top is +Y.
   *
   * @param {Float32Array} into
   * @param {string} [group] All agents, if left out.
   * @returns {number} How many agents that was.
   */
  readMatrices(into, group) {
    return this.#fill(into, 16, { matrices: { group } });
  }

  /**
   * Like `readMatrices`, with ten numbers each: the position, the quaternion as x, y, z, w, the scale, the speed in
   * lengths a second, and the bank in radians.
   *
   * @param {Float32Array} into
   * @param {string} [group]
   * @returns {number}
   */
  readTransforms(into, group) {
    return this.#fill(into, TRANSFORM_LENGTH, { transforms: { group } });
  }

  /**
   * The ids, in one group or in all.
   *
   * @param {string} [group]
   * @returns {Uint32Array}
   */
  ids(group) {
    return new Uint32Array(this.#read({ ids: { group } }).slice().buffer);
  }

  /**
   * All positions after the last step, in the scene's own coordinates, with `dimensions` numbers each.
   *
   * @returns {Float64Array}
   */
  positions() {
    return new Float64Array(this.#read("positions").slice().buffer);
  }

  /**
   * Like `positions`.
   *
   * @returns {Float64Array}
   */
  velocities() {
    return new Float64Array(this.#read("velocities").slice().buffer);
  }

  /**
   * Takes what has happened since it was last called, the oldest first. At least the last 65,536 events wait.
   *
   * @returns {AgentEvent[]}
   */
  events() {
    return this.#call("events");
  }

  /**
   * Changes keys of the scene, together or not at all.
   *
   * @param {Settings} settings
   */
  set(settings) {
    this.#call({ set: { settings } });
  }

  /** @param {Layout} layout What it leaves out goes back to its default. */
  setLayout({ origin = [0, 0, 0], scale = 1, onGround = false, ...others }) {
    refuseOthers(others);
    this.#call({ layout: { origin: vector("origin", origin), scale, onGround } });
  }

  /**
   * Sets how a flock's agents are shown turning. Zero turns either off, and neither affects the run.
   *
   * @param {{ lag?: number, bank?: number }} poise The seconds by which a facing trails the velocity (0.12 by
   *   default), and the bank in radians that the sharpest turns approach (60 degrees).
   */
  setPoise({ lag, bank, ...others }) {
    refuseOthers(others);
    this.#call({ poise: { lag, bank } });
  }

  /**
   * Adds an agent. A walker starts at rest, at the nearest free spot.
   *
   * @param {string} group
   * @param {Vector} position
   * @param {Vector} [velocity] In lengths a second.
   * @returns {number} Its id.
   */
  spawn(group, position, velocity = [0, 0, 0]) {
    return this.#call({ spawn: { group, ...motion(position, velocity) } });
  }

  /** @param {number} id The agent to remove. */
  remove(id) {
    this.#call({ remove: { id: whole("id", id) } });
  }

  /**
   * Takes an agent out of its model's hands: each step ends with it there, until it is driven elsewhere or released.
   *
   * @param {number} id
   * @param {Vector} position
   * @param {Vector} [velocity] The way that it faces, and that others see it go.
   */
  drive(id, position, velocity = [0, 0, 0]) {
    this.#call({ drive: { id: whole("id", id), ...motion(position, velocity) } });
  }

  /** @param {number} id The agent to give back to its model. */
  release(id) {
    this.#call({ release: { id: whole("id", id) } });
  }

  /**
   * Gives a walker a goal of its own.
   *
   * @param {number} id
   * @param {Vector} goal
   */
  send(id, goal) {
    this.#call({ send: { id: whole("id", id), goal: vector("goal", goal) } });
  }

  /**
   * Sets the scale of an agent's matrix and transform, which is 1 at first.
   *
   * @param {number} id
   * @param {number} scale
   */
  setScale(id, scale) {
    this.#call({ scale: { id: whole("id", id), scale } });
  }

  /**
   * Scatters the flocks near a point.
   *
   * @param {Vector} point
   * @param {number} radius
   * @returns {number} How many agents that was.
   */
  startle(point, radius) {
    return this.#call({ startle: { point: vector("point", point), radius } });
  }

  /**
   * Moves the point of a group's `arrive`, or else of its `seek` or `home`. It is cheap enough for every frame.
   *
   * @param {string} group
   * @param {Vector} point
   */
  moveTarget(group, point) {
    this.#call({ target: { group, point: vector("point", point) } });
  }

  /**
   * Moves the middle of a swarm's box. It is cheap enough for every frame.
   *
   * @param {string} group
   * @param {Vector} center
   */
  moveVolume(group, center) {
    this.#call({ volume: { group, center: vector("center", center) } });
  }

  /** @param {unknown} call */
  #call(call) {
    return this.#engine.call({ call });
  }

  /**
   * @param {unknown} read
   * @returns {Uint8Array}
   */
  #read(read) {
    return this.#engine.call({ read });
  }

  /**
   * @param {Float32Array} into
   * @param {number} each
   * @param {unknown} reading
   */
  #fill(into, each, reading) {
    if (!(into instanceof Float32Array)) throw fault("into", "must be a Float32Array");
    const bytes = this.#read(reading);
    const count = bytes.length / 4 / each;
    if (into.length < count * each) {
      throw fault("into", `has room for ${Math.floor(into.length / each)} of ${count} agents`);
    }
    new Uint8Array(into.buffer, into.byteOffset).set(bytes);
    return count;
  }
}
