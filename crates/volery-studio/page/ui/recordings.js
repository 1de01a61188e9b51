/** Opens a recording from a file, and again when the user gives it a frame rate or a unit. */

import { byId } from "./dom.js";
import { loadRecording } from "./loading.js";

/** @import { Host } from "../host/protocol.js" */

/**
 * Returns the function that opens one.
 *
 * @param {Host} host
 */
export function setUpRecordings(host) {
  const form = byId("reading", HTMLFormElement);
  const [fps, unit] = [byId("fps", HTMLInputElement), byId("unit", HTMLSelectElement)];
  /** @type {File | undefined} The one on show, unless that is the server's own. */
  let shown;

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("change", () => {
    const reading = { fps: fps.value ? fps.valueAsNumber : undefined, unit: unit.value || undefined };
    if (shown) void loadRecording(host, shown, reading);
  });
  host.on("state", ({ recording }) => {
    if (!recording) [shown, form.hidden] = [undefined, true];
  });
  return async (/** @type {File} */ file) => {
    if (!(await loadRecording(host, file))) return;
    [shown, form.hidden] = [file, false];
    form.reset();
  };
}
