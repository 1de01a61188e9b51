/** The two ways to reach a player. Both carry the same messages. */

/** @typedef {{ send: (text: string) => void }} Transport */

/**
 * @typedef {object} Handlers
 * @property {(data: string | ArrayBuffer) => void} onMessage
 * @property {() => void} onClose Called at most once, and last.
 */

/**
 * A player in the `volery` process that served the page.
 *
 * @param {Handlers} handlers
 * @returns {Transport}
 */
export function openSocket({ onMessage, onClose }) {
  const address = new URL("../player", import.meta.url);
  address.protocol = "ws:";
  const socket = new WebSocket(address);
  socket.binaryType = "arraybuffer";
  socket.onmessage = (event) => onMessage(event.data);
  socket.onclose = onClose;
  return {
    send(text) {
      if (socket.readyState === WebSocket.OPEN) socket.send(text);
    },
  };
}

/**
 * A player compiled to WebAssembly, in a worker.
 *
 * @param {Handlers} handlers
 * @returns {Transport}
 */
export function openWorker({ onMessage, onClose }) {
  const worker = new Worker("host/worker.js", { type: "module" });
  worker.onmessage = (event) => onMessage(event.data);
  worker.onerror = () => {
    worker.onmessage = worker.onerror = null;
    worker.terminate();
    onClose();
  };
  return { send: (text) => worker.postMessage(text) };
}
