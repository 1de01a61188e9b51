/** What lies over the agents, on a 2D canvas: a floor plan, flat obstacles, the attraction point, and the tools' marks. */

import { copies } from "../obstacles.js";
import { add, length, spatial, subtract } from "../vector.js";
import { drawFloor, sheetOf } from "./floor.js";
import { Inspector } from "./inspector.js";
import { circle, colorOf, css, fill, ink, stroke } from "./pen.js";
import { drawWalker } from "./walker.js";

/** @import { Colors, Frame, State } from "../../host/protocol.js" */
/** @import { Sketch } from "../crowd-tools.js" */
/** @import { Copy } from "../obstacles.js" */
/** @import { Handles } from "../tools.js" */
/** @import { Pixel, Vector } from "../vector.js" */
/** @import { View } from "../view.js" */
/** @import { Pen } from "./pen.js" */

/**
 * A ring that answers a tool. Its radius goes `from` one number of pixels `to` another.
 *
 * @typedef {{ at: Vector, from: number, to: number, alarming?: boolean }} Echo
 */

/** How long an echo lasts, in milliseconds. */
const ECHO_TIME = 550;
/** A stage that is fewer pixels high than this gets smaller labels. */
const SMALL_STAGE = 320;

export class Overlay {
  #pen;
  #typeface;
  #inspector = new Inspector();
  /** @type {(Echo & { born: number })[]} */
  #echoes = [];

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#pen = /** @type {Pen} */ (canvas.getContext("2d"));
    this.#typeface = getComputedStyle(canvas).fontFamily;
  }

  /** Whether it must be drawn again even if nothing else changes. */
  get animating() {
    return this.#echoes.length > 0;
  }

  /** @param {Echo} echo */
  echo(echo) {
    this.#echoes.push({ ...echo, born: performance.now() });
  }

  /**
   * @param {{ state: State, frame: Frame }} present
   * @param {View} view
   * @param {{ marked: number | null, sketch: Sketch | null, aiming: boolean, handles: Handles | null, calm: boolean }} extras
   */
  draw({ state, frame }, view, { marked, sketch, aiming, handles, calm }) {
    const pen = this.#pen;
    const { colors } = state;
    const { clip, screen } = view;
    pen.setTransform(screen.ratio, 0, 0, screen.ratio, 0, 0);
    pen.clearRect(0, 0, screen.width, screen.height);
    // Chromium can drop a frame that only clears, and show an older one in its place.
    pen.fillStyle = css(colors.background, 0.01);
    pen.fillRect(0, 0, 1, 1);
    pen.save();
    pen.beginPath();
    pen.rect(clip.x, clip.y, clip.width, clip.height);
    pen.clip();
    pen.beginPath();
    pen.lineJoin = pen.lineCap = "round";
    pen.font = `600 ${screen.height < SMALL_STAGE ? 11 : 13}px ${this.#typeface}`;

    if (state.floor) drawFloor(pen, state.floor, colors, sheetOf(view));
    const flat = view.flat ? copies(state.obstacles, view) : [];
    for (const copy of flat) {
      if (!outline(pen, copy, view)) continue;
      fill(pen, css(colors.solid), "evenodd");
      stroke(pen, copy.obstacle.id === marked ? css(ink(colors), 0.75) : css(colors.outline), 1.25);
    }
    const { inspection } = frame;
    if (inspection && "seen" in inspection) drawWalker(pen, inspection, colors, view);
    else if (inspection) this.#inspector.draw(pen, inspection, frame.moment, state, view);
    handles?.draw(pen, { state, frame, view });
    if (sketch) drawSketch(pen, sketch, colors, view);
    if (state.home) drawHome(pen, view.shown(spatial(state.home)), colors, view);
    if (aiming && (state.floor || !inspection)) drawSight(pen, view.middle, colors);
    this.#drawEchoes(colors, view, calm);
    pen.restore();
    // Even an empty layer costs the browser a pass over all its pixels in each frame.
    const used =
      state.floor || flat.length > 0 || inspection || state.home || aiming || handles || this.animating;
    pen.canvas.hidden = !used;
  }

  /**
   * @param {Colors} colors
   * @param {View} view
   * @param {boolean} calm Whether to show a still ring in place of one that moves.
   */
  #drawEchoes(colors, view, calm) {
    const pen = this.#pen;
    const now = performance.now();
    this.#echoes = this.#echoes.filter((echo) => now - echo.born < ECHO_TIME);
    for (const { at, from, to, alarming, born } of this.#echoes) {
      const spot = view.project(view.shown(at));
      if (!spot) continue;
      const left = calm ? 0.6 : 1 - (now - born) / ECHO_TIME;
      const color = alarming ? colors.predator : ink(colors);
      circle(pen, spot.at, calm ? Math.max(from, to) : to + (from - to) * left ** 3);
      fill(pen, css(color, 0.08 * left));
      stroke(pen, css(color, 0.8 * left), 1 + left);
    }
  }
}

/** @type {(pen: Pen, copy: Copy, view: View) => boolean} Traces a flat obstacle, unless it is out of sight. */
function outline(pen, { obstacle, shift, center, half }, view) {
  const pixel = (/** @type {Vector} */ point) => view.project(point)?.at ?? view.middle;
  const [x, y] = pixel(center);
  const [across, down] = half.map((part) => part * view.scale);
  const { width, height } = view.screen;
  if (x + across < 0 || x - across > width || y + down < 0 || y - down > height) return false;
  if (obstacle.shape === "box") pen.rect(x - across, y - down, 2 * across, 2 * down);
  else if (!obstacle.points) circle(pen, [x, y], across);
  else for (const point of obstacle.points) pen.lineTo(...pixel(add(spatial(point), shift)));
  pen.closePath();
  return true;
}

/** @type {(pen: Pen, home: Vector, colors: Colors, view: View) => void} In 3D it stands on a stalk. */
function drawHome(pen, home, colors, view) {
  const spot = view.project(home);
  if (!spot) return;
  const color = colorOf(colors, "home");
  const foot = !view.flat && view.project(home.with(1, view.room.center[1] - view.room.half[1]));
  if (foot) {
    pen.moveTo(...spot.at);
    pen.lineTo(...foot.at);
    pen.moveTo(foot.at[0] + 7, foot.at[1]);
    pen.ellipse(...foot.at, 7, 7 * Math.abs(view.back[1]), 0, 0, 2 * Math.PI);
    stroke(pen, css(color, 0.4), 1);
  }
  circle(pen, spot.at, 17);
  // The flock gathers here, and would drown a mark without a ground of its own.
  fill(pen, css(colors.background, 0.7));
  stroke(pen, css(color, 0.45), 1);
  circle(pen, spot.at, 10);
  stroke(pen, css(color, 0.8), 1.5);
  circle(pen, spot.at, 3.5);
  fill(pen, css(color));
  pen.beginPath();
}

/** @type {(pen: Pen, sketch: Sketch, colors: Colors, view: View) => void} A wall to be, or a walker's way. */
function drawSketch(pen, { tool, from, to, side }, colors, view) {
  const way = subtract(to, from);
  const ends = side ? side.ends.map((end) => add(end, way)) : [from, to];
  const [start, end, [x, y]] = [...ends, to].map((point) => view.project(point)?.at ?? view.middle);
  const style = css(tool === "walker" ? colorOf(colors, "route") : ink(colors), 0.85);
  pen.moveTo(...start);
  pen.lineTo(...end);
  stroke(pen, style, tool === "walker" ? 1.5 : 4);
  for (const pixel of [start, end]) circle(pen, pixel, 4);
  fill(pen, style);
  pen.beginPath();
  pen.textAlign = "left";
  pen.fillText(`${length(way).toFixed(1)} m`, x + 14, y - 12);
}

/** @type {(pen: Pen, at: Pixel, colors: Colors) => void} Marks where the Enter key uses the tool. */
function drawSight(pen, [x, y], colors) {
  for (const side of [-1, 1]) {
    pen.moveTo(x + 5 * side, y);
    pen.lineTo(x + 12 * side, y);
    pen.moveTo(x, y + 5 * side);
    pen.lineTo(x, y + 12 * side);
  }
  stroke(pen, css(ink(colors), 0.7), 1.5);
}
