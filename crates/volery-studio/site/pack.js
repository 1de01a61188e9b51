/** Writes the page for the static site, bundled and minified, into the folder that its argument names. */

import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

const PAGE = fileURLToPath(new URL("../page", import.meta.url));
const STYLE = /<link rel="stylesheet" href="([^"]+)" \/>/g;

const site = path.resolve(process.argv[2]);
/** @param {string} name */
const read = (name) => readFileSync(path.join(PAGE, name), "utf8");
const html = read("index.html");
const common = { absWorkingDir: PAGE, bundle: true, minify: true, charset: "utf8", outdir: site };

/** @type {import("esbuild").Plugin} */
const wasmHost = {
  name: "wasm host",
  setup: ({ onLoad }) => onLoad({ filter: /kind\.js$/ }, () => ({ contents: 'export const KIND = "wasm";' })),
};
await build({ ...common, entryPoints: ["host/worker.js", "ui/first-paint.js"], format: "esm" });
// The editor, the lessons and the guide become files such as `editor-HASH.js`, which the page fetches on demand.
await build({
  ...common,
  entryPoints: ["main.js"],
  format: "esm",
  splitting: true,
  chunkNames: "[name]-[hash]",
  plugins: [wasmHost],
});

const contents = [...html.matchAll(STYLE)].map(([, sheet]) => `@import "./${sheet}";`).join("");
await build({ ...common, stdin: { contents, loader: "css", resolveDir: PAGE }, entryNames: "style" });

// A file server sends no policy, so the page carries its own.
const policy = read("../page-policy.txt").trim().replace("script-src 'self'", "$& 'wasm-unsafe-eval'");
let sheets = 0;
const packed = html
  .replace(/<meta charset.*/, `$&<meta http-equiv="Content-Security-Policy" content="${policy}" />`)
  .replace(STYLE, () => (sheets++ === 0 ? '<link rel="stylesheet" href="style.css" />' : ""));
assert.ok(packed.includes(policy), "index.html has no <meta charset> for the policy to follow");
mkdirSync(path.join(site, "guide"));
for (const [name, text] of [
  ["index.html", packed],
  ["guide/text.htm", read("guide/text.htm")],
]) {
  writeFileSync(path.join(site, name), text.replace(/\n\s+/g, "\n"));
}
copyFileSync(path.join(PAGE, "icon.svg"), path.join(site, "icon.svg"));
