/** Links that hold a whole run. */

import { byId, onClick, setText } from "./dom.js";
import { choiceField } from "./fields.js";
import { RUN_MARK, load } from "./loading.js";
import { complain } from "./messages.js";

/** @import { Host } from "../host/protocol.js" */

const STARTS = {
  label: "It opens with",
  choices: [
    {
      value: "replay",
      label: "This run",
      meaning: "It replays your edits, step for step. Nothing is uploaded.",
    },
    {
      value: "fresh",
      label: "These settings",
      meaning: "It starts anew with what is set now. Nothing is uploaded.",
    },
  ],
};

/**
 * The run in a link, whichever studio made it; null if there is none.
 *
 * @param {string} address
 */
function runIn(address) {
  const start = address.indexOf(RUN_MARK);
  return start < 0 ? null : address.slice(start + RUN_MARK.length).trim();
}

/** @param {Host} host */
export function setUpSharing(host) {
  const dialog = byId("share-dialog", HTMLDialogElement);
  const address = byId("link", HTMLInputElement);
  const received = byId("received-link", HTMLInputElement);
  const note = byId("link-note", HTMLTextAreaElement);
  let fresh = false;
  const start = choiceField(STARTS, {
    set(value) {
      fresh = value === "fresh";
      makeLink().catch(complain);
    },
  });

  async function copy() {
    address.select();
    try {
      await navigator.clipboard.writeText(address.value);
      setText(byId("copied"), "Copied to the clipboard.");
    } catch {
      setText(byId("copied"), "The browser would not copy it. It is selected, for you to copy.");
    }
  }

  async function makeLink() {
    start.show(fresh ? "fresh" : "replay");
    const { link } = await host.request({ type: "share", note: note.value.trim(), fresh });
    address.value = new URL(RUN_MARK + link, location.href).href;
    setText(byId("copied"), "");
  }

  async function share() {
    // A note that is being written outlasts the dialog, but not the scene.
    const description = host.state?.scene.description ?? "";
    if (note.defaultValue !== description) note.value = note.defaultValue = description;
    await makeLink();
    dialog.showModal();
    await copy();
  }

  function followAddress() {
    const link = runIn(location.hash);
    if (link !== null) load(host, { type: "load", link });
  }

  byId("link-start").append(start.element);
  byId("local-note").hidden = !["127.0.0.1", "localhost"].includes(location.hostname);
  note.addEventListener("input", () => makeLink().catch(complain));
  onClick("share", () => share().catch(complain));
  onClick("copy", copy);
  byId("receive").addEventListener("submit", (event) => {
    event.preventDefault();
    dialog.close();
    const link = runIn(received.value);
    received.value = "";
    if (link === null) complain(`That is not a link to a run: it lacks “${RUN_MARK}”.`);
    else load(host, { type: "load", link });
  });
  addEventListener("hashchange", followAddress);
  followAddress();
}
