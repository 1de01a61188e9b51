/** The agents that are not meshes: triangles with smooth edges, or dots where a triangle would be too small to show a heading. */

import { Program } from "./common.js";
import { AGENT, MOST_LAPPED } from "./history.js";

/** @import { Looks, State } from "../../host/protocol.js" */
/** @import { View } from "../view.js" */
/** @import { History } from "./history.js" */

/** Shorter agents than this, in device pixels, are dots. */
const DOT_LENGTH = 3.5;

const TRIANGLE_VERTEX = /* glsl */ `${AGENT}
uniform float size;
uniform float glow;
uniform vec2 lap;
uniform vec2 nose, left, right;
out vec2 local;
flat out vec4 color;
flat out vec2 stretch;
flat out vec3 edges[3];

// How much of its length an agent keeps when it flies straight at the eye.
const float HEAD_ON = 0.5;

// The line through two corners: its outward normal, and its distance from the agent's position.
vec3 edge(vec2 from, vec2 to) {
  vec2 normal = direction(((to - from) * stretch).yx * vec2(1.0, -1.0));
  return vec3(normal, dot(normal, from * stretch));
}

void main() {
  vec3 offset = shown(position);
  offset.xy -= lap * sign(offset.xy) * view.period.xy;
  vec3 spot = project(offset);

  // The heading on screen, with the perspective at this spot.
  vec3 heading = agentHeading();
  vec2 along = vec2(dot(heading, view.right), dot(heading, view.up))
    + (spot.xy - view.middle) / view.scale * view.nearness * dot(heading, view.back);
  float shortened = view.nearness == 0.0 ? 1.0 : clamp(length(along), HEAD_ON, 1.0);
  stretch = vec2(shortened, 1.0) * size / max(spot.z, NEAR);
  along = direction(along);

  edges[0] = edge(nose, left);
  edges[1] = edge(left, right);
  edges[2] = edge(right, nose);
  vec2 corner = squareCorner(gl_VertexID);
  vec2 bound = corner.x > 0.0 ? max(nose, max(left, right)) : min(nose, min(left, right));
  float flank = max(abs(left.y), abs(right.y));
  local = vec2(bound.x, corner.y * flank) * stretch + corner * (1.0 + glow * stretch.y);

  // An agent that is about to pass the eye fades, so that it does not fill the view.
  color = vec4(mix(view.background, agentColor(), clarity(spot.z)), smoothstep(0.12, 0.35, spot.z));
  gl_Position = place(spot.xy + along * local.x + vec2(-along.y, along.x) * local.y, spot.z);
}`;

const TRIANGLE_FRAGMENT = /* glsl */ `
uniform float glow;
uniform float least;
in vec2 local;
flat in vec4 color;
flat in vec2 stretch;
flat in vec3 edges[3];
out vec4 pixel;

void main() {
  vec3 beyond = vec3(dot(local, edges[0].xy), dot(local, edges[1].xy), dot(local, edges[2].xy))
    - vec3(edges[0].z, edges[1].z, edges[2].z);
  vec3 inside = clamp(0.5 - beyond, 0.0, 1.0);
  // The two long edges close in on each other, so at the nose both cut into one pixel.
  float coverage = max(inside.x + inside.z - 1.0, 0.0) * inside.y;
  if (coverage * color.a < least) discard;

  // Seen close, an agent is folded along its spine like a paper dart.
  float fold = 0.2 * smoothstep(9.0, 22.0, stretch.y / view.ratio) * clamp(0.5 - local.y, 0.0, 1.0);
  vec3 body = color.rgb * (1.0 - fold);
  float near = glow == 0.0 ? 0.0 : max(1.0 - length(local) / ((glow + 0.25) * stretch.y), 0.0);
  float halo = mix(0.25, 0.45, view.dark) * near * near * (1.0 - coverage);
  pixel = vec4(body * coverage + color.rgb * halo, coverage + halo) * color.a;
}`;

const DOT_VERTEX = /* glsl */ `${AGENT}
uniform float size;
// The area that a mesh 1 long covers from here. A speck shows nothing else of it.
uniform float silhouette;
flat out vec4 color;
flat out float width;
flat out vec2 middle;

void main() {
  vec3 spot = project(shown(position));
  // However small or far, a dot never fades away altogether.
  width = clamp(0.75 * size / spot.z, 0.9, 4.0 * view.ratio);
  middle = spot.xy;
  color = vec4(agentColor(), 1.0);
  if (view.nearness > 0.0) {
    float area = silhouette * size * size / (spot.z * spot.z);
    width = clamp(sqrt(area), 1.0, 4.0 * view.ratio);
    color *= clamp(area, view.faintest, 1.0) * clarity(spot.z);
  }
  gl_PointSize = max(width, 1.0) + 1.0;
  gl_Position = place(spot.xy, spot.z);
}`;

const DOT_FRAGMENT = /* glsl */ `
flat in vec4 color;
flat in float width;
flat in vec2 middle;
out vec4 pixel;

void main() {
  vec2 away = gl_FragCoord.xy - middle;
  float coverage = lineCoverage(away.x, width) * lineCoverage(away.y, width);
  pixel = color * coverage;
}`;

export class Agents {
  #gl;
  #triangles;
  #dots;
  #looks;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {number[][]} triangle An agent's corners, counterclockwise from its nose.
   * @param {Looks} looks
   */
  constructor(gl, [nose, left, right], looks) {
    this.#looks = looks;
    this.#gl = gl;
    this.#triangles = new Program(gl, TRIANGLE_VERTEX, TRIANGLE_FRAGMENT);
    this.#triangles.use({ nose, left, right });
    this.#dots = new Program(gl, DOT_VERTEX, DOT_FRAGMENT);
  }

  /**
   * @param {History} history
   * @param {State} state
   * @param {View} view
   * @param {boolean[]} meshed The groups to leave out.
   */ draw(history, state, view, meshed) {
    const gl = this.#gl;
    if (!view.flat) {
      // Agents come unsorted. Their solid middles fix the depths first, and smooth edges then blend over them.
      gl.colorMask(false, false, false, false);
      gl.depthMask(true);
      this.#pass(history, state, view, meshed, 0.9);
      gl.colorMask(true, true, true, true);
      gl.depthMask(false);
    }
    this.#pass(history, state, view, meshed, 0);
  }

  /**
   * @param {History} history
   * @param {State} state
   * @param {View} view
   * @param {boolean[]} meshed
   * @param {number} least The least share of a pixel that an agent must cover to be drawn there.
   */
  #pass(history, { groups, edges }, view, meshed, least) {
    const [present] = history.snapshots;
    // Predators come last, so that nothing hides them in 2D.
    const order = [...groups.keys()].sort((a, b) => Number(groups[a].predator) - Number(groups[b].predator));
    for (const group of order.filter((group) => !meshed[group])) {
      const size = view.agentLength(groups[group]) * view.screen.ratio;
      if (size < (view.flat ? DOT_LENGTH : this.#looks.speckLength)) {
        // Specks hide nothing, so they have no part in fixing the depths.
        if (least > 0) continue;
        const [edgeOn, faceOn] = this.#looks.meshes[groups[group].mesh].silhouette;
        this.#dots.use({ group, size, silhouette: edgeOn + (faceOn - edgeOn) * Math.abs(view.back[1]) });
        history.draw(present, group, "points");
        continue;
      }
      const count = present.counts[group];
      const glow = groups[group].predator && count < MOST_LAPPED ? 0.9 : 0;
      const copies = view.flat && edges === "wrap" && count < MOST_LAPPED ? 4 : 1;
      for (let copy = 0; copy < copies; copy++) {
        this.#triangles.use({ group, size, least, glow, lap: [copy & 1, copy >> 1] });
        history.draw(present, group, "quads");
      }
    }
  }
}
