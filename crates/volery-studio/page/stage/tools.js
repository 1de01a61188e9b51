/** What pointing at the world does: each tool turns clicks and drags into commands. */

import { CrowdTools } from "./crowd-tools.js";
import { obstacleAt, throughBox } from "./obstacles.js";
import { ZERO, add, apart, clamp, dot, length, spatial, subtract } from "./vector.js";

/** @import { Frame, Host, State } from "../host/protocol.js" */
/** @import { Echo } from "./overlay/overlay.js" */
/** @import { Pixel, Vector } from "./vector.js" */
/** @import { View } from "./view.js" */
/** @typedef {"inspect" | "startle" | "attract" | "predator" | "wall" | "plan" | "walker" | "goal" | "obstacle" | "erase" | "select"} Tool */
/** @typedef {{ state: State, frame: Frame, view: View }} Sight What the user sees, and so points at. */

/**
 * What the editor lends the Select tool.
 *
 * @typedef {object} Handles
 * @property {(pixel: Pixel, sight: Sight) => void} click
 * @property {(pixel: Pixel, sight: Sight) => boolean} grips
 * @property {(pixel: Pixel, sight: Sight) => boolean} grab
 * @property {(pixel: Pixel) => void} drag
 * @property {(meant: boolean) => void} release
 * @property {(pen: CanvasRenderingContext2D, sight: Sight) => void} draw
 */

/** How near a click must be to an agent or a mark, in pixels. */
const WITHIN = 20;
/** The radii of a startle and of a new obstacle, as shares of the view, so that they suit any zoom. */
const RADIUS = { startle: 0.15, obstacle: 0.045 };
/** How many agents to look at for the depth of a click in 3D. */
const SAMPLE = 2000;

export class Tools {
  /** @type {Tool} */
  tool = "inspect";
  /** @type {Sight | null} */
  sight = null;
  /** @type {number | null} The id of the obstacle that the tool would move or erase. */
  marked = null;
  #host;
  /** @type {Handles | null} */
  lent = null;
  #echo;
  /** @type {Pixel | null} */
  #pointer = null;
  /**
   * What is being dragged: an obstacle, or the attraction point if `id` is null.
   *
   * @type {{ id: number | null, pixel: Pixel, at: Vector, grip: Vector, moved: boolean } | null}
   */
  #held = null;

  /**
   * @param {Host} host
   * @param {(echo: Echo) => void} echo
   */
  constructor(host, echo) {
    this.#host = host;
    this.#echo = echo;
    this.crowd = new CrowdTools(host);
  }

  /** The editor's handles, while its tool is in use. */
  get handles() {
    return this.tool === "select" && this.sight?.state.editor ? this.lent : null;
  }

  /** @param {Pixel | null} pixel Where the mouse rests. */
  hover(pixel) {
    this.#pointer = pixel;
  }

  /** @type {(pixel: Pixel) => boolean} Whether a press there can only mean to drag an obstacle or draw a wall. */
  grips = (pixel) =>
    this.tool === "wall" ||
    this.tool === "plan" ||
    (this.sight && this.handles?.grips(pixel, this.sight)) ||
    (this.tool === "obstacle" && this.#obstacleAt(pixel) !== undefined);

  /** @type {(pixel: Pixel) => boolean} Whether a press there acts at once, without waiting to be a drag. */
  lures = (pixel) => this.tool === "attract" && !this.#isOnHome(pixel);

  /**
   * Starts a drag, and says whether the tool has a use for it. Otherwise it moves the camera.
   *
   * @param {Pixel} pixel
   */
  grab(pixel) {
    if (!this.sight) return false;
    if (this.handles) return this.handles.grab(pixel, this.sight);
    if (this.tool === "wall" || this.tool === "plan" || this.tool === "walker") {
      return this.crowd.begin(this.tool, placeAt(this.sight.view, pixel), this.sight.view);
    }
    const copy = this.tool === "obstacle" ? this.#obstacleAt(pixel) : undefined;
    if (copy) {
      const grip = subtract(copy.center, this.sight.view.pointAt(pixel, copy.center));
      this.#held = { id: copy.obstacle.id, pixel, at: copy.center, grip, moved: false };
    } else if (this.tool === "attract") {
      this.#held = { id: null, pixel, at: ZERO, grip: ZERO, moved: true };
      if (this.lures(pixel)) this.#echo({ at: placeAt(this.sight.view, pixel), from: 70, to: 17 });
    }
    return this.#held !== null;
  }

  /** @param {Pixel} pixel */
  drag(pixel) {
    this.lent?.drag(pixel);
    if (this.#held) this.#held = { ...this.#held, pixel, moved: true };
    if (this.sight) this.crowd.stretch(placeAt(this.sight.view, pixel));
  }

  /** @param {boolean} [meant] Whether the user let go, and the drag was not just cut short. */
  release(meant = true) {
    this.lent?.release(meant);
    this.advance();
    this.#held = null;
    if (meant && this.sight) this.crowd.finish(this.sight.view);
    this.crowd.sketch = null;
  }

  /** Call it once a frame: however often the pointer has moved, it sends one command. */
  advance() {
    const [held, sight] = [this.#held, this.sight];
    const pointing = this.#pointer && (this.tool === "obstacle" || this.tool === "erase") && this.#pointer;
    this.marked = held ? held.id : pointing ? (this.#obstacleAt(pointing)?.obstacle.id ?? null) : null;
    if (sight && this.#pointer && this.crowd.sketch) this.crowd.stretch(placeAt(sight.view, this.#pointer));
    if (!held?.moved || !sight) return;
    held.moved = false;
    const { view } = sight;
    if (held.id === null) {
      this.#host.send({ type: "attract", at: this.#inWorld(placeAt(view, held.pixel), view) });
      return;
    }
    const at = inRoom(view, add(view.pointAt(held.pixel, held.at), held.grip));
    const by = subtract(at, held.at).slice(0, view.flat ? 2 : 3);
    held.at = at;
    if (length(by) > 0) this.#host.send({ type: "move", id: held.id, by });
  }

  /**
   * Uses the tool once.
   *
   * @param {Pixel} pixel
   * @param {{ shiftKey: boolean }} keys With Shift, a new obstacle is a box.
   */
  click(pixel, { shiftKey }) {
    if (!this.sight) return;
    const { view, frame } = this.sight;
    const host = this.#host;
    const point = placeAt(view, pixel, this.tool === "startle" ? frame : undefined);
    const at = this.#inWorld(point, view);
    const pixels = view.scale * (view.project(point)?.gain ?? 1);

    if (this.tool === "select") {
      this.handles?.click(pixel, this.sight);
    } else if (this.tool === "inspect") {
      this.#select(pixel, this.sight);
    } else if (
      this.tool === "wall" ||
      this.tool === "plan" ||
      this.tool === "walker" ||
      this.tool === "goal"
    ) {
      this.crowd.click(this.tool, point, view);
      this.#echo({ at: point, from: 24, to: 4 });
    } else if (this.tool === "startle") {
      const radius = RADIUS.startle * view.span;
      host.send({ type: "startle", at, radius: radius / pixels });
      this.#echo({ at: point, from: 6, to: radius });
    } else if (this.tool === "predator") {
      host.send({ type: "predator", at });
      this.#echo({ at: point, from: 6, to: 44, alarming: true });
    } else if (this.tool === "obstacle") {
      if (this.#obstacleAt(pixel)) return;
      const radius = RADIUS.obstacle * view.span;
      host.send({ type: "obstacle", shape: shiftKey ? "box" : "round", at, radius: radius / pixels });
      this.#echo({ at: point, from: radius, to: 1.6 * radius });
    } else if (this.#isOnHome(pixel)) {
      host.send({ type: "attract", at: null });
      this.#echo({ at: point, from: 17, to: 2 });
    } else if (this.tool === "attract") {
      this.grab(pixel);
      this.release();
    } else {
      const copy = this.#obstacleAt(pixel);
      if (copy) host.send({ type: "remove", id: copy.obstacle.id });
      this.#echo({ at: point, from: copy ? 36 : 12, to: 2 });
    }
  }

  /** Stops following an agent, and gives up a wall that has only one end. */
  letGo() {
    this.crowd.sketch = null;
    if (typeof this.#host.state?.selected === "number") this.#host.send({ type: "select", id: null });
  }

  /**
   * @param {Pixel} pixel
   * @param {Sight} sight
   */
  #select(pixel, { view, state }) {
    // A walker is picked by its rim, and any other agent by its middle.
    const bodies = state.floor ? [] : state.groups.map((group) => view.agentLength(group));
    const within = Math.max(WITHIN, ...bodies) / view.scale;
    if (view.flat) {
      this.#host.send({ type: "select", at: this.#inWorld(view.pointAt(pixel), view), within });
      return;
    }
    // Where the world has rolled, the ray moves by whole worlds along with the part that it points at.
    const [{ from, way }, point] = [view.ray(pixel), view.pointAt(pixel)];
    this.#host.send({
      type: "select",
      at: add(from, subtract(view.home(point), point)),
      direction: way,
      within,
    });
  }

  /** @param {Pixel} pixel */
  #isOnHome(pixel) {
    if (!this.sight) return false;
    const { state, view } = this.sight;
    const spot = state.home && view.project(view.shown(spatial(state.home)));
    return spot !== null && apart(spot.at, pixel) < WITHIN;
  }

  /** @param {Pixel} pixel */
  #obstacleAt(pixel) {
    return this.sight ? obstacleAt(this.sight.state.obstacles, this.sight.view, pixel) : undefined;
  }

  /**
   * @param {Vector} point
   * @param {View} view
   */
  #inWorld(point, view) {
    return view.home(point).slice(0, view.flat ? 2 : 3);
  }
}

/** @type {(view: View, point: Vector) => Vector} The nearest point that is not beyond the world's edges. */
function inRoom({ bounded, room: { center, half } }, point) {
  if (!bounded) return point;
  return point.map((part, axis) => clamp(part, center[axis] - half[axis], center[axis] + half[axis]));
}

/**
 * The point of the world that a pixel stands for. In 3D it is as far away as the agents under the pointer, if
 * a `frame` is given and has any there; else as the centre of the view, as far as that is inside the world.
 *
 * @type {(view: View, pixel: Pixel, frame?: Frame) => Vector}
 */
function placeAt(view, pixel, frame) {
  const point = view.pointAt(pixel, frame && !view.flat ? agentNear(view, pixel, frame) : undefined);
  const ray = view.flat || !view.bounded ? null : view.ray(pixel);
  const passage = ray && throughBox(ray, view.room);
  if (!ray || !passage) return inRoom(view, point);
  const [enter, leave] = passage;
  const margin = 0.1 * (leave - enter);
  return add(
    ray.from,
    ray.way,
    clamp(dot(subtract(point, ray.from), ray.way), enter + margin, leave - margin),
  );
}

/** @type {(view: View, pixel: Pixel, frame: Frame) => Vector | undefined} It looks at a sample, once a click. */
function agentNear(view, pixel, { instances, stride }) {
  const bytes = new DataView(instances.buffer, instances.byteOffset, instances.byteLength);
  const leap = stride * Math.ceil(instances.length / stride / SAMPLE);
  let [nearest, least] = [/** @type {Vector | undefined} */ (undefined), RADIUS.startle * view.span];
  for (let start = 0; start < instances.length; start += leap) {
    const position = view.shown([0, 4, 8].map((byte) => bytes.getFloat32(start + byte, true)));
    const spot = view.project(position);
    if (spot && apart(spot.at, pixel) < least) [nearest, least] = [position, apart(spot.at, pixel)];
  }
  return nearest;
}
