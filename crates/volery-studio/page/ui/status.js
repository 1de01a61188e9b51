/** How fast the run goes, and which state it is in. */

import { byId, setText, throttled } from "./dom.js";
import { whole } from "./format.js";

/** @import { Host } from "../host/protocol.js" */
/** @import { Stage } from "../stage/index.js" */

/**
 * @param {Host} host
 * @param {Stage} stage
 */
export function setUpStatus(host, stage) {
  const paintRates = throttled(500, () => {
    const [steps, frames] = [host.frame?.stepsPerSecond ?? 0, stage.stats().framesPerSecond].map(whole);
    const rates = host.state?.recording ? `${steps} frames/s` : `${steps} steps/s · ${frames} frames/s`;
    setText(byId("rates"), host.state?.playing ? rates : "paused");
  });
  host.on("state", paintRates);
  host.on("frame", ({ hash, counts, time }) => {
    // A recording's unit of time is its own.
    setText(byId("seconds"), host.state?.recording ? `time ${time.toFixed(2)}` : `${time.toFixed(1)} s`);
    setText(byId("hash"), hash ?? "");
    const agents = counts.reduce((sum, count) => sum + count, 0);
    setText(byId("agent-count"), whole(agents));
    setText(byId("agent-noun"), agents === 1 ? "agent" : "agents");
    paintRates();
  });
  host.on("hello", ({ version }) => {
    const place = host.connection.kind === "native" ? "natively" : "in this browser, as WebAssembly";
    setText(byId("version"), `Volery ${version}, running ${place}.`);
  });
}
