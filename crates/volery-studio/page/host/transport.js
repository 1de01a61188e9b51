/** The two ways to reach a player. Both carry the same messages. */

/** @typedef {{ send: (data: string | Blob) => void, close: () => void }} Transport No handler is called once it is closed. */
/** @typedef {"player" | "playback"} Part What is at the other end: a run, or a recording. */

/**
 * @typedef {object} Handlers
 * @property {(data: string | ArrayBuffer) => void} onMessage
 * @property {() => void} onClose Called at most once, and last.
 */

/**
 * A player in the `volery` process that served the page.
 *
 * @param {Part} part
 * @param {Handlers} handlers
 * @returns {Transport}
 */
export function openSocket(part, { onMessage, onClose }) {
  const address = new URL(`../${part}`, import.meta.url);
  address.protocol = "ws:";
  const socket = new WebSocket(address);
  socket.binaryType = "arraybuffer";
  socket.onmessage = (event) => onMessage(event.data);
  socket.onclose = onClose;
  return {
    send(data) {
      if (socket.readyState === WebSocket.OPEN) socket.send(data);
    },
    close() {
      socket.onmessage = socket.onclose = null;
      socket.close();
    },
  };
}

/**
 * A player compiled to WebAssembly, in a worker.
 *
 * @param {Part} part
 * @param {Handlers} handlers
 * @returns {Transport}
 */
export function openWorker(part, { onMessage, onClose }) {
  const worker = new Worker("host/worker.js", { type: "module", name: part });
  worker.onmessage = (event) => onMessage(event.data);
  const close = () => {
    worker.onmessage = worker.onerror = null;
    worker.terminate();
  };
  worker.onerror = () => {
    close();
    onClose();
  };
  return { send: (data) => worker.postMessage(data), close };
}
