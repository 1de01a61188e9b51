/** Opens and closes the lessons, by their buttons or by an address that names one. */

import { byId, onClick } from "./dom.js";
import { complain } from "./messages.js";

/** @import { Host } from "../host/protocol.js" */

/** What stands between the page's address and a lesson's name. */
const LESSON_MARK = "#lesson=";

/** @param {Host} host */
export function setUpTeaching(host) {
  const [toggle, panel] = [byId("learn"), byId("lessons")];
  /** @type {Promise<(name?: string) => void> | null} */
  let lessons = null;

  const setAddress = (hash = "") =>
    history.replaceState(null, "", location.pathname + location.search + hash);

  /** @param {string} [name] By default, the one that was open last. */
  async function open(name) {
    if (byId("edit").ariaPressed === "true") byId("edit").click();
    toggle.ariaPressed = "true";
    panel.hidden = false;
    const onPick = (/** @type {string} */ picked) => setAddress(LESSON_MARK + picked);
    lessons ??= import("../lessons/index.js").then(({ setUpLessons }) => setUpLessons(host, onPick));
    try {
      (await lessons)(name);
      // On a narrow page the panel is further down.
      panel.querySelector("fieldset")?.scrollIntoView({ block: "nearest" });
    } catch (error) {
      complain(error, "Could not load the lessons. Reload the page to try again.");
    }
  }

  function close() {
    if (panel.hidden) return;
    toggle.ariaPressed = "false";
    panel.hidden = true;
    host.send({ type: "lesson", experiment: null });
    if (location.hash.startsWith(LESSON_MARK)) setAddress();
  }

  function followAddress() {
    if (location.hash.startsWith(LESSON_MARK)) void open(location.hash.slice(LESSON_MARK.length));
  }

  onClick("learn", () => (panel.hidden ? open() : close()));
  onClick("edit", () => byId("edit").ariaPressed === "true" && close());
  document.addEventListener("click", ({ target }) => {
    const button = target instanceof Element ? target.closest("[data-lesson], [data-scene]") : null;
    if (!(button instanceof HTMLElement)) return;
    // Whoever picks a scene wants its parameters.
    if (!button.dataset.lesson) return close();
    byId("viewport").scrollIntoView({ block: "nearest" });
    void open(button.dataset.lesson);
  });
  addEventListener("hashchange", followAddress);
  followAddress();
}
