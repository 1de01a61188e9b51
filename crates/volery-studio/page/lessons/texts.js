/** What each lesson says, and how its results are drawn. What is run and measured is in `src/lessons/`. */

import { measured, whole } from "../ui/format.js";

/** @import { Curve } from "../host/protocol.js" */
/** @typedef {{ label: string, ticks: number[], log?: boolean }} Axis */

/**
 * @typedef {object} Experiment
 * @property {string} name The player's.
 * @property {string} button
 * @property {Axis} x
 * @property {Axis} y
 * @property {Record<string, string>} curves Their labels, by name.
 * @property {string[]} columns What a point's numbers are.
 * @property {(point: number[]) => number[]} plotted A point's x, its y and perhaps its error.
 * @property {number[][]} [expected] What others have found.
 * @property {(curves: Curve[]) => string} finding What the finished curves say.
 */

/**
 * @typedef {object} Lesson
 * @property {string} name In its address.
 * @property {string} level
 * @property {string} title
 * @property {string} words
 * @property {Experiment[]} experiments
 * @property {string} question
 */

/** @type {(curves: Curve[], name: string) => number[][]} */
const pointsOf = (curves, name) => curves.find((curve) => curve.name === name)?.points ?? [];

/** @type {(curves: Curve[], name: string) => number[]} */
const lastOf = (curves, name) => pointsOf(curves, name).at(-1) ?? [0, 0, 0];

/** @type {Omit<Experiment, "name" | "button">} */
const SPEEDS = {
  x: { label: "Flock size", ticks: [10, 30, 100, 300, 1000], log: true },
  y: { label: "Speed", ticks: [0, 1, 2, 3, 4] },
  curves: { birds: "Mean of the birds", flock: "Whole flock" },
  columns: ["Size", "Speed", "Error"],
  plotted: (point) => point,
  finding(curves) {
    const [few, many, flock] = [
      pointsOf(curves, "birds")[0],
      lastOf(curves, "birds"),
      lastOf(curves, "flock"),
    ];
    return `Among ${few[0]}, a bird’s mean speed is ${measured(few[1])}. Among ${whole(many[0])} it is
      ${measured(many[1])}, and the flock as a whole moves at ${measured(flock[1])}.`;
  },
};

/** @type {Omit<Experiment, "name" | "button">} */
const TIMES = {
  x: { label: "Agents", ticks: [250, 500, 1000, 2000, 4000, 8000], log: true },
  y: { label: "Milliseconds to build and query", ticks: [0.01, 0.1, 1, 10, 100, 1000], log: true },
  curves: { grid: "Grid", brute: "Brute force", "kd-tree": "k-d tree", bvh: "BVH" },
  columns: ["Agents", "Build, s", "Query, s"],
  plotted: ([agents, build, query]) => [agents, 1000 * (build + query)],
  finding(curves) {
    const growths = curves.flatMap(({ name, points }) => {
      const [before, after] = points.slice(-2).map(([, build, query]) => build + query);
      return after ? `${TIMES.curves[name]} × ${measured(after / before, 1)}` : [];
    });
    return `What the last doubling did to the time: ${growths.join(", ")}. Linear is × 2, and quadratic × 4.`;
  },
};

/** @type {Omit<Experiment, "name" | "button" | "x" | "finding">} */
const ORDER = {
  y: { label: "Polarization φ", ticks: [0, 0.25, 0.5, 0.75, 1] },
  curves: { measured: "Measured here" },
  columns: ["Noise", "φ", "Error"],
  plotted: (point) => point,
};

/** @param {Curve[]} curves */
function steepestFall(curves) {
  const points = pointsOf(curves, "measured");
  const falls = points.slice(1).map(([noise, order], at) => [points[at][1] - order, points[at][0], noise]);
  const [fall, from, to] = falls.reduce((most, one) => (one[0] > most[0] ? one : most));
  return `The greatest fall is ${measured(fall)}, from noise ${from} to ${to}.`;
}

/** @type {Lesson[]} */
export const LESSONS = [
  {
    name: "speed",
    level: "School",
    title: "Does a larger flock fly faster?",
    words: `Each boid is pushed by its neighbours, and the push changes its velocity. Speed is only the length of
      that arrow. Average the birds’ speeds, or average their arrows first to get the speed of the whole flock.
      Guess both curves, then measure.`,
    experiments: [
      { name: "speed", button: "Measure", ...SPEEDS },
      { name: "speed-unaligned", button: "Without alignment", ...SPEEDS },
    ],
    question: `Why can the whole flock never be faster than the mean of its birds? Close the lesson, pause and
      inspect a boid: which arrow speeds it up, and which slows it down?`,
  },
  {
    name: "searches",
    level: "Computing",
    title: "Four ways to find neighbours",
    words: `Brute force tries all n² pairs. A grid looks only in nearby cells. A k-d tree halves space again and
      again, and a BVH nests boxes. All four find the same neighbours. Here they are timed on one core of this
      computer, as the world grows with the flock or stays small.`,
    experiments: [
      { name: "searches", button: "Same density", ...TIMES },
      { name: "searches-crowded", button: "Same world", ...TIMES },
    ],
    question: `On these axes a line’s slope is the power of n. Why is a grid linear only while the density stays
      bounded? Then write a k-d tree of your own, starting from the example own_search.rs, and race it.`,
  },
  {
    name: "noise",
    level: "Physics",
    title: "Order against noise",
    words: `Vicsek’s particles take their neighbours’ mean heading, and miss it by a random angle. The polarization φ
      is 1 when all agree and near 0 in disorder. With vectorial noise they misjudge each neighbour instead.`,
    experiments: [
      {
        name: "noise",
        button: "Angular noise",
        ...ORDER,
        x: { label: "Noise η, in radians", ticks: [0, 1, 2, 3, 4, 5, 6] },
        expected: [
          [1, 0.95],
          [2, 0.8],
          [3, 0.57],
          [4, 0.3],
          [5, 0.07],
        ],
        finding: (curves) => `${steepestFall(curves)} In so small a flock, order fades gradually.`,
      },
      {
        name: "noise-vectorial",
        button: "Vectorial noise",
        ...ORDER,
        x: { label: "Noise η", ticks: [0.5, 0.55, 0.6, 0.65, 0.7] },
        expected: [
          [0.55, 0.82],
          [0.65, 0.04],
        ],
        finding: (curves) => `${steepestFall(curves)} Grégoire and Chaté found this jump in 2004.`,
      },
    ],
    question: `If the mean heading were known exactly, angular noise would give φ = sin(η/2) / (η/2). Where does
      that fail, and why? And why does φ stop near 1/√N rather than at 0?`,
  },
  {
    name: "neighbours",
    level: "Research",
    title: "Who counts as a neighbour?",
    words: `A metric bird heeds all within a radius. A starling is topological: it heeds its six or seven nearest,
      however far away (Ballerini and others, 2008). Send a hawk through both kinds of flock. Then let a line of
      leaders turn, and time the news as it spreads.`,
    experiments: [
      {
        name: "attack",
        button: "Attack",
        x: { label: "Step", ticks: [0, 200, 400, 600, 800] },
        y: { label: "Parts, on average", ticks: [0, 1, 2, 3] },
        curves: { metric: "Metric", topological: "Seven nearest" },
        columns: ["Step", "Parts", "Attacks"],
        plotted: (point) => point.slice(0, 2),
        finding(curves) {
          const [metric, nearest] = ["metric", "topological"].map((name) =>
            measured(lastOf(curves, name)[1], 1),
          );
          return `Over ${lastOf(curves, "metric")[2]} attacks on each, a metric flock ended in ${metric} parts, and a
            topological one in ${nearest}. A much harder attack would split both.`;
        },
      },
      {
        name: "turn",
        button: "Time a turn",
        x: { label: "Time", ticks: [0, 10, 20, 30] },
        y: { label: "Distance reached", ticks: [0, 4, 8, 12, 16] },
        curves: { metric: "Metric", topological: "Seven nearest", damped: "Seven, damped" },
        columns: ["Time", "Distance"],
        plotted: (point) => point.slice(0, 2),
        finding(curves) {
          const [nearest, metric, damped] = ["topological", "metric", "damped"].map((name) =>
            measured(lastOf(curves, name)[2]),
          );
          return `The birds fly at 0.1. The news travels at ${nearest} among the seven nearest, and at ${metric}
            within a radius. Where friction damps their inertia it only diffuses, here at ${damped}.`;
        },
      },
    ],
    question: `Thin the flock to half its density. What becomes of each kind’s neighbours, and of the speed of its
      news? Try it in the scene Turning wave, on the Science shelf.`,
  },
];
