/** A connection to a player or a playback, behind a WebSocket or in a worker. It connects again when it is lost. */

import { Backup } from "./backup.js";
import { KIND } from "./kind.js";
import { openSocket, openWorker } from "./transport.js";
import { decode } from "./wire.js";

/** @import { Command, Connection, Events, Frame, Hello, Host, State } from "./protocol.js" */
/** @import { Part, Transport } from "./transport.js" */
/** @typedef {(type: keyof Events | "recording", event: any) => void} Listener */
/** @typedef {{ resolve: (reply: any) => void, reject: (error: Error) => void }} Waiter */

/** One frame can travel while the next is made. More would only be older on arrival. */
const FRAMES_OUTSTANDING = 2;
/** The first and the longest wait before another try to connect, in milliseconds. */
const RETRY = { first: 250, longest: 3000 };
/** The most commands that are kept while there is no connection. */
const HELD_COMMANDS = 256;
const LOST = "the connection to the simulation was lost";

/** A file goes in pieces of so many bytes, since a server takes no long message. */
const PIECE = 4e6;

export class Client {
  /** @type {Connection} */
  connection = { status: "connecting", kind: KIND };
  /** @type {Hello | null} */
  hello = null;
  /** @type {State | null} */
  state = null;
  /** @type {Frame | null} */
  frame = null;

  #part;
  #emit;
  #closed = false;
  /** @type {Transport | null} */
  #transport = null;
  /** @type {Map<number, Waiter>} By ticket. */
  #waiting = new Map();
  /** @type {{ command: Command, waiter?: Waiter }[]} */
  #held = [];
  /** @type {State | null} The present player's, which the page sees only once the run is restored. */
  #offered = null;
  #backup = new Backup((command) => this.#ask(command));
  #tickets = 0;
  #framesDue = 0;
  #retry = RETRY.first;

  /**
   * @param {Part} part
   * @param {Listener} listener It hears nothing before this has returned.
   */
  constructor(part, listener) {
    this.#part = part;
    this.#emit = listener;
    queueMicrotask(() => this.#emit("connection", this.connection));
    this.#open();
  }

  /** Ends the connection for good, and fails the requests that have no answer yet. */
  close() {
    this.#closed = true;
    this.#transport?.close();
    this.#abandon();
    for (const { waiter } of this.#held.splice(0)) waiter?.reject(new Error(LOST));
  }

  /** @type {Host["send"]} */
  send = (command) => this.#submit(command);

  /** @type {Host["request"]} */
  request = (command) => new Promise((resolve, reject) => this.#submit(command, { resolve, reject }));

  wantFrame = () => {
    if (this.connection.status !== "open" || this.#framesDue >= FRAMES_OUTSTANDING) return;
    this.#framesDue += 1;
    this.#post({ type: "frame" });
  };

  /**
   * @param {Command} command
   * @param {Waiter} [waiter]
   */
  #submit(command, waiter) {
    const limit = this.hello?.limits.fileBytes ?? Infinity;
    const size = "text" in command ? command.text.length : "link" in command ? command.link.length : 0;
    if (size > limit) {
      // The player would refuse it too, but a server hangs up on a message that is far too long.
      this.#fail(`this is too large: the studio opens at most ${limit / 1e6} MB`, waiter);
    } else if (this.connection.status === "open") {
      this.#post(command, waiter);
      this.#backup.notice(command);
    } else if (this.#held.length < HELD_COMMANDS) {
      this.#held.push({ command, waiter });
    } else {
      this.#fail("there is no connection to the simulation", waiter);
    }
  }

  /**
   * @param {{ type: string, file?: Blob }} command
   * @param {Waiter} [waiter]
   */
  #post({ file, ...command }, waiter) {
    for (let at = 0; file && at < file.size; at += PIECE) this.#transport?.send(file.slice(at, at + PIECE));
    const ticket = waiter && ++this.#tickets;
    if (ticket) this.#waiting.set(ticket, waiter);
    this.#transport?.send(JSON.stringify({ ...command, ticket }));
  }

  /**
   * A request of the client's own, which does not wait for the connection to count as open.
   *
   * @param {{ type: string }} command
   * @returns {Promise<any>}
   */
  #ask(command) {
    return new Promise((resolve, reject) => {
      if (this.#transport) this.#post(command, { resolve, reject });
      else reject(new Error("there is no connection to the simulation"));
    });
  }

  #open() {
    if (this.#closed) return;
    const open = KIND === "wasm" ? openWorker : openSocket;
    this.#transport = open(this.#part, {
      onMessage: (data) => this.#receive(data),
      onClose: () => this.#lose(),
    });
  }

  /** @param {string | ArrayBuffer} data */
  #receive(data) {
    const { type, ticket, value } = decode(data);
    const waiter = this.#waiting.get(ticket);
    this.#waiting.delete(ticket);
    if (type === "frame") {
      this.#framesDue -= 1;
      this.#emit("frame", (this.frame = value));
    } else if (type === "state") {
      this.#offered = value;
      if (this.connection.status === "open") this.#emit("state", (this.state = value));
    } else if (type === "hello") {
      void this.#greet(value);
    } else if (type === "lesson" || type === "recording") {
      this.#emit(type, value);
    } else if (type === "error") {
      this.#fail(value.message, waiter);
    } else {
      waiter?.resolve(value);
    }
  }

  /** @param {Hello} hello */
  async #greet(hello) {
    const transport = this.#transport;
    const trouble = this.state && (await this.#backup.restore(this.state, this.frame));
    if (transport !== this.#transport) return;
    this.#retry = RETRY.first;
    this.#emit("connection", (this.connection = { status: "open", kind: KIND }));
    if (!this.hello) this.#emit("hello", (this.hello = hello));
    if (this.#offered) this.#emit("state", (this.state = this.#offered));
    if (trouble) this.#fail(trouble);
    for (const { command, waiter } of this.#held.splice(0)) this.#submit(command, waiter);
    void this.#backup.refresh();
  }

  #abandon() {
    this.#transport = this.#offered = null;
    this.#framesDue = 0;
    for (const { reject } of this.#waiting.values()) {
      reject(new Error(LOST));
    }
    this.#waiting.clear();
  }

  #lose() {
    this.#abandon();
    if (this.connection.status !== "lost") {
      this.#emit("connection", (this.connection = { status: "lost", kind: KIND }));
    }
    setTimeout(() => this.#open(), this.#retry);
    this.#retry = Math.min(2 * this.#retry, RETRY.longest);
  }

  /**
   * @param {string} message
   * @param {Waiter} [waiter]
   */
  #fail(message, waiter) {
    if (waiter) waiter.reject(new Error(message));
    else this.#emit("error", { message });
  }
}
