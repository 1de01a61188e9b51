/** Times the package that `scripts/build-npm` has built: the best of five rounds, in processor time. */

import { Simulation } from "../target/npm/index.js";

function milliseconds(calls, work) {
  const rounds = Array.from({ length: 5 }, () => {
    const start = process.cpuUsage();
    for (let call = 0; call < calls; call++) work();
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000 / calls;
  });
  return Number(Math.min(...rounds).toPrecision(2));
}

const rows = [];
for (const agents of [100, 10_000, 100_000]) {
  const size = [1280, 720].map((side) => side * Math.sqrt(agents / 150));
  const flock = await Simulation.open("standard", {
    set: { "groups.birds.count": agents, "world.size": size },
  });
  const [matrices, calls] = [new Float32Array(16 * agents), 1e6 / agents];
  flock.step(calls);
  rows.push({
    agents,
    "step (ms)": milliseconds(calls, () => flock.step()),
    "readMatrices (ms)": milliseconds(calls, () => flock.readMatrices(matrices)),
  });
}
console.table(rows);
