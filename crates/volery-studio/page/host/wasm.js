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
   * @param {(part: string) => BufferSource} fetchPart Gets one that `site/split.js` took out, when it is first called.
   */
  static async start(bytes, fetchPart) {
    const module = await WebAssembly.compile(bytes);
    /** @type {Record<string, WebAssembly.Exports>} */
    const parts = {};
    /** @type {Record<string, WebAssembly.ModuleImports>} */
    const standIns = {};
    for (const { module: part, name } of WebAssembly.Module.imports(module)) {
      (standIns[part] ??= {})[name] = (/** @type {unknown[]} */ ...values) => {
        parts[part] ??= new WebAssembly.Instance(new WebAssembly.Module(fetchPart(part)), {
          player: instance.exports,
        }).exports;
        return /** @type {Function} */ (parts[part][name])(...values);
      };
    }
    const instance = await WebAssembly.instantiate(module, standIns);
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
