/** The tool bar: what a click on the world does, and the view's zoom. */

import { all, byId, onClick, setText } from "./dom.js";

/** @import { Stage, Tool } from "../stage/index.js" */
/** @import { Host } from "../host/protocol.js" */

const ZOOM = 1.5;

/**
 * @param {Host} host
 * @param {Stage} stage
 */
export function setUpTools(host, stage) {
  const radios = all("#tools input").filter((radio) => radio instanceof HTMLInputElement);
  /** A tool that the scene has no use for gives way to the first. */
  function pick() {
    const radio = radios.find((radio) => radio.checked && !radio.closest("[hidden]")) ?? radios[0];
    radio.checked = true;
    if (document.body.dataset.tool !== radio.value) stage.setTool(/** @type {Tool} */ (radio.value));
    document.body.dataset.tool = radio.value;
    setText(byId("hint"), radio.dataset[`${document.body.dataset.kind}Hint`] ?? radio.dataset.hint ?? "");
  }
  byId("tools").addEventListener("change", pick);
  host.on("state", pick);
  pick();
  onClick("clear", () => host.send({ type: "clear" }));
  onClick("zoom-in", () => stage.zoom(ZOOM));
  onClick("zoom-out", () => stage.zoom(1 / ZOOM));
  onClick("reset-view", () => stage.resetView());
}
