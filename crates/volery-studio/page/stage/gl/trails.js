/**
 * Fading trails, drawn anew each time from earlier frames. They lie in the world, not on the screen, so they
 * hold still as the camera moves and leave nothing behind.
 *
 * Agents change places from frame to frame, so their positions cannot be joined up. Each snapshot instead
 * draws a stroke along every agent's heading, halfway to the snapshots before and after. No stroke can cross
 * the world at a seam. Strokes are long enough for the fastest agent, and where those of slower ones overlap
 * the stronger colour wins, so that no joint shows.
 */

import { clamp } from "../vector.js";
import { Program, isDark } from "./common.js";
import { AGENT, LEAP } from "./history.js";

/** @import { Frame, State } from "../../host/protocol.js" */
/** @import { View } from "../view.js" */
/** @import { History } from "./history.js" */

/** A trail with fewer device pixels than this would hide under its agent. */
const SHORTEST = 3;
/** Strokes of more steps than this would stick out of a bend, so their ends are faded like a brush's. */
const CRISP = 3;

const VERTEX = /* glsl */ `${AGENT}
uniform float size;
// At the older and the newer end of the stroke: how far it is ahead of the agent, and what is left of it.
uniform vec2 ahead, life;
out float across, remaining, tip;
flat out float width;
flat out vec4 color;

void main() {
  vec3 offset = shown(position), heading = agentHeading();
  vec3 older = project(offset + heading * ahead.x), newer = project(offset + heading * ahead.y);
  vec2 corner = squareCorner(gl_VertexID), along = direction(newer.xy - older.xy);
  vec3 end = corner.x < 0.0 ? older : newer;
  float depth = max(depthOf(offset), NEAR);

  width = min((view.nearness == 0.0 ? 0.19 : 0.12) * size / depth, 4.0 * view.ratio);
  across = corner.y * (0.5 * max(width, 1.0) + 0.5);
  remaining = corner.x < 0.0 ? life.x : life.y;
  tip = corner.x;
  color = vec4(agentColor(), clarity(depth) * smoothstep(0.12, 0.35, depth));
  vec2 pixel = end.xy + 0.5 * corner.x * along + across * vec2(-along.y, along.x);
  gl_Position = place(pixel, min(older.z, newer.z) < NEAR ? 0.0 : end.z);
}`;

const FRAGMENT = /* glsl */ `
// How far the stroke fades out at its older and its newer end.
uniform vec2 soft;
in float across, remaining, tip;
flat in float width;
flat in vec4 color;
out vec4 pixel;

void main() {
  float left = clamp(remaining, 0.0, 1.0);
  float strength = 0.55 * pow(left, 1.25) * lineCoverage(across, width * (0.4 + 0.6 * left));
  strength *= 1.0 - (tip < 0.0 ? soft.x : soft.y) * smoothstep(0.3, 1.0, abs(tip));
  pixel = vec4(mix(view.background, color.rgb, strength * color.a), 1.0);
}`;

export class Trails {
  #gl;
  #program;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.#gl = gl;
    this.#program = new Program(gl, VERTEX, FRAGMENT);
  }

  /**
   * @param {History} history
   * @param {{ state: State, frame: Frame }} present
   * @param {View} view
   */
  draw(history, { state, frame }, view) {
    const gl = this.#gl;
    const { trails, scene } = state;
    const ages = history.snapshots.map((snapshot) => frame.moment - snapshot.moment);
    // Where the history ends, as after a seek, the trail goes straight on for a little. A walker's does
    // not, since it may have been standing.
    const longest = Math.min(trails, frame.moment, (ages.at(-1) ?? 0) + (state.floor ? 0.5 : LEAP));
    const { ratio } = view.screen;

    gl.blendEquation(isDark(state.colors) ? gl.MAX : gl.MIN);
    state.groups.forEach((kind, group) => {
      const fastest = kind.topSpeed * scene.dt;
      const usual = kind.predator ? fastest : Math.min(frame.meanSpeed * scene.dt, fastest);
      if (longest * fastest * view.scale * ratio < SHORTEST) return;
      this.#program.use({ group, size: view.agentLength(kind) * ratio });
      ages.forEach((age, index) => {
        const newer = index > 0 ? (age + ages[index - 1]) / 2 : 0;
        const older = Math.min((age + (ages[index + 1] ?? Infinity)) / 2, longest);
        if (newer >= older) return;
        // The last stroke has no other to meet, and sets the trail's length.
        const last = older === longest;
        const ahead = [(age - older) * (last ? usual : fastest), (age - newer) * fastest];
        const soft = [last ? 0 : older - age, age - newer].map((steps) =>
          clamp((2 * steps) / CRISP - 1, 0, 1),
        );
        this.#program.use({ ahead, soft, life: [1 - older / longest, 1 - newer / longest] });
        history.draw(history.snapshots[index], group, "quads");
      });
    });
    gl.blendEquation(gl.FUNC_ADD);
  }
}
