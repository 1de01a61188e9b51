/** Live plots of a flock's or a crowd's measures over the timeline. */

import { byId, onClick, setText, throttled } from "./dom.js";
import { download, fileName } from "./download.js";
import { measured, whole } from "./format.js";
import { Series } from "./series.js";

/** @import { Host } from "../host/protocol.js" */

/** The measures of a sample, after its step. */
const MEASURES = { flock: ["polarization", "mean_speed"], crowd: ["arrived", "mean_speed", "lane_order"] };

/** The most points of one curve. */
const POINTS = 400;

/** The fewest steps that a plot spans, so that a run's first moments are not stretched across it. */
const LEAST_SPAN = 300;

/**
 * The first round number above `value`.
 *
 * @param {number} value
 */
function roundAbove(value) {
  if (!(value > 0)) return 1;
  const power = 10 ** Math.floor(Math.log10(value));
  return Number(((Math.floor(value / power + 0.001) + 1) * power).toPrecision(2));
}

/**
 * Draws into a plot whose view box is the unit square.
 *
 * @param {string} name
 * @param {{ points: number[][], top: number, span: number, step: number, value: number }} plot
 */
function draw(name, { points, top, span, step, value }) {
  const x = (/** @type {number} */ at) => (at / span).toFixed(4);
  const line = points.map(([at, level]) => `${x(at)} ${(1 - level / top).toFixed(4)}`).join("L");
  const area = line && `M${line}V1H${x(points[0][0])}Z`;
  byId(`${name}-line`, SVGPathElement).setAttribute("d", line && `M${line}`);
  byId(`${name}-area`, SVGPathElement).setAttribute("d", area);
  byId(`${name}-now`, SVGPathElement).setAttribute("d", `M${x(step)} ${1 - value / top}h0`);
  setText(byId(`${name}-top`), String(top));
  setText(byId(name), name === "arrived" ? whole(value) : measured(value));
}

/** @param {Host} host */
export function setUpPlots(host) {
  let series = new Series();
  let run = NaN;
  const measures = () => MEASURES[host.state?.floor ? "crowd" : "flock"];

  const paint = throttled(150, () => {
    if (!host.frame) return;
    const { step, end, present, entered, finished } = host.frame;
    const samples = series.spread(POINTS).filter(([at]) => at <= end);
    const span = finished ? Math.max(end, 1) : Math.max(end, LEAST_SPAN);
    // For a moment, a new run's state goes with the old run's frame.
    if (present.length !== measures().length + 1) return;
    measures().forEach((measure, index) => {
      const [points, value] = [samples.map((sample) => [sample[0], sample[index + 1]]), present[index + 1]];
      const highest = Math.max(value, ...points.map(([, level]) => level));
      const top = { mean_speed: roundAbove(highest), arrived: Math.max(entered, highest, 1) }[measure] ?? 1;
      draw(measure.replace("_", "-"), { points, top, span, step, value });
    });
  });

  host.on("state", (state) => {
    if (state.run !== run) series = new Series();
    run = state.run;
  });
  host.on("frame", ({ samples }) => {
    for (const sample of samples) series.add(sample);
    paint();
  });
  onClick("csv", () =>
    download(new Blob([series.csv(measures())], { type: "text/csv" }), fileName(host, "csv")),
  );
}
