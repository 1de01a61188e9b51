/** Seeks in a native studio as its page would, and prints the seconds and the hash as JSON: studio.js ADDRESS STEPS */

import { once } from "node:events";

const [address, steps] = process.argv.slice(2);
const socket = new WebSocket(new URL("player", address.replace("http", "ws")));
socket.binaryType = "arraybuffer";
socket.onclose = () => process.exit(1);

/** What waits for each ticket's answer, and under `frame` for the next frame's header. */
const waiting = new Map();
socket.onmessage = ({ data }) => {
  if (typeof data === "string") {
    const event = JSON.parse(data);
    if (event.type === "error") throw new Error(event.message);
    waiting.get(event.ticket)?.(event);
  } else {
    const header = new Uint8Array(data, 4, new DataView(data).getUint32(0, true));
    waiting.get("frame")?.(JSON.parse(new TextDecoder().decode(header)));
  }
};

/** @param {{ type: string, step?: number }} command */
function request(command) {
  const ticket = waiting.size + 1;
  socket.send(JSON.stringify({ ...command, ticket }));
  return new Promise((resolve) => waiting.set(command.type === "frame" ? "frame" : ticket, resolve));
}

await once(socket, "open");
await request({ type: "pause" });
await request({ type: "seek", step: 0 });
const start = performance.now();
await request({ type: "seek", step: Number(steps) });
const seconds = (performance.now() - start) / 1000;
const { hash } = await request({ type: "frame" });
console.log(JSON.stringify({ stepping_seconds: seconds, hash }));
process.exit();
