/** Thin, smooth lines. */

import { Quads } from "./common.js";

/** @import { Vector } from "../vector.js" */

/**
 * A row for `Quads.draw`. Its ends are offsets from the centre of the view. Without a colour it has the
 * theme's outline colour.
 *
 * @type {(from: Vector, to: Vector, opacity: number, color?: number[]) => number[]}
 */
export const line = (from, to, opacity, color) => [
  ...from,
  opacity,
  ...to,
  color?.reduce((bits, part) => 256 * bits + part) ?? -1,
];

const VERTEX = /* glsl */ `
layout(location = 0) in vec4 from;
layout(location = 1) in vec4 to;
out float across, opacity;
flat out vec3 color;

// The end of a line, drawn in to where it comes into view.
vec3 visibleEnd(vec3 end, vec3 other) {
  float depth = depthOf(end), limit = 1.01 * NEAR;
  return project(depth < limit ? mix(end, other, min((limit - depth) / (depthOf(other) - depth), 1.0)) : end);
}

void main() {
  vec3 start = visibleEnd(from.xyz, to.xyz), finish = visibleEnd(to.xyz, from.xyz);
  vec2 corner = squareCorner(gl_VertexID), along = direction(finish.xy - start.xy);
  vec3 end = corner.x < 0.0 ? start : finish;
  bool hidden = max(depthOf(from.xyz), depthOf(to.xyz)) < 1.01 * NEAR;
  across = corner.y * (0.5 * view.ratio + 1.0);
  opacity = hidden ? 0.0 : from.w * clarity(end.z);
  color = to.w < 0.0 ? view.outline : vec3(ivec3(to.w) >> ivec3(16, 8, 0) & 255) / 255.0;
  // A little nearer than it is, so that it wins over a solid that is cut off along it.
  gl_Position = place(end.xy + across * vec2(-along.y, along.x), max(0.99 * end.z, 1.001 * NEAR));
}`;

const FRAGMENT = /* glsl */ `
in float across, opacity;
flat in vec3 color;
out vec4 pixel;

void main() {
  pixel = vec4(color, 1.0) * opacity * lineCoverage(across, view.ratio);
}`;

/** @type {(gl: WebGL2RenderingContext) => Quads} */
export const createLines = (gl) => new Quads(gl, VERTEX, FRAGMENT);
