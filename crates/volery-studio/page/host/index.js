/**
 * What the page sees of its players. One has the run. While a recording is on show, a second connection plays that,
 * and the first rests until a new run takes over again.
 */

import { Client } from "./client.js";

/** @import { Command, Events, Frame, Host, State } from "./protocol.js" */

/** The commands that are for the run's player also while a recording is on show. */
const FOR_THE_RUN = ["load", "lesson", "preview", "theme"];

/**
 * Connects to this page's player, and again whenever that connection is lost.
 *
 * @returns {Host}
 */
export function connect() {
  return new Players();
}

/** @implements {Host} */
class Players {
  /** @type {State | null} */
  state = null;
  /** @type {Frame | null} */
  frame = null;

  /** @type {Map<keyof Events, ((event: any) => void)[]>} */
  #listeners = new Map();
  /** @type {Client} */
  #run = new Client("player", (type, event) => this.#hearRun(type, event));
  /** @type {Client | null} Null until the recording that the studio was started with has come. */
  #shown = this.#run;
  /** @type {Client | null} That of a recording which is still being read. */
  #opening = null;
  /** @type {number | undefined} */
  #lastRun;
  /** Recordings are numbered downward, so that none is taken for a run. */
  #recordings = 0;
  /** @type {Command | null} */
  #theme = null;

  get connection() {
    return this.#run.connection;
  }

  get hello() {
    return this.#run.hello;
  }

  /** @type {Host["on"]} */
  on = (type, listener) => {
    this.#listeners.set(type, [...(this.#listeners.get(type) ?? []), listener]);
  };

  /** @type {Host["send"]} */
  send = (command) => this.#route(command).send(command);

  /** @type {Host["request"]} */
  request = (command) => this.#route(command).request(command);

  wantFrame = () => this.#shown?.wantFrame();

  /** @type {Host["play"]} */
  play = async (file, reading) => {
    this.#stopOpening();
    const client = new Client("playback", (type, event) => {
      if (client === this.#shown && type !== "connection" && type !== "hello") this.#show(type, event);
      // Whatever ended its first try, such as too little memory, would end the next too.
      else if (client === this.#opening && type === "connection" && event.status === "lost") client.close();
    });
    this.#opening = client;
    try {
      const opened = client.request({ type: "recording", name: file?.name, file, ...reading });
      const ignore = () => {};
      if (this.#theme) client.request(this.#theme).catch(ignore);
      if (matchMedia("(prefers-reduced-motion: reduce)").matches) {
        client.request({ type: "pause" }).catch(ignore);
        // It may have begun to play before it heard that.
        client.request({ type: "seek", step: 0 }).catch(ignore);
      }
      await opened;
    } catch (error) {
      client.close();
      if (client !== this.#opening) return;
      this.#opening = null;
      if (!this.#shown) this.#turnTo(this.#run);
      throw error;
    }
    this.#opening = null;
    this.#recordings -= 1;
    // An experiment would go on to its next trial, which is a new run.
    this.#run.send({ type: "lesson", experiment: null });
    this.#turnTo(client);
  };

  /** @param {Command} command */
  #route(command) {
    if (command.type === "theme") {
      this.#theme = command;
      if (this.#shown !== this.#run) this.#shown?.send(command);
    }
    if (command.type === "load" && this.#shown) this.#stopOpening();
    return FOR_THE_RUN.includes(command.type) ? this.#run : (this.#shown ?? this.#run);
  }

  /** @type {import("./client.js").Listener} */
  #hearRun(type, event) {
    if (type === "recording") {
      // It is said on each connection, and meant for the first.
      if (this.hello) return;
      this.#shown = null;
      return void this.play().catch((error) => this.#show("error", error));
    }
    if (type === "state") {
      const isNew = event.run !== (this.#lastRun ?? event.run);
      this.#lastRun = event.run;
      if (isNew && this.#shown !== this.#run) {
        this.#stopOpening();
        return this.#turnTo(this.#run);
      }
    }
    if (this.#shown === this.#run || (type !== "state" && type !== "frame")) this.#show(type, event);
  }

  /** Gives up a recording that is still being read, for something that was asked for later. */
  #stopOpening() {
    this.#opening?.close();
    this.#opening = null;
  }

  /** @param {Client} client */
  #turnTo(client) {
    if (this.#shown !== this.#run) this.#shown?.close();
    this.#shown = client;
    if (client.state) this.#show("state", client.state);
  }

  /** @type {(type: any, event: any) => void} */
  #show(type, event) {
    if (type === "state") this.state = event = event.recording ? { ...event, run: this.#recordings } : event;
    if (type === "frame") this.frame = event;
    for (const listener of this.#listeners.get(type) ?? []) {
      try {
        listener(event);
      } catch (error) {
        // One listener's fault must not starve the others.
        reportError(error);
      }
    }
  }
}
