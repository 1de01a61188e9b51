/** Live plots of a flock's or a crowd's measures over the timeline. */

import { Binding } from "./binding.js";
import { byId, onClick, setText, throttled } from "./dom.js";
import { download, fileName } from "./download.js";
import { measured, title, whole } from "./format.js";
import { Series } from "./series.js";

/** @import { Host } from "../host/protocol.js" */

/** The measures of a sample, after its step. */
const MEASURES = { flock: ["polarization", "mean_speed"], crowd: ["arrived", "mean_speed", "lane_order"] };

/** Those that are counts, and those that are at most 1. */
const COUNTS = ["arrived", "flocks"];
const SHARES = ["polarization", "lane_order", "milling", "largest_flock"];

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
 * @param {{ points: number[][], top: number, span: number, step: number, value: number, words: string }} plot
 */
function draw(name, { points, top, span, step, value, words }) {
  const x = (/** @type {number} */ at) => (at / span).toFixed(4);
  const line = points.map(([at, level]) => `${x(at)} ${(1 - level / top).toFixed(4)}`).join("L");
  const area = line && `M${line}V1H${x(points[0][0])}Z`;
  byId(`${name}-line`, SVGPathElement).setAttribute("d", line && `M${line}`);
  byId(`${name}-area`, SVGPathElement).setAttribute("d", area);
  byId(`${name}-now`, SVGPathElement).setAttribute(
    "d",
    Number.isNaN(value) ? "" : `M${x(step)} ${1 - value / top}h0`,
  );
  setText(byId(`${name}-top`), String(top));
  setText(byId(name), words);
}

/** @param {Host} host */
export function setUpPlots(host) {
  let series = new Series();
  let [run, frameRun] = [NaN, NaN];
  /** A recording has a flock's measures, even if it shows walkers. */
  const isCrowd = () => host.state?.floor && !host.state.recording;
  const measures = () => MEASURES[isCrowd() ? "crowd" : "flock"];

  /** A flock's samples may end in this measure, which is then drawn in place of its speed. */
  const chosen = () => (isCrowd() ? null : host.state?.measure);
  const columns = () => measures().concat(chosen() ?? []);

  const paint = throttled(150, () => {
    // For a moment, a new run's state goes with the old run's frame.
    if (!host.frame || frameRun !== run) return;
    const { step, end, present, entered, finished } = host.frame;
    const span = finished || host.state?.recording ? Math.max(end, 1) : Math.max(end, LEAST_SPAN);
    for (const plot of measures()) {
      const measure = (plot === "mean_speed" && chosen()) || plot;
      const column = columns().lastIndexOf(measure) + 1;
      const samples = series.spread(POINTS, column).filter(([at]) => at <= end);
      const [points, value] = [samples.map((sample) => [sample[0], sample[column]]), present[column] ?? NaN];
      const highest = Math.max(value || 0, ...points.map(([, level]) => level));
      const top =
        measure === "arrived"
          ? Math.max(entered, highest, 1)
          : SHARES.includes(measure)
            ? 1
            : roundAbove(highest);
      const words = Number.isNaN(value) ? "–" : COUNTS.includes(measure) ? whole(value) : measured(value);
      draw(plot.replace("_", "-"), { points, top, span, step, value, words });
    }
  });

  const picker = byId("measure", HTMLSelectElement);
  /** @type {Binding<string>} */
  const choice = new Binding(host, {
    read: () => host.state?.measure ?? "",
    show: (value) => (picker.value = value),
    command: (value) => ({ type: "plot", measure: value || null }),
  });
  picker.addEventListener("change", () => choice.set(picker.value));

  host.on("state", (state) => {
    if (state.run !== run) series = new Series();
    run = state.run;
    choice.refresh();
    byId("second-plot", SVGSVGElement).ariaLabel = `${title(chosen() ?? "mean_speed")} over the run`;
  });
  host.on("frame", ({ samples }) => {
    frameRun = run;
    for (const sample of samples) series.add(sample);
    paint();
  });
  onClick("csv", () =>
    download(new Blob([series.csv(columns())], { type: "text/csv" }), fileName(host, "csv")),
  );
}
