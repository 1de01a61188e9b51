/** The WebAssembly module, behind the two functions that `src/lib.rs` exports. */

import { VoleryError } from "./error.js";

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} volery_js_reserve
 * @property {(length: number) => number} volery_js_call
 */

/** The kinds of answer. The third is bytes. */
const [ERROR, JSON_TEXT] = [0, 1];
const NOTHING = new Uint8Array();

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/**
 * Loads the engine. Opening a scene does so by itself, from the `volery.wasm` beside this file, so call this first
 * only where that is elsewhere.
 *
 * @param {string | URL | BufferSource | WebAssembly.Module} [source] Its address, its bytes, or the module.
 * @returns {Promise<void>}
 */
export async function load(source) {
  if (source || !compiled) compiled = compile(source ?? new URL("./volery.wasm", import.meta.url));
  try {
    await compiled;
  } catch (error) {
    compiled = undefined;
    throw new VoleryError(`cannot load the engine: ${error instanceof Error ? error.message : error}`);
  }
}

/** @param {string | URL | BufferSource | WebAssembly.Module} source */
async function compile(source) {
  if (source instanceof WebAssembly.Module) return source;
  if (typeof source !== "string" && !("href" in source)) return WebAssembly.compile(source);
  const address = String(source);
  // Node fetches no files. Asked for like this, its module is no concern of a bundler's.
  const files = Reflect.get(globalThis, "process")?.getBuiltinModule?.("node:fs");
  if (files && !/^(https?|data|blob):/.test(address)) {
    return WebAssembly.compile(files.readFileSync(address.startsWith("file:") ? new URL(address) : address));
  }
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${response.url} answers ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** @type {(key: string, value: unknown) => unknown} JSON would turn these into null, or refuse them unnamed. */
function plain(key, value) {
  if (ArrayBuffer.isView(value)) return Array.from(/** @type {Float64Array} */ (value));
  if (typeof value === "number" && !Number.isFinite(value)) {
    throw new VoleryError(`${key}: must be a finite number, not ${value}`, key);
  }
  if (typeof value !== "bigint") return value;
  if (Number.isSafeInteger(Number(value))) return Number(value);
  throw new VoleryError(`${key}: ${value} is too large; only the option \`seed\` takes such a number`, key);
}

/** An instance of the module. Each has a memory of its own, which goes when nothing refers to it any more. */
export class Engine {
  #wasm;
  #stopped = false;
  #encoder = new TextEncoder();
  #decoder = new TextDecoder();

  static async start() {
    await load();
    const instance = await WebAssembly.instantiate(/** @type {WebAssembly.Module} */ (await compiled));
    return new Engine(/** @type {Exports} */ (/** @type {unknown} */ (instance.exports)));
  }

  /** @param {Exports} wasm */
  constructor(wasm) {
    this.#wasm = wasm;
  }

  /**
   * @param {unknown} request As `src/call.rs` has it.
   * @param {Uint8Array} [attached]
   * @returns {any} JSON, or a view of bytes that lasts until the next call.
   */
  call(request, attached = NOTHING) {
    const text = this.#encoder.encode(JSON.stringify(request, plain));
    const [kind, address, length] = this.#guarded(({ memory, volery_js_reserve, volery_js_call }) => {
      const start = volery_js_reserve(text.length + attached.length) >>> 0;
      const input = new Uint8Array(memory.buffer, start);
      input.set(text);
      input.set(attached, text.length);
      const answer = volery_js_call(text.length) >>> 0;
      return new Uint32Array(memory.buffer, answer, 3);
    });
    const bytes = new Uint8Array(this.#wasm.memory.buffer, address, length);
    if (kind !== ERROR && kind !== JSON_TEXT) return bytes;
    const value = JSON.parse(this.#decoder.decode(bytes));
    if (kind === ERROR) throw new VoleryError(value.message, value.key);
    return value;
  }

  /**
   * After a trap the module's state cannot be trusted.
   *
   * @template T
   * @param {(wasm: Exports) => T} work
   */
  #guarded(work) {
    try {
      if (!this.#stopped) return work(this.#wasm);
    } catch (error) {
      if (!(error instanceof WebAssembly.RuntimeError)) throw error;
      this.#stopped = true;
    }
    throw new VoleryError(
      "this simulation has stopped, most likely for want of memory: WebAssembly has at most 4 GB",
    );
  }
}
