/** Lit meshes: objects, and the agents that come with a pose. */

import { Program, shares } from "./common.js";
import { AGENT } from "./history.js";

/** @import { Batch, Frame, Looks, State } from "../../host/protocol.js" */
/** @import { View } from "../view.js" */

/** The bytes of a body, and of a mesh's vertex. */
const [STRIDE, VERTEX_STRIDE] = [32, 28];

const BODY = /* glsl */ `${AGENT}
layout(location = 2) in float ownRadius;
layout(location = 3) in vec4 rotation;
layout(location = 4) in vec4 ownColor;
// The radius of agents that are not objects; 0 for objects, which are at least a pixel wide.
uniform float plain;

float radius() {
  return plain > 0.0 ? plain : max(ownRadius, sign(ownRadius) / view.scale);
}
`;

const MESH_VERTEX = /* glsl */ `${BODY}
layout(location = 5) in vec3 corner;
layout(location = 6) in vec4 normalAndTone;
flat out vec3 color;

vec3 turned(vec3 way) {
  return way + 2.0 * cross(rotation.xyz, cross(rotation.xyz, way) + rotation.w * way);
}

void main() {
  vec3 middle = shown(position), offset = middle + turned(corner) * radius(), normal = turned(normalAndTone.xyz);
  // A wing shows from both sides.
  normal *= sign(dot(normal, view.back - offset * view.nearness));
  float lit = exposure(normal);
  color = mix(agentColor(), ownColor.rgb, ownColor.a) * normalAndTone.w * (view.surface.x + view.surface.y * lit);
  color = mix(view.background, min(color + view.surface.z * pow(lit, 4.0), 1.0), clarity(depthOf(middle)));
  gl_Position = clipped(offset);
  // A flat view has no depths, but bodies still lie over each other.
  if (view.nearness == 0.0) gl_Position.z = -offset.z * view.scale / (abs(offset.z) * view.scale + 2000.0);
}`;

const MESH_FRAGMENT = /* glsl */ `
flat in vec3 color;
out vec4 pixel;

void main() {
  pixel = vec4(color, 1.0);
}`;

const SHADOW_VERTEX = /* glsl */ `${BODY}
uniform float opacity;
out vec2 away;
flat out float strength;

void main() {
  // The higher a body is, the wider and fainter its shadow.
  vec3 offset = shown(position), low = view.roomCenter - view.roomHalf, high = view.roomCenter + view.roomHalf;
  float height = (offset.y - low.y) / (high.y - low.y), reach = radius() * (1.6 + 1.8 * min(height, 1.0));
  vec2 ground = clamp(offset.xz + squareCorner(gl_VertexID) * reach, low.xz, high.xz);
  away = (ground - offset.xz) / reach;
  strength = height < 0.0 ? 0.0 : opacity / (1.0 + 1.5 * height);
  gl_Position = clipped(vec3(ground.x, low.y, ground.y));
}`;

const SHADOW_FRAGMENT = /* glsl */ `
uniform vec3 color;
in vec2 away;
flat in float strength;
out vec4 pixel;

void main() {
  float near = max(1.0 - dot(away, away), 0.0);
  pixel = vec4(color, 1.0) * strength * near * near;
}`;

/** @typedef {Batch & { start: number, plain: number }} Shown With its first byte, and its agents' radius. */

export class Bodies {
  #gl;
  #speckLength;
  #layout;
  #buffer;
  /** @type {[first: number, count: number][]} Each mesh's vertices. */
  #ranges = [];
  #meshes;
  #shadows;
  /** @type {Shown[]} */
  #shown = [];

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Looks} looks
   */
  constructor(gl, { meshes, speckLength }) {
    this.#gl = gl;
    this.#speckLength = speckLength;
    this.#meshes = new Program(gl, MESH_VERTEX, MESH_FRAGMENT);
    this.#shadows = new Program(gl, SHADOW_VERTEX, SHADOW_FRAGMENT);
    this.#buffer = gl.createBuffer();
    let first = 0;
    for (const { vertices } of meshes) {
      const count = (4 * vertices.length) / VERTEX_STRIDE;
      this.#ranges.push([first, count]);
      first += count;
    }

    this.#layout = gl.createVertexArray();
    gl.bindVertexArray(this.#layout);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(meshes.flatMap((mesh) => mesh.vertices)), gl.STATIC_DRAW);
    gl.vertexAttribPointer(5, 3, gl.FLOAT, false, VERTEX_STRIDE, 0);
    gl.vertexAttribPointer(6, 4, gl.FLOAT, false, VERTEX_STRIDE, 12);
    for (let attribute = 0; attribute < 7; attribute++) {
      gl.enableVertexAttribArray(attribute);
      gl.vertexAttribDivisor(attribute, Number(attribute < 5));
    }
    gl.bindVertexArray(null);
  }

  /**
   * Takes in a frame's bodies, and says for each group whether they stand for all of it. Agents that are too
   * small for a mesh are left to be specks.
   *
   * @param {{ state: State, frame: Frame }} present
   * @param {View} view
   */
  adopt({ state, frame }, view) {
    const gl = this.#gl;
    const left = [...frame.counts];
    let end = 0;
    this.#shown = frame.batches.flatMap((batch) => {
      const start = end;
      end += STRIDE * batch.count;
      const pixels = batch.objects ? 0 : view.agentLength(state.groups[batch.group ?? 0]);
      if (!batch.objects && pixels * view.screen.ratio < this.#speckLength) return [];
      if (batch.group !== null) left[batch.group] -= batch.count;
      return [{ ...batch, start, plain: pixels / view.scale / 2 }];
    });
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffer);
    if (this.showing) gl.bufferData(gl.ARRAY_BUFFER, frame.bodies, gl.DYNAMIC_DRAW);
    return left.map((count) => count === 0);
  }

  /** Whether there is any mesh to draw. */
  get showing() {
    return this.#shown.length > 0;
  }

  /**
   * @param {State} state
   * @param {(count: number) => number} opacity That of a shadow among so many.
   */
  drawShadows({ colors }, opacity) {
    const gl = this.#gl;
    this.#each(({ plain, count }) => {
      this.#shadows.use({ plain, color: shares(colors.shadow), opacity: opacity(count) });
      gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, count);
    });
  }

  draw() {
    const gl = this.#gl;
    gl.depthMask(true);
    this.#each(({ plain, group, mesh, count }) => {
      this.#meshes.use({ plain, group: group ?? 0 });
      gl.drawArraysInstanced(gl.TRIANGLES, ...this.#ranges[mesh], count);
    });
    gl.depthMask(false);
  }

  /** @param {(batch: Shown) => void} draw */
  #each(draw) {
    const gl = this.#gl;
    gl.bindVertexArray(this.#layout);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffer);
    for (const batch of this.#shown) {
      const { start } = batch;
      gl.vertexAttribPointer(0, 3, gl.FLOAT, false, STRIDE, start);
      gl.vertexAttribPointer(2, 1, gl.FLOAT, false, STRIDE, start + 12);
      gl.vertexAttribPointer(3, 4, gl.SHORT, true, STRIDE, start + 16);
      gl.vertexAttribPointer(4, 4, gl.UNSIGNED_BYTE, true, STRIDE, start + 24);
      gl.vertexAttribIPointer(1, 4, gl.BYTE, STRIDE, start + 28);
      draw(batch);
    }
    gl.bindVertexArray(null);
  }
}
