/** The guide's diagrams. Each rule's arrow is worked out from the neighbours drawn, so it cannot mislead. */

import { byId, svg } from "../ui/dom.js";
import { paintLadybird } from "../ui/ladybird.js";

/** @import { Hello, Host, State } from "../host/protocol.js" */
/** @typedef {[x: number, y: number]} Place */
/** @typedef {[x: number, y: number, degrees: number]} Pose */

/** @type {Place} */
const MIDDLE = [0, 0];

/** @type {(length: number, degrees: number) => Place} */
const polar = (length, degrees) => [
  length * Math.cos((degrees * Math.PI) / 180),
  length * Math.sin((degrees * Math.PI) / 180),
];

/** @type {(place: number[]) => number} */
const bearing = ([x, y]) => (Math.atan2(y, x) * 180) / Math.PI;

/** @type {(places: number[][]) => Place} */
const mean = (places) => [
  places.reduce((sum, [x]) => sum + x, 0) / places.length,
  places.reduce((sum, [, y]) => sum + y, 0) / places.length,
];

/** @type {(pose: Pose, kind: string, length?: number) => SVGElement} */
const agent = ([x, y, degrees], kind, length = 19) =>
  svg("use", {
    href: "#agent",
    class: kind,
    transform: `translate(${x} ${y}) rotate(${degrees}) scale(${length})`,
  });

/** @type {(from: number[], to: number[], kind: string) => SVGElement} */
const line = ([x1, y1], [x2, y2], kind) => svg("line", { x1, y1, x2, y2, class: kind });

/** @type {(r: number, kind: string, center?: Place) => SVGElement} */
const circle = (r, kind, [cx, cy] = MIDDLE) => svg("circle", { cx, cy, r, class: kind });

/** @type {(text: string, place: Place, kind?: string) => SVGElement} */
const label = (text, [x, y], kind = "") => svg("text", { x, y, class: kind }, text);

/** @type {(from: Place, to: Place, kind: string, gap?: number) => SVGElement} */
function arrow([x, y], [tipX, tipY], kind, gap = 0) {
  const length = Math.hypot(tipX - x, tipY - y);
  const transform = `translate(${x} ${y}) rotate(${bearing([tipX - x, tipY - y])})`;
  return svg("path", { d: `M${gap} 0H${length}m-7-4.5 7 4.5-7 4.5`, transform, class: `arrow ${kind}` });
}

/**
 * One agent among others, of whom those within `radius` count.
 *
 * @param {number} radius
 * @param {Pose[]} others
 * @param {(near: Pose[]) => SVGElement[]} explain
 */
function neighborhood(radius, others, explain) {
  const near = others.filter(([x, y]) => Math.hypot(x, y) < radius);
  return [
    circle(radius, "range"),
    ...explain(near),
    ...others.map((pose) => agent(pose, near.includes(pose) ? "near" : "far")),
    agent([0, 0, -90], "self", 25),
  ];
}

/**
 * A fixed number from -1 to 1 that looks random.
 *
 * @param {number} key
 */
const jitter = (key) => 2 * ((key * key * 0.618034 + key * 0.29) % 1) - 1;

/** @type {(columns: number, rows: number, cell: number) => Place[]} One place in each cell of a grid. */
const scatter = (columns, rows, cell) =>
  Array.from({ length: columns * rows }, (_, at) => [
    cell * ((at % columns) - (columns - 1) / 2 + 0.3 * jitter(at + 100)),
    cell * (Math.floor(at / columns) - (rows - 1) / 2 + 0.3 * jitter(at + 300)),
  ]);

/**
 * A crowd whose headings stray by up to `spread` degrees, with its polarization beneath.
 *
 * @param {number} spread
 */
function crowd(spread) {
  const places = scatter(8, 5, 32);
  const headings = places.map((_, at) => -20 + spread * jitter(at));
  const order = Math.hypot(...mean(headings.map((degrees) => polar(1, degrees))));
  return [
    ...places.map(([x, y], at) => agent([x, y - 15, headings[at]], "near", 17)),
    label(`φ = ${order.toFixed(2)}`, [0, 96], "reading"),
  ];
}

/** @type {Record<string, Pose[]>} The agents round the one in the middle. */
// prettier-ignore
const OTHERS = {
  walkers: [[0, 0, 0], [112, 20, 172], [166, -40, 186], [38, 78, 184], [-22, -72, -6]],
  separation: [[-38, -22, -80], [-30, 30, -100], [8, 45, -85], [-104, -48, -75], [-92, 58, -95], [84, 62, -100], [-20, -88, -90]],
  alignment: [[-56, -30, -42], [-52, 44, -25], [14, 62, -38], [52, 26, -20], [-14, -56, -40], [-124, 56, -120], [124, -56, 60], [122, 70, -150]],
  cohesion: [[30, -70, -70], [68, -44, -95], [80, 8, -80], [56, 50, -100], [-118, -50, -70], [-124, 48, -110], [128, 72, -90]],
  seen: [[58, -42, 8], [70, 22, -10], [-22, -68, 12]],
  unseen: [[-62, 20, 5], [124, -60, -8]],
};

/** @type {Record<string, () => SVGElement[]>} */
const DIAGRAMS = {
  separation: () =>
    neighborhood(62, OTHERS.separation, (near) => {
      const away = mean(near.map(([x, y]) => [-x / (x * x + y * y), -y / (x * x + y * y)]));
      return [
        ...near.map((pose) => line(MIDDLE, pose, "tie")),
        arrow(MIDDLE, polar(84, bearing(away)), "rule", 14),
      ];
    }),

  alignment: () =>
    neighborhood(96, OTHERS.alignment, (near) => {
      const headings = near.map(([, , degrees]) => polar(32, degrees));
      const ties = near.map(([x, y], at) => line([x, y], [x + headings[at][0], y + headings[at][1]], "tie"));
      return [...ties, arrow(MIDDLE, polar(76, bearing(mean(headings))), "rule", 14)];
    }),

  cohesion: () =>
    neighborhood(96, OTHERS.cohesion, (near) => {
      const center = mean(near);
      const tip = polar(Math.hypot(...center) - 8, bearing(center));
      return [
        ...near.map((pose) => line(center, pose, "tie")),
        circle(4, "spot", center),
        arrow(MIDDLE, tip, "rule", 14),
      ];
    }),

  sight: () => [
    svg("path", { d: `M0 0L${polar(96, 145)}A96 96 0 1 0 ${polar(96, 215)}Z`, class: "range" }),
    svg("path", { d: `M0 0L${polar(42, 145)}A42 42 0 1 0 ${polar(42, 215)}Z`, class: "range inner" }),
    ...OTHERS.seen.map((pose) => agent(pose, "near")),
    ...OTHERS.unseen.map((pose) => agent(pose, "far")),
    agent([0, 0, 0], "self", 25),
    label("blind angle", [-96, -4]),
    label("separation", [10, 55]),
    label("perception", [94, 82]),
  ],

  steering: () => {
    const [start, velocity, wanted] = /** @type {Place[]} */ ([
      [-105, 58],
      [95, 58],
      [44, -74],
    ]);
    /** @type {Place} */
    const capped = [
      velocity[0] + (wanted[0] - velocity[0]) * 0.4,
      velocity[1] + (wanted[1] - velocity[1]) * 0.4,
    ];
    return [
      line(capped, wanted, "tie"),
      arrow(start, velocity, "plain", 16),
      arrow(start, wanted, "faint", 16),
      arrow(velocity, capped, "rule", 4),
      agent([...start, 0], "self", 25),
      label("velocity now", [0, 80]),
      label("wanted, at", [-66, -44]),
      label("max speed", [-66, -29]),
      label("steering", [116, 26], "strong"),
      label("cut off by", [100, -46]),
      label("max force", [100, -31]),
    ];
  },

  strips: () => {
    const radius = 42;
    const kind = (/** @type {Place} */ [x, y]) => {
      if (Math.hypot(x, y) < radius) return "spot";
      return Math.abs(x) < radius && Math.abs(y) < 1.5 * radius ? "near" : "far";
    };
    return [
      svg("rect", { x: -radius, y: -1.5 * radius, width: 2 * radius, height: 3 * radius, class: "window" }),
      ...[-1.5, -0.5, 0.5, 1.5].map((at) => line([-150, at * radius], [150, at * radius], "border")),
      circle(radius, "range"),
      ...scatter(12, 9, 23.5)
        .filter(([x, y]) => Math.hypot(x, y) > 14)
        .map((place) => circle(2.8, kind(place), place)),
      agent([0, 0, -20], "self", 20),
    ];
  },

  ordered: () => crowd(18),
  ruffled: () => crowd(100),
  disordered: () => crowd(180),
};

/** @param {State} state */
function drawWalkers({ ladybird, colors }) {
  const pen = byId("diagram-walkers", HTMLCanvasElement).getContext("2d");
  if (!pen) return;
  pen.reset();
  pen.setTransform(3, 0, 0, 3, 190, 330);
  pen.moveTo(0, 0);
  pen.arc(0, 0, 205, -0.5, 0.5);
  pen.fillStyle = `rgb(${colors.forces.seen.join(" ")} / 0.2)`;
  pen.fill();
  OTHERS.walkers.forEach(([x, y, degrees]) => {
    const color = ladybird.shells[Number(Math.abs(degrees) > 90)];
    paintLadybird(pen, ladybird, { at: [x, y], angle: (degrees * Math.PI) / 180, radius: 21, color });
  });
}

/** @param {Host} host */
export function setUpDiagrams(host) {
  for (const [name, draw] of Object.entries(DIAGRAMS)) {
    const diagram = byId(`diagram-${name}`, SVGSVGElement);
    diagram.setAttribute("viewBox", "-150 -110 300 220");
    diagram.role = "img";
    diagram.append(...draw());
  }

  // Agents look as they do on the stage.
  const shape = (/** @type {Hello} */ { triangle }) =>
    byId("agent", SVGPolygonElement).setAttribute("points", triangle.join(" "));
  host.on("state", drawWalkers);
  host.on("hello", shape);
  if (host.state) drawWalkers(host.state);
  if (host.hello) shape(host.hello);
}
