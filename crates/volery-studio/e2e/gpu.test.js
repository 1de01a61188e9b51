/** The studio with its flocks on a GPU. Mesa's lavapipe will do. */

import assert from "node:assert/strict";
import { test } from "node:test";

import { startAll, startServer } from "./harness.js";
import { advance, button, complaint, openPaused, parameter, pickScene, seek, type } from "./user.js";

const { browser } = await startAll();

test("a run on the GPU winds back and replays exactly, and walkers are refused", async (t) => {
  const server = await startServer({ options: ["--device", "gpu"] });
  t.after(() => server.stop());
  const page = await openPaused(t, browser, server.url);
  await pickScene(page, "predator");
  const early = await advance(page, 10);
  await type(parameter(page, "cohesion.weight").box, 2.5);
  const late = await advance(page, 10);
  assert.equal(await seek(page, 10), early);
  assert.equal(await seek(page, 20), late);

  await pickScene(page, "corridor");
  await button(page, "Play").click();
  assert.match(await complaint(page), /walker runs only on the CPU/);
});
