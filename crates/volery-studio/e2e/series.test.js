/** The plots' memory, which no browser test runs long enough to fill. */

import assert from "node:assert/strict";
import { test } from "node:test";

import { Series } from "../page/ui/series.js";

const steps = (series) => series.samples.map(([step]) => step);

test("a long run stays within the capacity, evenly covered from start to end", () => {
  const series = new Series(100);
  for (let step = 0; step <= 100_000; step += 1) series.add([step, 0.5, 4]);
  const kept = steps(series);
  assert.ok(kept.length > 50 && kept.length <= 100);
  assert.equal(kept[0], 0);
  const gaps = [...kept.slice(1), 100_000].map((step, at) => step - kept[at]);
  assert.ok(Math.max(...gaps) <= 2_000);
});

test("a sample from the past replaces all that followed it", () => {
  const series = new Series();
  for (let step = 0; step < 10; step += 1) series.add([step, 0.5, 4]);
  series.add([2, 1, 3]);
  assert.equal(
    series.csv(["polarization", "mean_speed"]),
    "step,polarization,mean_speed\n0,0.5,4\n1,0.5,4\n2,1,3\n",
  );
});
