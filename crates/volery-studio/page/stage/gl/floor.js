/** A 3D world's floor, and the shadows on it, which tell how high and how far away things are. */

import { clamp, subtract } from "../vector.js";
import { Program, Quads, isDark, shares } from "./common.js";
import { AGENT } from "./history.js";

/** @import { State } from "../../host/protocol.js" */
/** @import { Copy } from "../obstacles.js" */
/** @import { View } from "../view.js" */
/** @import { Bodies } from "./bodies.js" */
/** @import { History } from "./history.js" */

const PATCH_VERTEX = /* glsl */ `
// The middle and the half size, over the ground; then whether it is round, its blur and its opacity.
layout(location = 0) in vec4 area;
layout(location = 1) in vec4 look;
out vec2 local;
flat out vec2 reach;
flat out vec3 style;

void main() {
  vec2 ground = area.xy + squareCorner(gl_VertexID) * (area.zw + look.y);
  ground = clamp(ground, view.roomCenter.xz - view.roomHalf.xz, view.roomCenter.xz + view.roomHalf.xz);
  local = ground - area.xy;
  reach = area.zw;
  style = look.xyz;
  gl_Position = clipped(vec3(ground.x, view.roomCenter.y - view.roomHalf.y, ground.y));
}`;

const PATCH_FRAGMENT = /* glsl */ `
uniform vec3 color;
in vec2 local;
flat in vec2 reach;
flat in vec3 style;
out vec4 pixel;

void main() {
  vec2 beyond = abs(local) - reach;
  float square = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0);
  float outside = style.x > 0.0 ? length(local) - reach.x : square;
  float coverage = style.y > 0.0 ? 1.0 - smoothstep(-style.y, style.y, outside) : 1.0;
  pixel = vec4(color, 1.0) * style.z * coverage;
}`;

const SHADOW_VERTEX = /* glsl */ `${AGENT}
uniform float size, opacity;
flat out float strength;

void main() {
  vec3 offset = shown(position);
  float height = clamp(0.5 + 0.5 * (offset.y - view.roomCenter.y) / view.roomHalf.y, 0.0, 1.0);
  bool over = all(lessThan(abs(offset.xz - view.roomCenter.xz), view.roomHalf.xz));
  offset.y = view.roomCenter.y - view.roomHalf.y;
  vec3 spot = project(offset);
  // The higher an agent flies, the wider and fainter its shadow.
  strength = opacity / (1.0 + 2.0 * height);
  gl_PointSize = clamp(size * (1.2 + 1.4 * height) / spot.z, 2.0, 96.0);
  gl_Position = place(spot.xy, over ? spot.z : 0.0);
}`;

const SHADOW_FRAGMENT = /* glsl */ `
uniform vec3 color;
flat in float strength;
out vec4 pixel;

void main() {
  vec2 away = (2.0 * gl_PointCoord - 1.0) / vec2(1.0, max(abs(view.back.y), 0.35));
  float near = max(1.0 - dot(away, away), 0.0);
  pixel = vec4(color, 1.0) * strength * near * near;
}`;

export class Floor {
  #patches;
  #shadows;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.#patches = new Quads(gl, PATCH_VERTEX, PATCH_FRAGMENT);
    this.#shadows = new Program(gl, SHADOW_VERTEX, SHADOW_FRAGMENT);
  }

  /**
   * @param {{ history: History, bodies: Bodies | undefined, meshed: boolean[] }} agents
   * @param {Copy[]} solids
   * @param {State} state
   * @param {View} view
   */
  draw({ history, bodies, meshed }, solids, state, view) {
    const { colors, groups } = state;
    const { center, half } = view.room;
    const [x, , z] = subtract(center, view.center);
    const dark = isDark(colors);
    const floor = [x, z, half[0], half[2], 0, state.roams ? half[0] / 100 : 0, 1, 0];
    this.#patches.draw([floor], { color: shares(colors.floor) });

    const color = shares(colors.shadow);
    const patches = solids.map((solid) => {
      const [x, , z] = subtract(solid.center, view.center);
      const height = Math.max(solid.center[1] - solid.half[1] - center[1] + half[1], 0);
      const blur = 0.5 * Math.min(solid.half[0], solid.half[2]) + 0.08 * height;
      const round = Number(solid.obstacle.shape === "sphere");
      return [
        x,
        z,
        solid.half[0],
        solid.half[2],
        round,
        blur,
        (dark ? 0.9 : 0.5) / (1 + height / half[1]),
        0,
      ];
    });
    this.#patches.draw(patches, { color });

    /** @type {(count: number) => number} */
    const opacity = (count) => colors.shadowOpacity * clamp((200 / count) ** 0.3, 0.08, 1);
    bodies?.drawShadows(state, opacity);
    groups.forEach((kind, group) => {
      if (meshed[group]) return;
      const size = view.agentLength(kind) * view.screen.ratio;
      this.#shadows.use({ group, size, color, opacity: opacity(kind.count) });
      history.draw(history.snapshots[0], group, "points");
    });
  }
}
