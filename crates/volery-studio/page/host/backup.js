/** Keeps a link to the present run, from which a new player carries on when the old one is lost. */

/** @import { Command, Frame, State } from "./protocol.js" */

/** These leave the scene and its edits as they were. */
const HARMLESS = new Set(
  "play pause step speed seek theme view select choose save export share preview search plot".split(" "),
);
/** The least rest between two backups, in milliseconds. */
const LEAST_REST = 200;
/** The rest after a backup, as a multiple of the time that it took, so that backups never slow a run. */
const REST_FACTOR = 10;

export class Backup {
  /** @type {string | null} */
  #link = null;
  /** @type {Command | null} The last choice of theme, which no state records. */
  #theme = null;
  /** @type {Command | null} That which opened a recording, and can do so again. */
  #recording = null;
  #stale = false;
  #busy = false;
  #ask;

  /** @param {(command: { type: string }) => Promise<any>} ask Sends a request to the player. */
  constructor(ask) {
    this.#ask = ask;
  }

  /** @param {Command} command One that has just been sent. */
  notice(command) {
    if (command.type === "theme") this.#theme = command;
    if (command.type === "recording") this.#recording = command;
    if (!HARMLESS.has(command.type)) void this.refresh();
  }

  /** Fetches the link anew, as soon as the rest after the last time is over. */
  async refresh() {
    if (this.#recording) return;
    this.#stale = true;
    if (this.#busy) return;
    this.#busy = true;
    while (this.#stale) {
      this.#stale = false;
      const start = performance.now();
      // If the connection drops meanwhile, the last link is still the best there is.
      await this.#ask({ type: "backup" }).then(
        ({ link }) => (this.#link = link),
        () => {},
      );
      const rest = Math.max(LEAST_REST, REST_FACTOR * (performance.now() - start));
      await new Promise((resolve) => setTimeout(resolve, rest));
    }
    this.#busy = false;
  }

  /**
   * Brings a new player to where the page last saw the old one.
   *
   * @param {State} state
   * @param {Frame | null} frame
   * @returns {Promise<string | null>} What to tell the user, if that failed.
   */
  async restore({ run, name, playing, speed, colorBy, trails, selected, search, measure }, frame) {
    // The link is used once: a run that brings its player down must not do so for ever.
    const link = this.#link;
    this.#link = null;
    const step = frame?.target ?? 0;
    const commands = [
      ...(this.#recording
        ? [this.#recording, { type: "seek", step }]
        : [{ type: "restore", link, run, name, selected, step, end: frame?.end ?? 0 }]),
      { type: playing ? "play" : "pause" },
      { type: "speed", value: speed },
      { type: "view", colorBy, trails },
      { type: "search", name: search },
      { type: "plot", measure },
      ...(this.#theme ? [this.#theme] : []),
    ];
    const [restored] = await Promise.allSettled(commands.map(this.#ask));
    return restored.status === "rejected"
      ? `the run could not be restored: ${restored.reason.message}`
      : null;
  }
}
