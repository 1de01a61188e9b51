/** Replaces the running scene, from wherever the new one comes. */

import { complain, dismissMessage, notify } from "./messages.js";

/** @import { Command, Host, Reading } from "../host/protocol.js" */

/** What stands between the page's address and a shared run. */
export const RUN_MARK = "#run=";

/**
 * Loads a scene, or tells the user why it was refused.
 *
 * @param {Host} host
 * @param {Extract<Command, { type: "load" }>} command
 */
export async function load(host, command) {
  try {
    await host.request(command);
  } catch (error) {
    return complain(error, `Could not open ${"name" in command ? command.name : "that run"}.`);
  }
  arrive("link" in command ? RUN_MARK + command.link : "");
}

/**
 * Plays a recording, or tells the user why it was refused. Resolves to whether it is on show.
 *
 * @param {Host} host
 * @param {File} file
 * @param {Reading} [reading]
 */
export async function loadRecording(host, file, reading) {
  notify(`Reading ${file.name}…`, false);
  try {
    await host.play(file, reading);
  } catch (error) {
    complain(error, `Could not open ${file.name}.`);
    return false;
  }
  arrive("");
  return true;
}

/** @param {string} hash */
function arrive(hash) {
  dismissMessage();
  // The address must not go on naming a run that is no longer on show.
  history.replaceState(null, "", location.pathname + location.search + hash);
}
