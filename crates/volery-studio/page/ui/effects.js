/** What changes the picture but never the run: colours, trails and the grid. */

import { Binding } from "./binding.js";
import { byId } from "./dom.js";
import { choiceField, numberField } from "./fields.js";

/** @import { ColorBy, Host } from "../host/protocol.js" */
/** @import { Stage } from "../stage/index.js" */

const COLORS = {
  label: "Colour by",
  choices: [
    { value: "heading", meaning: "Agents that head the same way have the same colour." },
    { value: "speed", meaning: "The faster an agent goes, the more it stands out." },
    { value: "group", meaning: "Each of the scene's groups has one colour." },
    { value: "flock", label: "Sub-flock", meaning: "Agents joined by a chain of neighbours share a colour." },
  ],
};

const TRAILS = {
  label: "Trails",
  unit: "steps",
  meaning: "How much of its path each agent leaves behind.",
  min: 0,
  max: 60,
  step: 1,
  log: false,
};

/**
 * @param {Host} host
 * @param {Stage} stage
 */
export function setUpEffects(host, stage) {
  /** @type {Binding<string>} */
  const colorBy = new Binding(host, {
    read: () => /** @type {string | undefined} */ (host.state?.colorBy),
    show: (value) => colorField.show(value),
    command: (value) => ({ type: "view", colorBy: /** @type {ColorBy} */ (value) }),
  });
  /** @type {Binding<number>} */
  const trails = new Binding(host, {
    read: () => host.state?.trails,
    show: (value) => trailsField.show(value),
    command: (value) => ({ type: "view", trails: Math.max(0, Math.round(value)) }),
  });
  const colorField = choiceField(COLORS, colorBy);
  colorField.element.querySelector('[value="flock"]')?.closest("label")?.setAttribute("data-for", "flock");
  const trailsField = numberField(TRAILS, trails);
  byId("effects").prepend(colorField.element, trailsField.element);
  host.on("state", () => {
    colorBy.refresh();
    trails.refresh();
  });

  const grid = byId("grid", HTMLInputElement);
  grid.addEventListener("change", () => stage.showGrid(grid.checked));
}
