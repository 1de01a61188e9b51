/** The player as a WebAssembly module, behind the few functions that `src/wasm.rs` exports. */

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} volery_reserve
 * @property {() => void} volery_receive
 * @property {() => void} volery_receive_bytes Only the playback has it.
 * @property {(now: number) => number} volery_work
 * @property {() => number} volery_next_message
 * @property {() => number} volery_buffer_start
 * @property {() => number} volery_buffer_length
 */

/** What `volery_next_message` says that it has put in the buffer. */
const [NOTHING, TEXT] = [0, 1];

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

export class WasmPlayer {
  #wasm;

  /**
   * @param {BufferSource} bytes The module.
   * @param {() => BufferSource} fetchLab Gets the functions that `site/shrink.js` took out, when one is first called.
   */
  static async start(bytes, fetchLab) {
    const module = await WebAssembly.compile(bytes);
    /** @type {WebAssembly.Exports | undefined} */
    let lab;
    /** @type {(name: string) => (...values: unknown[]) => unknown} */
    const standIn =
      (name) =>
      (...values) => {
        lab ??= new WebAssembly.Instance(new WebAssembly.Module(fetchLab()), { player: instance.exports })
          .exports;
        return /** @type {Function} */ (lab[name])(...values);
      };
    const standIns = WebAssembly.Module.imports(module).map(({ name }) => [name, standIn(name)]);
    const instance = await WebAssembly.instantiate(module, { lab: Object.fromEntries(standIns) });
    return new WasmPlayer(/** @type {Exports} */ (/** @type {unknown} */ (instance.exports)));
  }

  /** @param {Exports} wasm */
  constructor(wasm) {
    this.#wasm = wasm;
  }

  /** @param {string | ArrayBuffer} data A command, or for a playback the next part of a file. */
  receive(data) {
    const bytes = typeof data === "string" ? encoder.encode(data) : new Uint8Array(data);
    this.#view(this.#wasm.volery_reserve(bytes.length), bytes.length).set(bytes);
    if (typeof data === "string") this.#wasm.volery_receive();
    else this.#wasm.volery_receive_bytes();
  }

  /**
   * Does one small piece of work.
   *
   * @param {number} now In seconds, from any start.
   * @returns {number} The seconds until there is more; infinite if only a command can bring any.
   */
  work(now) {
    return this.#wasm.volery_work(now);
  }

  /** @returns {Generator<string | ArrayBuffer>} The messages that are ready. */
  *messages() {
    for (let kind; (kind = this.#wasm.volery_next_message()) !== NOTHING;) {
      const bytes = this.#view(this.#wasm.volery_buffer_start(), this.#wasm.volery_buffer_length());
      yield kind === TEXT ? decoder.decode(bytes) : bytes.slice().buffer;
    }
  }

  /**
   * Valid only until the next call into the module, whose memory may then grow.
   *
   * @param {number} start An address, which arrives signed.
   * @param {number} length
   */
  #view(start, length) {
    return new Uint8Array(this.#wasm.memory.buffer, start >>> 0, length);
  }
}
