/** The present frame's agents on the GPU, and the earlier frames that trails are drawn from. */

/** @import { Frame, State } from "../../host/protocol.js" */
/** @typedef {{ buffer: WebGLBuffer, moment: number, counts: number[], stride: number }} Snapshot */

/** The most agents, and the most draw calls, that all snapshots together may have. */
const BUDGET = { agents: 600_000, draws: 192 };
/** The most steps that a straight stroke can stand for. Frames further apart would not join up. */
export const LEAP = 16;
/** In a greater group nobody would miss the half of an agent that reaches over an edge that wraps. */
export const MOST_LAPPED = 5000;

/** What a vertex shader declares to read an agent. */
export const AGENT = /* glsl */ `
layout(location = 0) in vec3 position;
layout(location = 1) in ivec4 bytes;
uniform sampler2D ramps;
uniform float group;

vec3 agentHeading() {
  vec3 heading = vec3(bytes.xyz);
  return heading / max(length(heading), 1.0);
}

vec3 agentColor() {
  return texelFetch(ramps, ivec2(bytes.w & 255, group), 0).rgb;
}
`;

export class History {
  #gl;
  /** @type {WebGLBuffer[]} */
  #spare = [];
  /** @type {Snapshot[]} From the present back. */
  snapshots = [];

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.#gl = gl;
  }

  /**
   * Makes `frame` the present. Its bytes go to the GPU once, and stay there for as long as trails need them.
   *
   * @param {Frame} frame
   * @param {State} state
   */
  add({ moment, counts, stride, instances, seeking }, { trails }) {
    const [last, older] = this.snapshots;
    const room = Math.min((BUDGET.agents * stride) / instances.length, BUDGET.draws / counts.length);
    const spacing = Math.max(trails / room, 0.9);
    const elapsed = last ? moment - last.moment : 0;
    if (trails === 0 || seeking || elapsed < 0 || elapsed > LEAP) this.keep(0);
    else if (last && (elapsed === 0 || (older && last.moment - older.moment < spacing))) {
      this.#spare.push(last.buffer);
      this.snapshots.shift();
    }
    const expired = this.snapshots.findIndex((snapshot) => moment - snapshot.moment >= trails);
    if (expired >= 0) this.keep(expired + 1);

    const gl = this.#gl;
    const buffer = this.#spare.pop() ?? gl.createBuffer();
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.bufferData(gl.ARRAY_BUFFER, instances, gl.DYNAMIC_DRAW);
    this.snapshots.unshift({ buffer, moment, counts, stride });
    for (const unused of this.#spare.splice(2)) gl.deleteBuffer(unused);
  }

  /**
   * Forgets all but the latest snapshots.
   *
   * @param {number} count
   */
  keep(count) {
    this.#spare.push(...this.snapshots.splice(count).map((snapshot) => snapshot.buffer));
  }

  /**
   * Draws one group of a snapshot with the program in use.
   *
   * @param {Snapshot} snapshot
   * @param {number} group
   * @param {"points" | "quads"} shape
   */
  draw({ buffer, counts, stride }, group, shape) {
    if (!counts[group]) return;
    const gl = this.#gl;
    const start = stride * counts.slice(0, group).reduce((sum, count) => sum + count, 0);
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.vertexAttribPointer(0, stride / 4 - 1, gl.FLOAT, false, stride, start);
    gl.vertexAttribIPointer(1, 4, gl.BYTE, stride, start + stride - 4);
    for (const attribute of [0, 1]) gl.vertexAttribDivisor(attribute, Number(shape === "quads"));
    if (shape === "points") gl.drawArrays(gl.POINTS, 0, counts[group]);
    else gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, counts[group]);
  }
}
