/** Obstacles in 3D. Casting rays gives their exact outlines, their shading, and the depth that hides agents. */

import { dot, subtract } from "../vector.js";
import { Quads } from "./common.js";

/** @import { Copy } from "../obstacles.js" */
/** @import { View } from "../view.js" */

const VERTEX = /* glsl */ `
// The middle, with whether it is round; the half size, with whether it is marked.
layout(location = 0) in vec4 middleAndRound;
layout(location = 1) in vec4 halfAndMarked;
flat out vec4 middle, reach;

void main() {
  middle = middleAndRound;
  reach = halfAndMarked;
  vec2 low = view.screen, high = vec2(0.0);
  for (int index = 0; index < 8; index++) {
    vec3 spot = project(middle.xyz + reach.xyz * (vec3(index & 1, index >> 1 & 1, index >> 2) * 2.0 - 1.0));
    low = min(low, spot.z < NEAR ? vec2(0.0) : spot.xy - 1.0);
    high = max(high, spot.z < NEAR ? view.screen : spot.xy + 1.0);
  }
  gl_Position = place(mix(low, high, 0.5 + 0.5 * squareCorner(gl_VertexID)), 1.0);
}`;

const FRAGMENT = /* glsl */ `
flat in vec4 middle, reach;
out vec4 pixel;

// Where a pixel's rays pass through it, on a turned grid that smooths edges at any angle.
const vec2 SAMPLES[4] = vec2[](vec2(-1, -3), vec2(3, -1), vec2(1, 3), vec2(-3, 1));

// The depths between which a ray is inside a shape, and the surface's direction where it enters.
struct Passage { float enter, leave; vec3 normal; };

Passage throughBox(vec3 from, vec3 way, vec3 size) {
  way += 1e-9 * vec3(equal(way, vec3(0.0)));
  vec3 enter = -from / way - size / abs(way), leave = -from / way + size / abs(way);
  float last = max(enter.x, max(enter.y, enter.z));
  return Passage(last, min(leave.x, min(leave.y, leave.z)), -sign(way) * step(last, enter));
}

Passage throughSphere(vec3 from, vec3 way, float radius) {
  float nearest = -dot(from, way) / dot(way, way);
  vec3 miss = from + way * nearest;
  float inside = sqrt(max(radius * radius - dot(miss, miss), 0.0) / dot(way, way));
  return Passage(nearest - inside, nearest + inside, (miss - way * inside) / radius);
}

vec3 shade(vec3 normal) {
  float lit = exposure(normal);
  float rim = middle.w * pow(clamp(1.0 - dot(normal, view.back), 0.0, 1.0), 3.0);
  vec3 night = mix(0.8 * view.solid, view.outline, 0.95 * lit + 0.25 * rim);
  vec3 day = mix(mix(view.outline, view.solid, 0.25 + 0.2 * rim), mix(view.solid, view.background, 0.45), lit);
  return mix(day - 0.07 * reach.w, night + 0.07 * reach.w, view.dark);
}

void main() {
  vec3 eye = view.back / view.nearness;
  vec4 sum = vec4(0.0);
  float depth = 0.0;
  for (int index = 0; index < 4; index++) {
    vec2 at = (gl_FragCoord.xy + SAMPLES[index] / 8.0 - view.middle) / view.scale;
    vec3 way = view.right * at.x + view.up * at.y - eye;
    Passage hit = throughBox(eye - middle.xyz, way, reach.xyz);
    if (middle.w > 0.0) hit = throughSphere(eye - middle.xyz, way, reach.x);
    if (view.bounded > 0.0) {
      // Only the part inside the world shows.
      Passage room = throughBox(eye - view.roomCenter, way, view.roomHalf);
      if (room.enter > hit.enter) hit = Passage(room.enter, hit.leave, room.normal);
      hit.leave = min(hit.leave, room.leave);
    }
    if (hit.enter < NEAR || hit.enter >= hit.leave) continue;
    sum += vec4(shade(hit.normal), 1.0);
    depth = max(depth, hit.enter);
  }
  if (sum.a == 0.0) discard;
  // A little noise keeps a ball's gentle shading from breaking into bands.
  float noise = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
  pixel = (sum + vec4(vec3(noise * sum.a / 255.0), 0.0)) / 4.0;
  gl_FragDepth = 1.0 - NEAR / depth;
}`;

export class Solids {
  #gl;
  #quads;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.#gl = gl;
    this.#quads = new Quads(gl, VERTEX, FRAGMENT);
  }

  /**
   * @param {Copy[]} solids
   * @param {number | null} marked The id of the one that a tool points at.
   * @param {View} view
   */
  draw(solids, marked, view) {
    // From far to near, so that smooth edges blend with what lies behind them.
    const sorted = solids.toSorted((a, b) => dot(a.center, view.back) - dot(b.center, view.back));
    const rows = sorted.map(({ obstacle, center, half }) => [
      ...subtract(center, view.center),
      Number(obstacle.shape === "sphere"),
      ...half,
      Number(obstacle.id === marked),
    ]);
    this.#gl.depthMask(true);
    this.#quads.draw(rows);
    this.#gl.depthMask(false);
  }
}
