/** Walkers at their true size, painted from the parts that the player describes. */

import { Program, shares } from "./common.js";
import { AGENT, MOST_LAPPED } from "./history.js";

/** @import { Figure, State } from "../../host/protocol.js" */
/** @import { View } from "../view.js" */
/** @import { History } from "./history.js" */

const VERTEX = /* glsl */ `${AGENT}
uniform float reach;
uniform vec2 lap;
out vec2 local;
flat out vec3 color;
flat out float radius;

void main() {
  vec3 offset = shown(vec3(position.xy, 0.0));
  offset.xy -= lap * sign(offset.xy) * view.period.xy;
  vec2 along = direction(agentHeading().xy);
  // A walker's radius comes in the place of z. However small, it never fades away altogether.
  radius = max(position.z * view.scale, 0.6);
  color = agentColor();
  local = squareCorner(gl_VertexID) * (reach * radius + 1.0);
  gl_Position = place(project(offset).xy + along * local.x + vec2(-along.y, along.x) * local.y, 1.0);
}`;

/** @type {(figure: Figure) => string} */
const fragment = ({ parts, fade }) => /* glsl */ `
in vec2 local;
flat in vec3 color;
flat in float radius;
out vec4 pixel;

void paint(inout vec4 under, vec4 ends, vec4 tint, vec3 sizes) {
  vec2 from = ends.xy * radius, way = ends.zw * radius - from, at = vec2(local.x, abs(local.y)) - from;
  float away = length(at - way * clamp(dot(at, way) / max(dot(way, way), 1e-12), 0.0, 1.0));
  float opacity = clamp((radius / sizes.y - 1.0) / (sizes.z - 1.0), 0.0, 1.0);
  under = mix(under, vec4(mix(color, tint.rgb, tint.a), 1.0), opacity * lineCoverage(away, 2.0 * sizes.x * radius));
}

void main() {
  vec4 beyond = vec4(0.0), body = vec4(color, 1.0);
  ${parts
    .map(({ ends, radius, tint, strength, sticksOut, leastRadius }) => {
      const look = `vec4(${shares(tint)}, ${strength}), vec3(${radius}, ${leastRadius}, ${fade})`;
      return `paint(${sticksOut ? "beyond" : "body"}, vec4(${ends}), ${look});`;
    })
    .join("\n")}
  pixel = mix(beyond, body, clamp(radius + 0.5 - length(local), 0.0, 1.0));
}`;

export class Walkers {
  #gl;
  /** @type {Map<string, Program>} By their source, which differs between the themes. */
  #programs = new Map();
  /** @type {{ figure: Figure, program: Program } | undefined} */
  #latest;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.#gl = gl;
  }

  /**
   * @param {History} history
   * @param {State} state
   * @param {View} view
   */
  draw(history, { figure, groups }, view) {
    const [present] = history.snapshots;
    const program = this.#programFor(figure);
    for (const group of groups.keys()) {
      const copies = view.period[0] && present.counts[group] < MOST_LAPPED ? 4 : 1;
      for (let copy = 0; copy < copies; copy++) {
        program.use({ group, reach: figure.reach, lap: [copy & 1, copy >> 1] });
        history.draw(present, group, "quads");
      }
    }
  }

  /** @param {Figure} figure */
  #programFor(figure) {
    if (this.#latest?.figure === figure) return this.#latest.program;
    const source = fragment(figure);
    const program = this.#programs.get(source) ?? new Program(this.#gl, VERTEX, source);
    this.#programs.set(source, program);
    this.#latest = { figure, program };
    return program;
  }
}
