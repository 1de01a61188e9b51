/** Reads a player's messages. */

const utf8 = new TextDecoder();

/**
 * Text is JSON. Bytes are a frame: the length of its JSON header as a little-endian u32, that header,
 * the instances and the bodies, which are not copied.
 *
 * @param {string | ArrayBuffer} data
 * @returns {{ type: "hello" | "state" | "frame" | "reply" | "error" | "lesson" | "recording", ticket: number, value: any }} The ticket
 *   is 0 unless the message answers a request.
 */
export function decode(data) {
  if (typeof data === "string") return { ticket: 0, ...JSON.parse(data) };
  const length = new DataView(data).getUint32(0, true);
  const header = JSON.parse(utf8.decode(new Uint8Array(data, 4, length)));
  const end =
    4 +
    length +
    header.stride * /** @type {number[]} */ (header.counts).reduce((sum, count) => sum + count, 0);
  const [instances, bodies] = [new Uint8Array(data, 4 + length, end - 4 - length), new Uint8Array(data, end)];
  return { type: "frame", ticket: 0, value: { ...header, instances, bodies } };
}
