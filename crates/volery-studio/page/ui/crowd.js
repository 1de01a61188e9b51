/** The parts of the page that suit a flock, a crowd or a recording; and a crowd's choice of group, and its end. */

import { all, byId, html, onClick, setText } from "./dom.js";
import { cssColor, title } from "./format.js";

/** @import { Group, Host } from "../host/protocol.js" */
/** @import { Stage } from "../stage/index.js" */

/**
 * @param {Host} host
 * @param {Stage} stage
 */
export function setUpCrowd(host, stage) {
  let offered = "";
  let lastRun = NaN;
  host.on("state", ({ floor, groups, selected, recording, run }) => {
    const kind = recording ? "recording" : floor ? "crowd" : "flock";
    if (document.body.dataset.kind !== kind) {
      document.body.dataset.kind = kind;
      for (const part of all("[data-for]")) part.hidden = !part.dataset.for?.includes(kind);
    }
    // The editor and the lessons are about runs, so they close as a recording opens.
    if (recording && run !== lastRun) for (const open of all('nav [aria-pressed="true"]')) open.click();
    lastRun = run;
    document.body.toggleAttribute("data-selected", selected !== null);
    const choices = JSON.stringify(groups.map(({ name, color }) => [name, color]));
    if (choices !== offered) offer(groups, stage);
    offered = choices;
  });

  /** When the last two tries at the scene ended, so that a change to it can be judged. */
  let tries = { scene: "", times: [""] };
  host.on("frame", ({ finished, entered, time }) => {
    byId("finished").hidden = !finished;
    if (!finished) return setText(byId("finished-words"), "");
    const [scene, now] = [`${host.state?.name} ${host.state?.scene.description}`, time.toFixed(1)];
    if (scene !== tries.scene) tries = { scene, times: [now] };
    if (now !== tries.times[0]) tries.times = [now, tries.times[0]];
    const before = tries.times[1] ? ` The try before took ${tries.times[1]} s.` : "";
    setText(
      byId("finished-words"),
      entered > 0 ? `Everyone has arrived, after ${now} s.${before}` : "Nobody is here.",
    );
  });
  onClick("again", () => {
    host.send({ type: "restart" });
    host.send({ type: "play" });
  });
}

/**
 * @param {Group[]} groups
 * @param {Stage} stage
 */
function offer(groups, stage) {
  const picker = byId("tool-group");
  const before = picker.querySelector("input:checked")?.getAttribute("value");
  const picked = Math.max(
    groups.findIndex(({ name }) => name === before),
    0,
  );
  const labels = groups.map(({ name, color }, index) => {
    const radio = html("input", { type: "radio", name: "tool-group", value: name });
    radio.checked = index === picked;
    radio.addEventListener("change", () => stage.setGroup(index));
    const label = html("label", {}, radio, html("span", {}, title(name)));
    label.style.setProperty("--swatch", cssColor(color));
    return label;
  });
  stage.setGroup(picked);
  picker.replaceChildren(...(labels.length > 1 ? labels : []));
}
