/** Draws the world with WebGL2. It holds nothing that the next frame cannot give it again. */

import { copies } from "../obstacles.js";
import { Agents } from "./agents.js";
import { shares, viewBlock } from "./common.js";
import { Floor } from "./floor.js";
import { boxLines, groundLines, stripLines } from "./guides.js";
import { History } from "./history.js";
import { Ladybirds } from "./ladybirds.js";
import { createLines } from "./lines.js";
import { Solids } from "./solids.js";
import { Trails } from "./trails.js";

/** @import { Frame, Rgb, State } from "../../host/protocol.js" */
/** @import { View } from "../view.js" */

/** @type {(state: State) => string} Earlier frames make sense for as long as this stays the same. */
const meaning = ({ run, size, colorBy, groups }) =>
  JSON.stringify([run, size, colorBy, groups.map(({ name }) => name)]);

export class Renderer {
  #gl;
  #history;
  #agents;
  #ladybirds;
  #trails;
  #lines;
  /** @type {{ floor: Floor, solids: Solids } | undefined} Compiled for the first 3D scene. */
  #spatial;
  /** @type {State | undefined} */
  #state;
  /** @type {Frame | undefined} */
  #frame;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {number[][]} triangle
   */
  constructor(gl, triangle) {
    this.#gl = gl;
    this.#history = new History(gl);
    this.#agents = new Agents(gl, triangle);
    this.#ladybirds = new Ladybirds(gl);
    this.#trails = new Trails(gl);
    this.#lines = createLines(gl);

    // Every program reads two attributes, one uniform block and at most one texture, so these stay bound.
    gl.enableVertexAttribArray(0);
    gl.enableVertexAttribArray(1);
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, gl.createBuffer());
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.depthFunc(gl.LEQUAL);
  }

  /**
   * @param {{ state: State, frame: Frame }} present
   * @param {View} view
   * @param {{ grid: boolean, marked: number | null }} extras
   */
  draw(present, view, { grid, marked }) {
    const gl = this.#gl;
    const { state } = present;
    this.#adopt(present);
    gl.bufferData(gl.UNIFORM_BUFFER, viewBlock(view, state.colors), gl.DYNAMIC_DRAW);
    this.#clear(state, view);

    const strips = grid ? stripLines(view, state.strips) : [];
    if (view.flat) {
      // An open world's ruling would be mistaken for strips.
      this.#lines.draw(grid && !view.bounded ? strips : [...groundLines(view), ...strips]);
    } else {
      this.#spatial ??= { floor: new Floor(gl), solids: new Solids(gl) };
      const solids = copies(state.obstacles, view);
      this.#spatial.floor.draw(this.#history, solids, state, view);
      this.#lines.draw([...groundLines(view), ...strips]);
      gl.enable(gl.DEPTH_TEST);
      this.#spatial.solids.draw(solids, marked, view);
      this.#lines.draw(boxLines(view));
    }
    this.#trails.draw(this.#history, present, view);
    (state.floor ? this.#ladybirds : this.#agents).draw(this.#history, state, view);
  }

  /** @param {{ state: State, frame: Frame }} present */
  #adopt({ state, frame }) {
    const gl = this.#gl;
    if (state !== this.#state) {
      if (this.#state && meaning(state) !== meaning(this.#state)) {
        this.#history.keep(0);
        this.#frame = undefined;
      }
      const ramps = new Uint8Array(768 * state.groups.length);
      state.groups.forEach((group, index) => ramps.set(group.ramp, 768 * index));
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB8, 256, state.groups.length, 0, gl.RGB, gl.UNSIGNED_BYTE, ramps);
    }
    if (frame !== this.#frame) this.#history.add(frame, state);
    this.#state = state;
    this.#frame = frame;
  }

  /**
   * Paints the letterbox and the empty world, and keeps what follows inside the world.
   *
   * @param {State} state
   * @param {View} view
   */
  #clear({ colors }, { clip, screen, flat }) {
    const gl = this.#gl;
    /** @type {(color: Rgb, buffers?: number) => void} */
    const fill = (color, buffers = 0) => {
      const [red, green, blue] = shares(color);
      gl.clearColor(red, green, blue, 1);
      gl.clear(gl.COLOR_BUFFER_BIT | buffers);
    };
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.disable(gl.SCISSOR_TEST);
    gl.disable(gl.DEPTH_TEST);
    if (clip.width < screen.width || clip.height < screen.height) {
      fill(colors.surround);
      const box = [clip.x, screen.height - clip.y - clip.height, clip.width, clip.height];
      const [x, y, width, height] = box.map((pixels) => Math.round(pixels * screen.ratio));
      gl.enable(gl.SCISSOR_TEST);
      gl.scissor(x, y, width, height);
    }
    gl.depthMask(true);
    fill(colors.background, flat ? 0 : gl.DEPTH_BUFFER_BIT);
    gl.depthMask(false);
  }
}
