/** Live plots of a flock's or a crowd's measures over the timeline. */

import { Binding } from "./binding.js";
import { arrange, byId, html, onClick, setText, svg, throttled } from "./dom.js";
import { download, fileName } from "./download.js";
import { measured, title, whole } from "./format.js";
import { Series } from "./series.js";

/** @import { Host } from "../host/protocol.js" */

/** The measures of a sample, after its step. A recording does not tell whether those who left had arrived. */
const MEASURES = {
  flock: ["polarization", "mean_speed"],
  crowd: ["arrived", "mean_speed", "lane_order"],
  tracks: ["left", "mean_speed", "lane_order"],
};

/** What can take the place of a flock's mean speed. */
const CHOICES = {
  "": "Mean speed",
  milling: "Milling",
  nearest_distance: "Nearest distance",
  flocks: "Sub-flocks",
  largest_flock: "Largest share",
  correlation_length: "Correlation length",
};

/** Those that are counts, and those that are at most 1. */
const COUNTS = ["arrived", "left", "flocks"];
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
 * A plot, whose view box is the unit square.
 *
 * @param {string} name A measure.
 */
function makePlot(name) {
  const [area, curve, now] = ["area", "curve", "now"].map((kind) => svg("path", { class: kind }));
  const picture = svg(
    "svg",
    { viewBox: "0 0 1 1", preserveAspectRatio: "none", role: "img" },
    area,
    curve,
    now,
  );
  const [heading, reading, ceiling] = [
    html("div", {}, title(name)),
    html("span", { id: name.replace("_", "-") }),
    html("span"),
  ];
  const axis = html("p", { class: "axis", "aria-hidden": "true" }, ceiling, html("span", {}, "0"));
  const element = html("figure", { class: "plot" }, html("figcaption", {}, heading, reading), picture, axis);

  /**
   * @param {string} measure
   * @param {{ points: number[][], present: number[], top: number, span: number[] }} shown Steps and values.
   */
  function draw(measure, { points, present, top, span: [first, last] }) {
    const x = (/** @type {number} */ at) => ((at - first) / (last - first)).toFixed(4);
    const spot = (/** @type {number[]} */ [at, level]) => `${x(at)} ${(1 - level / top).toFixed(4)}`;
    const [line, value] = [points.map(spot).join("L"), present[1]];
    curve.setAttribute("d", line && `M${line}`);
    area.setAttribute("d", line && `M${line}V1H${x(points[0][0])}Z`);
    now.setAttribute("d", Number.isNaN(value) ? "" : `M${spot(present)}h0`);
    picture.ariaLabel = `${title(measure)} over the run`;
    setText(ceiling, String(top));
    setText(reading, Number.isNaN(value) ? "–" : COUNTS.includes(measure) ? whole(value) : measured(value));
  }
  return { element, heading, draw };
}

/** @param {Host} host */
export function setUpPlots(host) {
  let series = new Series();
  let [run, frameRun] = [NaN, NaN];
  const plots = Object.fromEntries(
    Object.values(MEASURES)
      .flat()
      .map((name) => [name, makePlot(name)]),
  );
  const isCrowd = () => Boolean(host.state?.floor);
  const measures = () => MEASURES[!isCrowd() ? "flock" : host.state?.recording ? "tracks" : "crowd"];

  /** A flock's samples may end in this measure, which is then drawn in place of its speed. */
  const chosen = () => (isCrowd() ? null : host.state?.measure);
  const columns = () => measures().concat(chosen() ?? []);

  const paint = throttled(150, () => {
    // For a moment, a new run's state goes with the old run's frame.
    if (!host.frame || frameRun !== run) return;
    const { step, first, end, present, entered, finished } = host.frame;
    const span = [first, Math.max(end, first + (finished || host.state?.recording ? 1 : LEAST_SPAN))];
    for (const plot of measures()) {
      const measure = (plot === "mean_speed" && chosen()) || plot;
      const column = columns().lastIndexOf(measure) + 1;
      const samples = series.spread(POINTS, column).filter(([at]) => at <= end);
      const [points, value] = [samples.map((sample) => [sample[0], sample[column]]), present[column] ?? NaN];
      const highest = Math.max(value || 0, ...points.map(([, level]) => level));
      const top =
        isCrowd() && column === 1
          ? Math.max(entered, highest, 1)
          : SHARES.includes(measure)
            ? 1
            : roundAbove(highest);
      plots[plot].draw(measure, { points, present: [step, value], top, span });
    }
  });

  const options = Object.entries(CHOICES).map(([value, label]) => new Option(label, value));
  const picker = html("select", { "aria-label": "Measure to plot" }, ...options);
  const speed = plots.mean_speed.heading;
  speed.before(picker);
  const status = byId("status");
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
    [picker.hidden, speed.hidden] = [isCrowd(), !isCrowd()];
    byId("measures").classList.toggle("three", isCrowd());
    arrange(byId("measures"), [...measures().map((name) => plots[name].element), status]);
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
