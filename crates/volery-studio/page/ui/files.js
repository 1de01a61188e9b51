/** Opens scene files and recordings, and saves scenes. */

import { byId, onClick } from "./dom.js";
import { download } from "./download.js";
import { load } from "./loading.js";
import { complain } from "./messages.js";
import { setUpRecordings } from "./recordings.js";

/** @import { Host } from "../host/protocol.js" */

/**
 * @param {Host} host
 * @param {File} file
 * @param {(file: File) => Promise<void>} play Opens a recording.
 */
async function open(host, file, play) {
  if (!host.hello) throw new Error("Volery has not started yet.");
  const { limits, recordings } = host.hello;
  const extension = file.name.toLowerCase().split(".").at(-1) ?? "";
  if (extension === "snapshot") {
    throw new Error("A page cannot read a snapshot. `volery studio FILE` goes on from one.");
  }
  if (extension === "parquet" && host.connection.kind === "wasm") {
    throw new Error(
      "This site reads no Parquet. Open it with `volery studio FILE`, or record it as XYZ or CSV.",
    );
  }
  const isRecording = recordings.includes(extension);
  // Checked here too, so that a huge file is never read into memory.
  const limit = isRecording ? limits.recordingBytes : limits.fileBytes;
  if (file.size > limit) {
    const advice = isRecording ? " `volery studio FILE` plays larger recordings." : "";
    throw new Error(`That file is too large: the studio opens at most ${limit / 1e6} MB.${advice}`);
  }
  if (isRecording) return play(file);
  await load(host, { type: "load", text: await file.text(), name: file.name });
}

/**
 * Saves the scene as it has been edited.
 *
 * @param {Host} host
 * @param {"json" | "toml"} format
 */
export async function saveScene(host, format) {
  const { text, name, note } = await host.request({ type: "export", format });
  download(new Blob([text], { type: `application/${format}` }), name);
  if (note) complain(note, `Saved ${name}.`);
}

/**
 * Saves the run, or in the editor the scene, in the format that it came in.
 *
 * @param {Host} host
 */
async function save(host) {
  if (document.body.hasAttribute("data-editing")) {
    return saveScene(host, host.state?.name.toLowerCase().endsWith(".json") ? "json" : "toml");
  }
  const { text, name } = await host.request({ type: "save" });
  download(new Blob([text], { type: "application/toml" }), name);
}

/** @param {Host} host */
export function setUpFiles(host) {
  const picker = byId("file", HTMLInputElement);
  const play = setUpRecordings(host);
  const openFirst = (/** @type {FileList | null | undefined} */ files) => {
    if (files?.length) open(host, files[0], play).catch(complain);
  };
  host.on("hello", ({ recordings }) => (picker.accept += recordings.map((it) => `,.${it}`).join("")));
  onClick("save", () => save(host).catch(complain));
  onClick("open", () => picker.click());
  picker.addEventListener("change", () => {
    openFirst(picker.files);
    // Otherwise picking the same file again, after editing it, would do nothing.
    picker.value = "";
  });

  const invite = (/** @type {boolean} */ shown) => (byId("drop").hidden = !shown);
  const hasFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    invite(true);
  });
  byId("drop").addEventListener("dragleave", () => invite(false));
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    invite(false);
    openFirst(event.dataTransfer?.files);
  });
}
