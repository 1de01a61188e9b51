/** Tells the user what went wrong, and how the connection stands. */

import { byId, html, setText } from "./dom.js";
import { setIcon } from "./icons.js";

/** @import { Host } from "../host/protocol.js" */
/** @import { Stage } from "../stage/index.js" */

/** How long a notice stays, in milliseconds. An error stays until it is dismissed or replaced. */
const NOTICE_TIME = 5000;

/** The most characters of an error, which may quote a file of any length. */
const LONGEST = 2000;

/**
 * @param {"alert" | "status"} role
 * @param {string} text
 */
function show(role, text) {
  const dismiss = html("button", { type: "button", class: "quiet", "aria-label": "Dismiss" });
  // The engine puts a scene's keys between backticks.
  const parts = text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? html("code", {}, part) : part));
  const message = html("div", { class: "message", role }, html("p", {}, ...parts), dismiss);
  setIcon(dismiss, "close");
  dismiss.addEventListener("click", () => message.remove());
  byId("messages").replaceChildren(message);
  return message;
}

/**
 * @param {unknown} error An `Error`, anything else with a `message`, or a string.
 * @param {string} [outcome] What came of it, as a sentence to go first.
 */
export function complain(error, outcome = "") {
  const text = String(error instanceof Object && "message" in error ? error.message : error);
  // A key's path would no longer be right with a capital.
  const sentence = text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
  show("alert", `${outcome}\n${sentence.slice(0, LONGEST)}`.trim());
}

/**
 * @param {string} text
 * @param {boolean} [passing] Whether it goes away by itself.
 */
export function notify(text, passing = true) {
  const message = show("status", text);
  if (passing) setTimeout(() => message.remove(), NOTICE_TIME);
}

/** Takes away the message, if there is one. */
export function dismissMessage() {
  byId("messages").replaceChildren();
}

/**
 * @param {Host} host
 * @param {Stage} stage
 */
export function setUpMessages(host, stage) {
  host.on("error", complain);
  stage.onError(complain);

  host.on("connection", ({ status, kind }) => {
    // Each try to reconnect passes through "connecting", which should not make the notice blink.
    if (status === "connecting") return;
    const lost =
      kind === "native"
        ? "The connection to Volery is lost. The run will go on when it is back."
        : "The engine has stopped. If it does not come back, reload the page.";
    setText(byId("connection"), status === "lost" ? lost : "");
    document.body.dataset.connection = status;
  });
  host.on("frame", () => document.body.toggleAttribute("data-ready", true));
  addEventListener("keydown", (event) => event.key === "Escape" && dismissMessage());
}
