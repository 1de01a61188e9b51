// A user's program. `scripts/release-check npm` checks it against the installed package's types, and runs it.

import { type AgentEvent, Simulation, VoleryError } from "volery";

const flock: Simulation = await Simulation.open("predator", { seed: 7n, set: { "groups.prey.count": 50 } });
flock.setLayout({ origin: { x: 640, y: 360 }, onGround: true });
flock.stepsPerSecond = 120;
const steps: number = flock.advance(0.1);
const count: number = flock.readMatrices(new Float32Array(16 * flock.count("prey")), "prey");
const copy = await Simulation.restore(flock.save());
const events: AgentEvent[] = copy.events();
if (steps !== 12 || count !== 50 || copy.hash !== flock.hash || events.length > 0)
  throw new Error("it ran amiss");

try {
  // @ts-expect-error A list is no Float32Array.
  flock.readMatrices([]);
  throw new Error("a list was taken");
} catch (error) {
  if (!(error instanceof VoleryError) || error.key !== "into") throw error;
}
