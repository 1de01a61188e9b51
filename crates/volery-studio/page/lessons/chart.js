/** An experiment's results, as a chart and as a table. */

import { html, svg } from "../ui/dom.js";

/** @import { Curve } from "../host/protocol.js" */
/** @import { Axis, Experiment } from "./texts.js" */

const [WIDTH, HEIGHT] = [312, 200];
const FRAME = { left: 34, right: WIDTH - 14, top: 22, bottom: HEIGHT - 32 };
/** A curve with more points than this has no marks. */
const MOST_MARKS = 15;

/**
 * Where values go on an axis that is drawn from `start` to `end`. Its first and last ticks are its ends.
 *
 * @param {Axis} axis
 * @param {number} start
 * @param {number} end
 */
function scale({ ticks, log }, start, end) {
  const bend = log ? Math.log : Number;
  const [low, high] = [ticks[0], ticks[ticks.length - 1]];
  return (/** @type {number} */ value) => {
    const share = (bend(Math.min(Math.max(value, low), high)) - bend(low)) / (bend(high) - bend(low));
    return Number((start + share * (end - start)).toFixed(1));
  };
}

/** @type {(words: string | number, x: number, y: number, anchor: string) => SVGElement} */
const text = (words, x, y, anchor) => svg("text", { x, y, "text-anchor": anchor }, String(words));

/**
 * @param {Experiment} experiment
 * @param {Curve[]} curves
 */
export function chart(experiment, curves) {
  const { left, right, top, bottom } = FRAME;
  const [x, y] = [scale(experiment.x, left, right), scale(experiment.y, bottom, top)];
  const axes = [
    ...experiment.y.ticks.flatMap((tick) => [
      svg("path", { class: "rule", d: `M${left} ${y(tick)}H${right}` }),
      text(tick, left - 6, y(tick) + 3.5, "end"),
    ]),
    ...experiment.x.ticks.map((tick) => text(tick, x(tick), bottom + 15, "middle")),
    text(experiment.y.label, 0, 10, "start"),
    text(experiment.x.label, right, HEIGHT - 3, "end"),
  ];
  const names = Object.keys(experiment.curves);
  const lines = curves.map((curve) => {
    const points = curve.points.map(experiment.plotted);
    const line = points.map(([at, level], index) => `${index ? "L" : "M"}${x(at)} ${y(level)}`);
    const bars = points.map(([at, level, error = 0]) => `M${x(at)} ${y(level - error)}V${y(level + error)}`);
    const marked = points.length > MOST_MARKS ? [] : points;
    return svg(
      "g",
      { class: `curve-${names.indexOf(curve.name)}`, "data-curve": curve.name },
      svg("path", { d: line.join("") + bars.join("") }),
      ...marked.map(([at, level]) => svg("circle", { cx: x(at), cy: y(level), r: 2.4 })),
    );
  });
  const expected = (experiment.expected ?? []).map(([at, level]) =>
    svg("circle", { class: "expected", cx: x(at), cy: y(level), r: 5.5 }),
  );
  const keys = names.map((name, at) => html("span", { class: `curve-${at}` }, experiment.curves[name]));
  if (expected.length > 0) keys.push(html("span", { class: "expected" }, "Independent programs"));
  const about = { role: "img", "aria-label": `${experiment.y.label} against ${experiment.x.label}` };
  const picture = svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, ...about }, ...axes, ...expected, ...lines);
  return html("figure", { class: "chart" }, picture, html("figcaption", {}, ...keys));
}

/**
 * @param {Experiment} experiment
 * @param {Curve[]} curves
 */
export function table(experiment, curves) {
  const rows = curves.flatMap(({ name, points }) =>
    points.map((point) => {
      const cells = point
        .slice(0, experiment.columns.length)
        .map((value) => String(Number(value.toPrecision(3))));
      const heading = html("th", { scope: "row" }, experiment.curves[name]);
      return html("tr", {}, heading, ...cells.map((cell) => html("td", {}, cell)));
    }),
  );
  const headings = experiment.columns.map((column) => html("th", { scope: "col" }, column));
  return html(
    "table",
    {},
    html("thead", {}, html("tr", {}, html("td"), ...headings)),
    html("tbody", {}, ...rows),
  );
}
