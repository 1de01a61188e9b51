/** What all the shaders share: the view, the theme, and the plumbing to compile and feed them. */

import { add, unit } from "../vector.js";
import { NEAR } from "../view.js";

/** @import { Colors, Looks, Rgb } from "../../host/protocol.js" */
/** @import { View } from "../view.js" */

/** The source that comes before every shader. Pixels are the device's, from the bottom left corner. */
const PRELUDE = /* glsl */ `#version 300 es
precision highp float;
precision highp int;

layout(std140) uniform View {
  vec3 right;      float scale;
  vec3 up;         float nearness;
  vec3 back;       float ratio;
  vec3 center;     float dark;
  vec3 period;     float bounded;
  vec3 roomCenter; float faintest;
  vec3 roomHalf;
  vec3 background;
  vec3 solid;
  vec3 outline;
  vec3 light;
  vec3 surface;
  vec3 haze;
  vec2 screen;     vec2 middle;
} view;

const float NEAR = ${NEAR};

// From the centre of the view to the copy of a point that is in the room.
vec3 shown(vec3 point) {
  vec3 offset = point - view.center;
  return offset - view.period * round(offset / max(view.period, 1e-20));
}

// It is 1 at the centre of the view, and everywhere in 2D.
float depthOf(vec3 offset) {
  return 1.0 - dot(offset, view.back) * view.nearness;
}

// A pixel and a depth.
vec3 project(vec3 offset) {
  float depth = depthOf(offset);
  vec2 across = vec2(dot(offset, view.right), dot(offset, view.up));
  return vec3(view.middle + across * view.scale / max(depth, 0.5 * NEAR), depth);
}

// The position of a vertex at a pixel and a depth.
vec4 place(vec2 pixel, float depth) {
  return vec4(2.0 * pixel / view.screen - 1.0, 1.0 - 2.0 * NEAR / max(depth, 0.5 * NEAR), 1.0);
}

// The same for a point in space, so that a surface which passes the eye is cut off properly.
vec4 clipped(vec3 offset) {
  float depth = depthOf(offset);
  vec2 pixel = view.middle * depth + vec2(dot(offset, view.right), dot(offset, view.up)) * view.scale;
  return vec4(2.0 * pixel / view.screen - depth, depth - 2.0 * NEAR, depth);
}

// How well a surface is lit.
float exposure(vec3 normal) {
  return pow(clamp(0.5 + 0.5 * dot(normal, view.light), 0.0, 1.0), 2.0);
}

// How much of a colour is left at a depth: far things fade as in haze.
float clarity(float depth) {
  return view.nearness == 0.0 ? 1.0 : clamp(view.haze.x - view.haze.y * (depth - 1.0), view.haze.z, 1.0);
}

// The corner of a square, from -1 to 1, for each vertex of a strip of four.
vec2 squareCorner(int vertex) {
  return vec2(vertex & 1, vertex >> 1) * 2.0 - 1.0;
}

// How much of a pixel a line covers, whose middle is so far away.
float lineCoverage(float away, float width) {
  return clamp(0.5 * max(width, 1.0) + 0.5 - abs(away), 0.0, 1.0) * min(width, 1.0);
}

vec2 direction(vec2 along) {
  return dot(along, along) > 1e-12 ? normalize(along) : vec2(1.0, 0.0);
}
`;

/** @type {(color: Rgb) => number[]} */
export const shares = (color) => color.map((channel) => channel / 255);

/** @type {(colors: Colors) => boolean} */
export const isDark = ({ background: [red, green, blue] }) => red + green + blue < 3 * 128;

/**
 * The contents of the shaders' `View` block.
 *
 * @type {(view: View, colors: Colors, looks: Looks) => Float32Array}
 */
export function viewBlock(view, colors, { light, surface, haze, faintest }) {
  const { width, height, ratio } = view.screen;
  const rows = [
    [...view.right, view.scale * ratio],
    [...view.up, view.nearness],
    [...view.back, ratio],
    [...view.center, Number(isDark(colors))],
    [...view.period, Number(view.bounded)],
    [...view.room.center.map((part, axis) => part - view.center[axis]), faintest],
    [...view.room.half, 0],
    ...[colors.background, colors.solid, colors.outline].map((color) => [...shares(color), 0]),
    [...unit(add(add([0, light[1], 0], view.right, light[0]), view.back, light[2])), 0],
    [...surface, 0],
    [haze[0], haze[1] / Math.sqrt(view.zoom), haze[2], 0],
    [width, height, view.middle[0], height - view.middle[1]].map((pixels) => pixels * ratio),
  ];
  return new Float32Array(rows.flat());
}

/** A pair of shaders. */
export class Program {
  #gl;
  #program;
  /** @type {Map<string, WebGLUniformLocation | null>} */
  #locations = new Map();

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {string} vertex
   * @param {string} fragment
   */
  constructor(gl, vertex, fragment) {
    this.#gl = gl;
    this.#program = gl.createProgram();
    const shaders = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].flatMap((kind, index) => {
      const shader = gl.createShader(kind);
      if (!shader) return [];
      gl.shaderSource(shader, PRELUDE + [vertex, fragment][index]);
      gl.compileShader(shader);
      gl.attachShader(this.#program, shader);
      return [shader];
    });
    gl.linkProgram(this.#program);
    if (!gl.getProgramParameter(this.#program, gl.LINK_STATUS) && !gl.isContextLost()) {
      const logs = [
        ...shaders.map((shader) => gl.getShaderInfoLog(shader)),
        gl.getProgramInfoLog(this.#program),
      ];
      throw new Error(`The graphics driver refused a shader: ${logs.join(" ").trim()}`);
    }
  }

  /**
   * Makes it the program that draws, and sets uniforms of one to four floats.
   *
   * @param {Record<string, number | number[]>} [uniforms]
   */
  use(uniforms = {}) {
    const gl = this.#gl;
    gl.useProgram(this.#program);
    for (const [name, value] of Object.entries(uniforms)) {
      if (!this.#locations.has(name)) this.#locations.set(name, gl.getUniformLocation(this.#program, name));
      const location = this.#locations.get(name) ?? null;
      if (typeof value === "number") gl.uniform1f(location, value);
      else gl[/** @type {"uniform2fv"} */ (`uniform${value.length}fv`)](location, value);
    }
  }
}

/** Draws a quad for each row of eight numbers, which its vertex shader gets as two `vec4`. */
export class Quads {
  #gl;
  #buffer;
  #program;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {string} vertex
   * @param {string} fragment
   */
  constructor(gl, vertex, fragment) {
    this.#gl = gl;
    this.#buffer = gl.createBuffer();
    this.#program = new Program(gl, vertex, fragment);
  }

  /**
   * @param {number[][]} rows
   * @param {Record<string, number | number[]>} [uniforms]
   */
  draw(rows, uniforms) {
    if (rows.length === 0) return;
    const gl = this.#gl;
    this.#program.use(uniforms);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffer);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(rows.flat()), gl.STREAM_DRAW);
    for (const attribute of [0, 1]) {
      gl.vertexAttribPointer(attribute, 4, gl.FLOAT, false, 32, 16 * attribute);
      gl.vertexAttribDivisor(attribute, 1);
    }
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, rows.length);
  }
}
