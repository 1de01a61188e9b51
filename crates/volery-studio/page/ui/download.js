/** Hands files to the user. */

import { html } from "./dom.js";

/** @import { Host } from "../host/protocol.js" */

/** How long the browser gets to read a file before its memory is freed, in milliseconds. */
const READING_TIME = 60_000;

/**
 * @param {Blob} blob
 * @param {string} name
 */
export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), READING_TIME);
}

/**
 * A file's name, after the scene and its present step.
 *
 * @param {Host} host
 * @param {string} extension
 */
export function fileName(host, extension) {
  const scene = host.state?.name.replace(/\.[^.]*$/, "") || "volery";
  return `${scene}-${host.frame?.number ?? host.frame?.step ?? 0}.${extension}`;
}
