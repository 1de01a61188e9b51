/** Steps a scene through the npm package, and prints the seconds and the hash as JSON: npm.js PACKAGE SCENE STEPS */

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [folder, file, steps] = process.argv.slice(2);
const { Simulation } = await import(pathToFileURL(`${folder}/index.js`).href);

/** @param {() => unknown} work */
function seconds(work) {
  const start = performance.now();
  work();
  return (performance.now() - start) / 1000;
}

const open = () => Simulation.open(readFileSync(file, "utf8"));
let world = await open();
// Node optimises a module only once it is hot, which a small run would not wait for.
if (world.count() < 100_000) {
  world.step(Number(steps));
  world = await open();
}
const stepping = seconds(() => world.step(Number(steps)));
const matrices = new Float32Array(16 * world.count());
const readings = Array.from({ length: 3 }, () => seconds(() => world.readMatrices(matrices)));
console.log(
  JSON.stringify({ stepping_seconds: stepping, hash: world.hash, reading_seconds: Math.min(...readings) }),
);
