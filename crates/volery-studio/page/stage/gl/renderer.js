/** Draws the world with WebGL2. It holds nothing that the next frame cannot give it again. */

import { copies } from "../obstacles.js";
import { Agents } from "./agents.js";
import { Bodies } from "./bodies.js";
import { shares, viewBlock } from "./common.js";
import { Floor } from "./floor.js";
import { boxLines, groundLines, guideLines, stripLines } from "./guides.js";
import { History } from "./history.js";
import { Walkers } from "./walkers.js";
import { createLines } from "./lines.js";
import { Smoother } from "./smoother.js";
import { Solids } from "./solids.js";
import { Trails } from "./trails.js";

/** @import { Frame, Hello, Rgb, State } from "../../host/protocol.js" */
/** @import { View } from "../view.js" */

/** @type {(state: State) => string} Earlier frames make sense for as long as this stays the same. */
const meaning = ({ run, size, colorBy, groups }) =>
  JSON.stringify([run, size, colorBy, groups.map(({ name }) => name)]);

export class Renderer {
  #gl;
  #history;
  #agents;
  #walkers;
  #trails;
  #lines;
  #looks;
  /** @type {{ bodies: Bodies, smoother: Smoother } | undefined} Compiled for the first mesh. */
  #solid;
  /** @type {{ floor: Floor, solids: Solids } | undefined} Compiled for the first 3D scene. */
  #spatial;
  /** @type {State | undefined} */
  #state;
  /** @type {Frame | undefined} */
  #frame;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Hello} hello
   */
  constructor(gl, { triangle, looks }) {
    this.#looks = looks;
    this.#gl = gl;
    this.#history = new History(gl);
    this.#agents = new Agents(gl, triangle, looks);
    this.#walkers = new Walkers(gl);
    this.#trails = new Trails(gl);
    this.#lines = createLines(gl);

    // All but the meshes read two attributes, one uniform block and at most one texture, so these stay bound.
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
  draw(present, view, extras) {
    const gl = this.#gl;
    this.#adopt(present);
    gl.bufferData(gl.UNIFORM_BUFFER, viewBlock(view, present.state.colors, this.#looks), gl.DYNAMIC_DRAW);
    if (present.frame.batches.length > 0) {
      this.#solid ??= { bodies: new Bodies(gl, this.#looks), smoother: new Smoother(gl) };
    }
    const meshed = this.#solid?.bodies.adopt(present, view) ?? [];
    const paint = () => this.#paint(present, view, { ...extras, meshed });
    if (this.#solid?.bodies.showing) this.#solid.smoother.around(paint);
    else paint();
  }

  /**
   * @param {{ state: State, frame: Frame }} present
   * @param {View} view
   * @param {{ grid: boolean, marked: number | null, meshed: boolean[] }} extras `meshed` tells the groups that
   *   are all bodies.
   */
  #paint(present, view, { grid, marked, meshed }) {
    const gl = this.#gl;
    const { state } = present;
    const bodies = this.#solid?.bodies;
    this.#clear(state, view);

    const strips = grid ? stripLines(view, state.strips) : [];
    if (view.flat) {
      // An open world's ruling would be mistaken for strips.
      this.#lines.draw(grid && !view.bounded ? strips : [...groundLines(view), ...strips]);
      this.#lines.draw(guideLines(view, state));
    } else {
      this.#spatial ??= { floor: new Floor(gl), solids: new Solids(gl) };
      const solids = copies(state.obstacles, view);
      this.#spatial.floor.draw({ history: this.#history, bodies, meshed }, solids, state, view);
      this.#lines.draw([...groundLines(view), ...strips]);
      gl.enable(gl.DEPTH_TEST);
      bodies?.draw();
      this.#spatial.solids.draw(solids, marked, view);
      this.#lines.draw([...boxLines(view), ...guideLines(view, state)]);
    }
    this.#trails.draw(this.#history, present, view);
    if (state.floor) this.#walkers.draw(this.#history, state, view);
    else this.#agents.draw(this.#history, state, view, meshed);
    if (view.flat && bodies?.showing) {
      gl.enable(gl.DEPTH_TEST);
      bodies.draw();
    }
  }

  /** @param {{ state: State, frame: Frame }} present */
  #adopt({ state, frame }) {
    const gl = this.#gl;
    if (state !== this.#state) {
      if (this.#state && meaning(state) !== meaning(this.#state)) {
        this.#history.keep(0);
        this.#frame = undefined;
      }
      // A scene may have scenery alone, and a texture must have a row.
      const ramps = new Uint8Array(768 * Math.max(state.groups.length, 1));
      state.groups.forEach((group, index) => ramps.set(group.ramp, 768 * index));
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB8, 256, ramps.length / 768, 0, gl.RGB, gl.UNSIGNED_BYTE, ramps);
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
    fill(colors.background, flat && !this.#solid?.bodies.showing ? 0 : gl.DEPTH_BUFFER_BIT);
    gl.depthMask(false);
  }
}
