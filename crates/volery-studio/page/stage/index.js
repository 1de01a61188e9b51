/** The stage: the live picture of the world, its camera, and the tools that act on it. */

import { Camera } from "./camera.js";
import { picture, record } from "./capture.js";
import { KEYS_LABEL, listenToKeys } from "./keys.js";
import { Meter } from "./meter.js";
import { Overlay } from "./overlay/overlay.js";
import { listenToPointers } from "./pointer.js";
import { Surface } from "./surface.js";
import { Tools } from "./tools.js";
import { listenToWheel } from "./wheel.js";

/** @import { Host } from "../host/protocol.js" */
/** @typedef {import("./tools.js").Tool} Tool */

/**
 * @typedef {object} Stage
 * @property {(tool: Tool) => void} setTool
 * @property {(index: number) => void} setGroup The group that new walkers join, and that goals are for.
 * @property {(handles: import("./tools.js").Handles) => void} setHandles What the Select tool does.
 * @property {(shown: boolean) => void} showGrid Shows the borders of the neighbour index's strips.
 * @property {(factor: number) => void} zoom
 * @property {() => void} resetView It also lets go of a followed agent.
 * @property {(point: number[]) => [x: number, y: number] | null} locate Where a point of the world shows, in
 *   CSS pixels from the stage's top left corner.
 * @property {() => Promise<Blob>} picture A PNG.
 * @property {() => { stop(): Promise<Blob> }} record An MP4 or a WebM, as the blob's type says.
 * @property {() => { framesPerSecond: number, scriptMs: number }} stats Frames count only if they are drawn.
 * @property {(listener: (error: Error) => void) => void} onError For when the world cannot be drawn at all.
 */

/**
 * Says whether any of the values differs from those of the call before.
 *
 * @returns {(...values: unknown[]) => boolean}
 */
function watch() {
  /** @type {unknown[]} */
  let last = [];
  return (...values) => {
    const changed = values.some((value, index) => value !== last[index]);
    last = values;
    return changed;
  };
}

/**
 * Fills `element` with the world that `host` plays.
 *
 * @param {HTMLElement} element
 * @param {Host} host
 * @returns {Stage}
 */
export function createStage(element, host) {
  const surface = new Surface(element, () => draw(0));
  const canvas = surface.world;
  const layers = [canvas, surface.overlay];
  const overlay = new Overlay(surface.overlay);
  const tools = new Tools(host, (echo) => overlay.echo(echo));
  const controlled = { tools, camera: /** @type {Camera | null} */ (null), aiming: false };
  const calm = matchMedia("(prefers-reduced-motion: reduce)");
  const meter = new Meter();
  const changed = { run: watch(), world: watch(), overlay: watch() };
  /** @type {((error: Error) => void)[]} */
  const errorListeners = [];
  let grid = false;
  /** The run of the latest frame. A new run's state comes first, and does not go with the old run's frame. */
  let frameRun = host.frame ? host.state?.run : undefined;
  host.on("frame", () => (frameRun = host.state?.run));

  /**
   * Draws whichever layers have changed, and says whether the world was one of them.
   *
   * @param {number} seconds Since the last time.
   */
  function draw(seconds) {
    const { hello, state, frame } = host;
    if (!hello || !state || !frame || state.run !== frameRun) return false;
    const { screen } = surface;
    const present = { state, frame, screen };
    if (changed.run(state.run) || !controlled.camera) controlled.camera = new Camera(state, screen);
    controlled.camera.advance(present, calm.matches ? Infinity : seconds);
    const { view } = controlled.camera;
    tools.sight = { state, frame, view };
    tools.advance();

    const { marked, handles } = tools;
    const { sketch } = tools.crowd;
    canvas.classList.toggle("over-obstacle", marked !== null);
    const { aiming } = controlled;
    if (
      changed.overlay(
        state,
        frame.inspection,
        view,
        screen,
        marked,
        sketch,
        aiming,
        handles,
        handles && frame.focus,
      ) ||
      overlay.animating
    ) {
      overlay.draw(present, view, { marked, sketch, aiming, handles, calm: calm.matches });
    }
    if (!changed.world(state, frame, view, screen, marked, grid)) return false;
    try {
      const renderer = surface.renderer(hello);
      renderer?.draw(present, view, { grid, marked });
      return renderer !== null;
    } catch (thrown) {
      const error = thrown instanceof Error ? thrown : new Error(String(thrown));
      surface.fail(error.message);
      for (const listener of errorListeners) listener(error);
      return false;
    }
  }

  let last = performance.now();
  requestAnimationFrame(function animate(now) {
    requestAnimationFrame(animate);
    meter.time(() => {
      host.wantFrame();
      return draw(Math.max(now - last, 0) / 1000);
    });
    last = now;
  });

  /** @type {Stage} */
  const stage = {
    setTool(tool) {
      canvas.dataset.tool = tools.tool = tool;
      tools.crowd.sketch = null;
    },
    setGroup(index) {
      tools.crowd.group = index;
    },
    setHandles(handles) {
      tools.lent = handles;
    },
    showGrid(shown) {
      grid = shown;
    },
    zoom(factor) {
      controlled.camera?.zoom(factor);
    },
    resetView() {
      tools.letGo();
      controlled.camera?.reset();
    },
    locate([x, y, z = 0]) {
      const view = controlled.camera?.view;
      return view?.project(view.shown([x, y, z]))?.at ?? null;
    },
    async picture() {
      if (surface.failure) throw new Error(surface.failure);
      draw(0);
      return picture(layers);
    },
    record() {
      if (surface.failure) throw new Error(surface.failure);
      return record(layers);
    },
    stats: () => meter.stats,
    onError(listener) {
      errorListeners.push(listener);
      if (surface.failure) listener(new Error(surface.failure));
    },
  };

  Object.assign(canvas, { tabIndex: 0, role: "application", ariaLabel: KEYS_LABEL });
  stage.setTool(tools.tool);
  listenToPointers(canvas, controlled);
  listenToWheel(canvas, controlled);
  listenToKeys(canvas, controlled, stage.resetView);
  return stage;
}
