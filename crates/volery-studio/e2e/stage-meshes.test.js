/** What the stage draws of objects and swarms. */

import assert from "node:assert/strict";
import { test } from "node:test";

import { eventually, startAll } from "./harness.js";
import { driveStage } from "./stage-driver.js";

const { browser, servers } = await startAll("native");
const server = servers.native;

/** Which of red, green and blue a colour plainly is, if any. */
const hue = (color) =>
  ["red", "green", "blue"].find((_, at) =>
    color.every((part, other) => other === at || color[at] > part + 60),
  );

for (const dimensions of [2, 3]) {
  test(`in ${dimensions}D objects have their own size and colour, and follow edits`, async (t) => {
    const point = (...parts) => parts.slice(0, dimensions);
    const text = `
      objects = [
        { name = "boid", position = [${point(5, 5, 10)}], scale = 2, color = "lime" },
        { name = "rock", position = [${point(15, 12, 10)}], scale = 1.5, mesh = "cube", color = "red" },
        { name = "pearl", position = [${point(15, 12, 10)}], scale = 1, color = "blue" },
      ]
      [groups.swarm]
      model = "swarm"
      position = [${point(10, 10, 10)}]
      size = [${point(10, 10, 10)}]
      members = ["boid"]`;
    const stage = await driveStage(t, browser, server.url, text);
    const hueAt = async (...parts) => hue(await stage.colorAt(point(...parts)));
    assert.deepEqual(
      [await hueAt(6.5, 5, 10), await hueAt(8, 5, 10), await hueAt(15, 12, 10)],
      ["green", undefined, "red"],
    );

    await stage.request({ type: "set", path: "objects.1.position", value: point(15, 4, 10) });
    await eventually(async () =>
      assert.deepEqual([await hueAt(15, 12, 10), await hueAt(15, 4, 10)], ["blue", "red"]),
    );

    const isYellow = async () => {
      const [red, green, blue] = await stage.colorAt(point(12, 20, 20));
      return Math.min(red, green) > blue + 40;
    };
    assert.ok(!(await isYellow()));
    await stage.request({ type: "set", path: "groups.swarm.debug", value: true });
    await eventually(async () => assert.ok(await isYellow()));
  });
}
