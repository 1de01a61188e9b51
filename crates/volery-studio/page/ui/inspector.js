/** The legend and the numbers for the agent that the stage follows. */

import { subtract } from "../stage/vector.js";
import { byId, html, onClick, setText, throttled } from "./dom.js";
import { cssColor, measured, title, whole } from "./format.js";

/** @import { Host, Inspection, WalkerInspection } from "../host/protocol.js" */

/**
 * A model with only one range uses it for alignment.
 *
 * @param {{ name: string }} part A force or a range.
 */
const ruleOf = ({ name }) => (name === "neighbors" ? "alignment" : name);

/**
 * One row for each rule that looks at neighbours, pushes, or both.
 *
 * @param {Inspection} inspection
 * @param {Set<string>} names
 * @param {Record<string, number[]>} colors
 */
function rows({ ranges, forces }, names, colors) {
  const sizes = new Map(forces.map(({ name, vector }) => [name, Math.hypot(...vector)]));
  const strongest = Math.max(...sizes.values(), Number.MIN_VALUE);
  return [...names].map((name) => {
    const seen = ranges.find((range) => ruleOf(range) === name)?.neighbors.length;
    const size = sizes.get(name) ?? 0;
    const cells = [
      html("td", {}, seen === undefined ? "" : whole(seen)),
      html("td", { class: "force" }, measured(size, 3)),
    ];
    const line = row(title(name), colors[name], cells);
    line.style.setProperty("--share", String(size / strongest));
    return line;
  });
}

/** @type {(heading: string, color: number[] | undefined, cells: HTMLElement[]) => HTMLElement} */
function row(heading, color, cells) {
  const line = html("tr", {}, html("th", { scope: "row" }, heading), ...cells);
  if (color) line.style.setProperty("--swatch", cssColor(color));
  return line;
}

/**
 * @param {WalkerInspection} walker
 * @param {string} group
 * @param {Record<string, number[]>} colors
 */
function showWalker(walker, group, colors) {
  const { id, position, velocity, heading, route, choices } = walker;
  const legs = route.map((point, index) => Math.hypot(...subtract(point, route[index - 1] ?? position)));
  const [east, north] = choices[walker.chosen]?.direction ?? heading;
  const angle = Math.atan2(heading[0] * north - heading[1] * east, heading[0] * east + heading[1] * north);
  const degrees = Math.round((angle * 180) / Math.PI);
  const turn = degrees === 0 ? "straight on" : `${Math.abs(degrees)}° ${degrees > 0 ? "left" : "right"}`;
  const speed = `${measured(Math.hypot(...velocity))} of ${measured(walker.speed)} m/s`;
  setText(byId("inspected"), `Walker ${id}`);
  setText(byId("inspected-facts"), [group, title(walker.activity).toLowerCase(), speed].join(" · "));
  const lines = [
    ["seen", "Sees", whole(walker.seen.length)],
    ["felt", "Feels, out of view", whole(walker.felt.length)],
    [
      "route",
      "Way to go",
      legs.length > 0
        ? `${measured(
            legs.reduce((sum, leg) => sum + leg),
            1,
          )} m`
        : "–",
    ],
    ["choices", `Best of ${choices.length} headings`, choices.length > 0 ? turn : "–"],
  ];
  byId("senses").replaceChildren(
    ...lines.map(([key, name, value]) => row(name, colors[key], [html("td", {}, value)])),
  );
}

/** @param {Host} host */
export function setUpInspector(host) {
  /** @type {Set<string>} A rule keeps its row once it has acted, so that the table does not flicker. */
  const names = new Set();
  host.on("state", () => names.clear());

  const paint = throttled(120, () => {
    const inspection = host.frame?.inspection;
    byId("inspector").hidden = !inspection;
    if (!inspection || !host.state) return;
    const group = title(host.state.groups[inspection.group]?.name ?? "");
    if ("seen" in inspection) return showWalker(inspection, group, host.state.colors.forces);
    const { id, velocity, field_of_view: view, acceleration } = inspection;
    for (const part of [...inspection.forces, ...inspection.ranges]) names.add(ruleOf(part));
    const facts = [group, `speed ${measured(Math.hypot(...velocity))}`];
    if (!host.state.recording) facts.push(`sees ${whole(view)}°`);
    setText(byId("inspected"), `Agent ${id}`);
    setText(byId("inspected-facts"), facts.join(" · "));
    setText(byId("acceleration"), measured(Math.hypot(...acceleration), 3));
    byId("forces").replaceChildren(...rows(inspection, names, host.state.colors.forces));
  });
  host.on("frame", paint);
  onClick("deselect", () => host.send({ type: "select", id: null }));
}
