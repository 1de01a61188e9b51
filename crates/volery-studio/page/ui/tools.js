/** The tool bar: what a click on the world does, and the view's zoom. */

import { byId, html, onClick, setText } from "./dom.js";
import { title } from "./format.js";

/** @import { Stage, Tool } from "../stage/index.js" */
/** @import { Host } from "../host/protocol.js" */

const ZOOM = 1.5;

/**
 * Each tool, its key, and a hint for each kind of scene that has it. The editor offers `select` itself.
 *
 * @type {[Tool, number, Record<string, string>][]}
 */
const TOOLS = [
  [
    "inspect",
    1,
    {
      flock: "Click an agent to see what it sees. Drag to move the view.",
      crowd: "Click a walker to see what it sees. Drag to move the view.",
      recording: "Click an agent to follow it. Drag to move the view.",
    },
  ],
  ["startle", 2, { flock: "Click to scatter the agents nearby." }],
  ["attract", 3, { flock: "Click or drag to lure the flock. Click the lure to take it away." }],
  ["predator", 4, { flock: "Click to let a predator loose." }],
  ["wall", 2, { crowd: "Drag to draw a wall, or click its two ends." }],
  ["walker", 3, { crowd: "Click to add a walker. Drag to give it a goal of its own." }],
  ["goal", 4, { crowd: "Click to send the inspected walker there, or else the whole group." }],
  [
    "obstacle",
    5,
    {
      flock: "Click to place an obstacle (with Shift, a box). Drag one to move it.",
      crowd: "Click to place an obstacle (with Shift, a box). Drag one, or a drawn wall, to move it.",
    },
  ],
  [
    "erase",
    6,
    {
      flock: "Click an obstacle or the lure to remove it.",
      crowd: "Click an obstacle or a drawn wall to remove it.",
    },
  ],
  ["plan", 7, { crowd: "Drag a wall of the floor plan to move it, or a door’s side to widen it." }],
  ["select", 7, { flock: "Click an object, or a swarm’s middle. Drag its handles to move it." }],
];

/** Fills the bar. It comes before all that looks for icons, keys and `data-for`. */
export function drawTools() {
  for (const [tool, key, hints] of TOOLS) {
    const radio = html("input", { type: "radio", name: "tool", value: tool, "aria-keyshortcuts": key });
    const label = html(
      "label",
      { id: `${tool}-tool`, "data-icon": tool },
      radio,
      html("span", {}, title(tool)),
    );
    if (tool === "select") radio.dataset.does = "Select and move, in the editor";
    else label.dataset.for = Object.keys(hints).join(" ");
    label.hidden = !label.dataset.for?.includes("flock");
    byId("tools").append(label);
  }
}

/**
 * @param {Host} host
 * @param {Stage} stage
 */
export function setUpTools(host, stage) {
  const radios = [...byId("tools").querySelectorAll("input")];
  /** A tool that the scene has no use for gives way to the first. */
  function pick() {
    const at = Math.max(
      radios.findIndex((radio) => radio.checked && !radio.closest("[hidden]")),
      0,
    );
    const [tool, , hints] = TOOLS[at];
    radios[at].checked = true;
    if (document.body.dataset.tool !== tool) stage.setTool(tool);
    document.body.dataset.tool = tool;
    setText(byId("hint"), hints[document.body.dataset.kind ?? "flock"] ?? "");
  }
  byId("tools").addEventListener("change", pick);
  host.on("state", pick);
  pick();
  onClick("clear", () => host.send({ type: "clear" }));
  onClick("zoom-in", () => stage.zoom(ZOOM));
  onClick("zoom-out", () => stage.zoom(1 / ZOOM));
  onClick("reset-view", () => stage.resetView());
}
