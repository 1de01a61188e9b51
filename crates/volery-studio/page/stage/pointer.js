/** Mouse, pen and touch: clicks, drags and pinches. A finger that is only scrolling past is left to it. */

import { apart } from "./vector.js";

/** @import { Camera } from "./camera.js" */
/** @import { Tools } from "./tools.js" */
/** @import { Pixel } from "./vector.js" */

/**
 * @typedef {object} Controlled
 * @property {Tools} tools
 * @property {Camera | null} camera It is replaced with each run.
 * @property {boolean} aiming Whether the keyboard is working the stage, and needs to see where it points.
 */

/** How many pixels a click may slip. */
const SLOP = { mouse: 4, touch: 9 };
/** A finger that rests for so many milliseconds before it moves is not scrolling. */
const HOLD = 220;

/** @type {(canvas: HTMLElement, event: MouseEvent) => Pixel} */
export function pixelOf(canvas, { clientX, clientY }) {
  const { left, top } = canvas.getBoundingClientRect();
  return [clientX - left, clientY - top];
}

/** @type {(canvas: HTMLElement) => boolean} Whether there is no page round the stage to scroll. */
export const fillsScreen = (canvas) =>
  document.fullscreenElement?.contains(canvas) || document.documentElement.scrollHeight <= innerHeight;

/**
 * @param {HTMLElement} canvas
 * @param {Controlled} stage
 */
export function listenToPointers(canvas, stage) {
  const { tools } = stage;
  /** @type {Map<number, Pixel>} */
  const pressed = new Map();
  /** @type {{ mode: "click" | "tool" | "camera", start: Pixel, time: number, claimed: boolean } | null} */
  let gesture = null;

  /** @param {"tool" | "camera"} mode */
  function become(mode) {
    if (gesture?.mode === "tool") tools.release(false);
    if (gesture) gesture.mode = mode;
    canvas.dataset.dragging = mode;
  }

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button > 1) return;
    const pixel = pixelOf(canvas, event);
    pressed.set(event.pointerId, pixel);
    canvas.setPointerCapture(event.pointerId);
    const claimed = pressed.size > 1 || fillsScreen(canvas) || tools.grips(pixel) || !!stage.camera?.zoomed;
    if (gesture && pressed.size > 1) gesture.claimed = true;
    else gesture = { mode: "click", start: pixel, time: event.timeStamp, claimed };
    if (pressed.size > 1 || event.button === 1) become("camera");
    else if (event.pointerType !== "touch" && tools.lures(pixel) && tools.grab(pixel)) become("tool");
    // A flying object will have moved on by the time that the press turns out to be a drag.
    else if (tools.handles && tools.grab(pixel)) become("tool");
  });

  canvas.addEventListener("pointermove", (event) => {
    const pixel = pixelOf(canvas, event);
    const touch = event.pointerType === "touch";
    tools.hover(touch ? null : pixel);
    const last = pressed.get(event.pointerId);
    if (!gesture || !last) return;

    if (gesture.mode === "click") {
      if (apart(pixel, gesture.start) < (touch ? SLOP.touch : SLOP.mouse)) return;
      const sideways = Math.abs(pixel[0] - gesture.start[0]) > Math.abs(pixel[1] - gesture.start[1]);
      gesture.claimed ||= !touch || sideways || event.timeStamp - gesture.time > HOLD;
      if (!gesture.claimed) return;
      become(tools.grab(gesture.start) ? "tool" : "camera");
    }
    pressed.set(event.pointerId, pixel);
    if (gesture.mode === "tool") return tools.drag(pixel);

    const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
    stage.camera?.drag([(pixel[0] - last[0]) / pressed.size, (pixel[1] - last[1]) / pressed.size]);
    if (other && apart(last, other) > 0) {
      /** @type {Pixel} */
      const between = [(pixel[0] + other[0]) / 2, (pixel[1] + other[1]) / 2];
      stage.camera?.zoom(apart(pixel, other) / apart(last, other), between, false);
    }
  });

  /** @param {PointerEvent} event */
  function lift(event) {
    if (!pressed.delete(event.pointerId) || !gesture || pressed.size > 0) return;
    const still = apart(pixelOf(canvas, event), gesture.start) < SLOP.touch;
    if (gesture.mode === "tool") tools.release(event.type === "pointerup");
    if (gesture.mode === "click" && still && event.type === "pointerup") tools.click(gesture.start, event);
    gesture = null;
    delete canvas.dataset.dragging;
  }
  canvas.addEventListener("pointerup", lift);
  canvas.addEventListener("pointercancel", lift);
  canvas.addEventListener("pointerleave", () => tools.hover(null));

  // The style lets a finger scroll the page up and down. Only this event can take that back once it is down.
  canvas.addEventListener(
    "touchmove",
    (event) => {
      if (gesture?.claimed && event.cancelable) event.preventDefault();
    },
    { passive: false },
  );
}
