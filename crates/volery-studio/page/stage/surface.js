/** The stage's two canvases: as many pixels as the screen has, and a WebGL context that may come and go. */

import { Renderer } from "./gl/renderer.js";

/** @import { Hello } from "../host/protocol.js" */
/** @import { Screen } from "./view.js" */

const NO_WEBGL =
  "The world cannot be drawn, because this browser has no WebGL 2. " +
  "Turn on graphics acceleration in its settings, or try another browser.";
const LOST = "The graphics card was interrupted. The picture will be back in a moment.";
/** The most device pixels along a side. Every desktop GPU draws this many. */
const LONGEST_SIDE = 8192;

export class Surface {
  world = document.createElement("canvas");
  overlay = document.createElement("canvas");
  /** @type {Screen} A new object whenever the canvases must be drawn afresh. */
  screen = { width: 1, height: 1, ratio: 1 };
  /** @type {string | null} Why nothing can be drawn, if that is for good. */
  failure = null;
  #notice = document.createElement("p");
  /** @type {WebGL2RenderingContext | null} */
  #gl;
  /** @type {Renderer | null} */
  #renderer = null;

  /**
   * @param {HTMLElement} element
   * @param {() => void} redraw Called when the canvases have been wiped, before that can show.
   */
  constructor(element, redraw) {
    this.world.className = "stage-world";
    this.overlay.className = "stage-overlay";
    this.overlay.ariaHidden = "true";
    this.#notice.className = "stage-notice";
    this.#notice.role = "status";
    element.prepend(this.world, this.overlay, this.#notice);

    // The shaders smooth their own edges. The buffer is kept so that it can be copied at any time.
    const options = { alpha: false, antialias: false, preserveDrawingBuffer: true };
    this.#gl = /** @type {WebGL2RenderingContext | null} */ (this.world.getContext("webgl2", options));
    if (!this.#gl) this.fail(NO_WEBGL);

    this.world.addEventListener("webglcontextlost", (event) => {
      // This asks the browser to restore it.
      event.preventDefault();
      this.#renderer = null;
      this.#notice.textContent = LOST;
    });
    const restore = () => {
      this.#notice.textContent = this.failure;
      this.screen = { ...this.screen };
    };
    this.world.addEventListener("webglcontextrestored", restore);
    this.overlay.addEventListener("contextrestored", restore);

    const observer = new ResizeObserver(([entry]) => {
      if (this.#resize(entry)) redraw();
    });
    try {
      observer.observe(this.world, { box: "device-pixel-content-box" });
    } catch {
      // Safari counts only CSS pixels.
      observer.observe(this.world);
    }
    const watchDensity = () => {
      const changed = () => {
        if (this.#resize({ contentRect: this.world.getBoundingClientRect() })) redraw();
        watchDensity();
      };
      matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", changed, { once: true });
    };
    watchDensity();
  }

  /**
   * What draws the world, unless there is no context just now.
   *
   * @param {Hello} hello
   */
  renderer(hello) {
    if (!this.#gl || this.#gl.isContextLost() || this.failure) return null;
    return (this.#renderer ??= new Renderer(this.#gl, hello));
  }

  /**
   * Gives up drawing, and shows why.
   *
   * @param {string} message
   */
  fail(message) {
    this.#notice.textContent = this.failure = message;
  }

  /** @param {{ contentRect: DOMRectReadOnly, devicePixelContentBoxSize?: readonly ResizeObserverSize[] }} size */
  #resize({ contentRect, devicePixelContentBoxSize }) {
    if (contentRect.width < 1 || contentRect.height < 1) return false;
    const ratio = Math.min(devicePixelRatio, LONGEST_SIDE / Math.max(contentRect.width, contentRect.height));
    const exact = devicePixelContentBoxSize?.[0];
    // The exact count depends on where the box lies among the pixels. An emulated screen misreports it.
    /** @type {(side: number, counted?: number) => number} */
    const pixels = (side, counted = 0) =>
      Math.abs(counted - side * ratio) < 2 ? counted : Math.round(side * ratio);
    const [width, height] = [
      pixels(contentRect.width, exact?.inlineSize),
      pixels(contentRect.height, exact?.blockSize),
    ];
    for (const canvas of [this.world, this.overlay]) Object.assign(canvas, { width, height });
    this.screen = { width: width / ratio, height: height / ratio, ratio };
    return true;
  }
}
