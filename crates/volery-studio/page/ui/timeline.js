/** The timeline: a slider over the run's steps, with a mark at each edit. */

import { Binding } from "./binding.js";
import { byId, onHold, setText, throttled } from "./dom.js";
import { fillTrack } from "./fields.js";
import { whole } from "./format.js";

/** @import { Host } from "../host/protocol.js" */

/** @param {Host} host */
export function setUpTimeline(host) {
  const range = byId("timeline", HTMLInputElement);
  const marks = byId("marks", SVGPathElement);
  let dragging = false;
  let resume = false;
  /** The step that the last frame was bound for; unknown from a seek until the frame after its answer. */
  let target = /** @type {number | undefined} */ (undefined);

  /** @type {Binding<number>} */
  const place = new Binding(host, {
    read: () => (dragging ? undefined : target),
    show: (step) => {
      range.valueAsNumber = step;
      range.ariaValueText = `step ${whole(step)} of ${whole(Number(range.max))}`;
      fillTrack(range);
    },
    command: (step) => {
      target = undefined;
      return { type: "seek", step };
    },
  });

  const paint = throttled(100, () => {
    if (!host.frame) return;
    const { first, end, edits, seeking } = host.frame;
    byId("transport").toggleAttribute("data-seeking", seeking);
    // The scale holds still under the user's hand.
    if (dragging || !place.settled) return;
    Object.assign(range, { min: first, max: end });
    const share = (/** @type {number} */ step) => (step - first) / Math.max(end - first, 1);
    marks.setAttribute("d", edits.map((edit) => `M${share(edit).toFixed(4)} 0v1`).join(""));
    place.refresh();
  });
  host.on("frame", (frame) => {
    // Never late, or it would stand beside the hash of another step.
    setText(byId("step-count"), whole(frame.number ?? frame.step));
    if (place.settled) target = frame.target;
    paint();
  });

  // A flock that flew on during the drag would not stay under the thumb.
  onHold(range, (held) => {
    dragging = held;
    if (held) resume = host.state?.playing ?? false;
    if (resume) host.send({ type: held ? "pause" : "play" });
    paint();
  });
  range.addEventListener("input", () => place.pass(range.valueAsNumber));
  range.addEventListener("change", () => place.set(range.valueAsNumber));
}
