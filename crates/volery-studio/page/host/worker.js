/** Drives the WebAssembly player: gives it the time and the page's commands, and posts its messages. Only the static site has it. */

import { XzReadableStream } from "xz-decompress";

import { WasmPlayer } from "./wasm.js";

/** How long the player may work, in milliseconds, before commands get their turn. */
const SLICE = 3;

/** @type {WasmPlayer} */
let player;
let timer = 0;
let awake = false;

// A message to oneself lets commands in as a timer would, but without the timer's least delay.
const alarm = new MessageChannel();
alarm.port1.onmessage = work;

function wake() {
  clearTimeout(timer);
  if (!awake) alarm.port2.postMessage(null);
  awake = true;
}

function work() {
  awake = false;
  const until = performance.now() + SLICE;
  let wait = 0;
  for (let now; wait === 0 && (now = performance.now()) < until;) {
    wait = player.work(now / 1000);
    for (const data of player.messages()) {
      postMessage(data, { transfer: typeof data === "string" ? [] : [data] });
    }
  }
  if (wait === 0) wake();
  else if (wait < Infinity) timer = setTimeout(wake, Math.ceil(1000 * wait));
}

/**
 * The player is in the middle of a call and cannot await this. In a worker, waiting holds up nothing else.
 *
 * @param {string} part
 */
function fetchPart(part) {
  const request = new XMLHttpRequest();
  request.open("GET", new URL(`${part}.wasm`, import.meta.url), false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200) throw new Error(`cannot fetch ${request.responseURL}: ${request.status}`);
  return request.response;
}

async function start() {
  const module = self.name === "playback" ? "playback.wasm.xz" : "volery.wasm.xz";
  const response = await fetch(new URL(module, import.meta.url));
  if (!response.ok || !response.body) throw new Error(`cannot fetch ${response.url}: ${response.status}`);
  player = await WasmPlayer.start(
    await new Response(new XzReadableStream(response.body)).arrayBuffer(),
    fetchPart,
  );
  // The page sends nothing before it has had the player's hello.
  let received = Promise.resolve();
  onmessage = ({ data }) => {
    // A file's pieces take a moment to read, and nothing may overtake them.
    received = received.then(async () => {
      player.receive(data instanceof Blob ? await data.arrayBuffer() : data);
      wake();
    });
    received.catch(reportError);
  };
  wake();
}

// Unlike a rejected promise, a reported error reaches the page.
start().catch(reportError);
