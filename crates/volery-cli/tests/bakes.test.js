/** Baked animations, as the Khronos validator and an independent reader see them. `VOLERY` names the binary. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { NodeIO } from "@gltf-transform/core";
import validator from "gltf-validator";

const VOLERY = path.resolve(
  process.env.VOLERY ?? fileURLToPath(new URL("../../../target/debug/volery", import.meta.url)),
);

const WRAPPED = `steps = 120
  world = { size = [160, 90], origin = [500000.25, 5600000] }
  groups.birds.count = 12
  obstacles = [
    { shape = "circle", center = [500040, 5600040], radius = 6 },
    { shape = "box", center = [500080, 5600020], size = [8, 4] },
    { shape = "polygon", points = [[500100, 5600050], [500120, 5600050], [500110, 5600055], [500110, 5600070]] },
  ]`;

const SOURCE = `steps = 300
  world.walkable = "POLYGON ((0 0, 9 0, 9 4, 0 4, 0 0), (4 1, 5 1, 5 2, 4 2, 4 1))"
  [groups.people]
  model = "walker"
  area = [[0.5, 0.5], [1.5, 3.5]]
  source = { rate = 1, start = 1 }
  exits = [[[8, 0], [9, 4]]]`;

/** Runs a built-in scene or the text of one, has the validator pass its bake, and reads that and its CSV. */
async function bake(t, scene, ...options) {
  const cwd = mkdtempSync(path.join(tmpdir(), "volery-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  writeFileSync(path.join(cwd, "scene.toml"), scene);
  const words = [
    "run",
    scene.includes("=") ? "scene.toml" : scene,
    "-o",
    "run.glb",
    "-o",
    "run.csv",
    ...options,
  ];
  execFileSync(VOLERY, words, { cwd, stdio: "pipe" });

  const bytes = new Uint8Array(readFileSync(path.join(cwd, "run.glb")));
  const { issues } = await validator.validateBytes(bytes);
  assert.deepEqual(
    issues.messages.filter((message) => message.severity < 2),
    [],
  );

  const root = (await new NodeIO().readBinary(bytes)).getRoot();
  const nodes = new Map(root.listNodes().map((node) => [node.getName(), node]));
  assert.equal(nodes.size, root.listNodes().length, "names are unique");
  const channels = root.listAnimations().flatMap((animation) => animation.listChannels());
  const [header, ...lines] = readFileSync(path.join(cwd, "run.csv"), "utf8").trim().split("\n");
  const rows = lines.map((line) =>
    Object.fromEntries(
      line.split(",").map((cell, at) => [header.split(",")[at], Number.isNaN(+cell) ? cell : +cell]),
    ),
  );

  /** A node's property at a time, as the specification has players work it out. */
  function sample(name, property, time) {
    const node = nodes.get(name);
    const sampler = channels
      .find((it) => it.getTargetNode() === node && it.getTargetPath() === property)
      ?.getSampler();
    if (!sampler) return node.get(property);
    const [times, now] = [sampler.getInput().getArray(), Math.fround(time)];
    const key = Math.max(
      times.findLastIndex((at) => at <= now),
      0,
    );
    const from = sampler.getOutput().getElement(key, []);
    if (sampler.getInterpolation() === "STEP" || key === times.length - 1 || now < times[0]) return from;
    const [to, share] = [
      sampler.getOutput().getElement(key + 1, []),
      (now - times[key]) / (times[key + 1] - times[key]),
    ];
    return from.map((part, axis) => part + (to[axis] - part) * share);
  }
  const position = (name, time) => {
    const origin = nodes.get(name).getParentNode().getTranslation();
    return sample(name, "translation", time).map((part, axis) => part + origin[axis]);
  };
  /** Where a node's +z points. */
  const front = (name, time) => {
    const [x, y, z, w] = sample(name, "rotation", time);
    return [2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)];
  };
  return { root, nodes, rows, sample, position, front };
}

function assertNear(actual, expected, within) {
  const apart = Math.hypot(...expected.map((part, axis) => part - actual[axis]));
  assert.ok(apart <= within, `${actual} is not within ${within} of ${expected}`);
}

test("a swarm's objects keep their names, share meshes and follow the CSV", async (t) => {
  const { root, nodes, rows, position } = await bake(
    t,
    "swarm",
    "--steps",
    "90",
    "--every",
    "3",
    "--speed",
    "0.5",
  );
  assert.equal(rows.length, 31 * 31);
  for (const { step, id, x, y, z } of rows) {
    assertNear(position(id < 30 ? `Boid_${id + 1}` : "Predator_1", step / 30), [x, y, z], 1e-5);
  }
  assert.deepEqual(
    root.listMeshes().map((mesh) => mesh.getName()),
    ["icosphere", "cube"],
  );
  assertNear(nodes.get("Predator_1").getScale(), [0.8, 0.8, 0.8], 1e-6);
});

test("birds in 3D face their way", async (t) => {
  const { nodes, rows, front } = await bake(t, "aviary", "--steps", "60", "--set", "groups.birds.count=40");
  const agreements = rows.map(({ step, id, vx, vy, vz }) => {
    const [x, y, z] = front(`birds_${id}`, step / 60);
    return (x * vx + y * vy + z * vz) / Math.hypot(vx, vy, vz);
  });
  assert.ok(agreements.sort((a, b) => a - b)[rows.length / 10] > 0.85);
  assertNear(nodes.get("obstacle_1").getScale(), [35, 150, 35], 0);
});

test("a 2D flock on a map lies on the ground, keeps its digits and never streaks across the world", async (t) => {
  const { rows, position, front } = await bake(t, WRAPPED);
  let laps = 0;
  rows.forEach(({ step, id, x, y, vx, vy }, row) => {
    const name = `birds_${id}`;
    assertNear(position(name, step / 60), [x, 0, -y], 1e-4);
    if (step === 0) return assertNear(front(name, 0), [vx / 4, 0, -vy / 4], 1e-3);
    const last = rows[row - 12];
    if (Math.hypot(x - last.x, y - last.y) < 20) return;
    laps++;
    for (let share = 0; share < 1; share += 1 / 512) {
      const [east, , south] = position(name, (step - share) / 60);
      assert.ok([last, { x, y }].some((end) => Math.hypot(east - end.x, south + end.y) < 4.1));
    }
  });
  assert.ok(laps > 20);
});

test("walkers from a source show only while they are there, in real time", async (t) => {
  const { nodes, rows, sample, position } = await bake(t, SOURCE);
  for (const { time, id, x, y } of rows) assertNear(position(`people_${id}`, time), [x, 0, -y], 1e-5);
  const ids = new Set(rows.map((row) => row.id));
  assert.ok(ids.size > 10 && !rows.some(({ id, step }) => id === 0 && step === 300));
  for (const id of ids) {
    const steps = new Set(rows.filter((row) => row.id === id).map((row) => row.step));
    for (let step = 0; step <= 300; step++) {
      assert.equal(sample(`people_${id}`, "scale", step * 0.05)[0] > 0, steps.has(step), `${id} at ${step}`);
    }
  }
  assert.ok(nodes.has("floor") && nodes.has("walls"));
});

test("names are text, and an object keeps one that an agent would have had", async (t) => {
  const scene = `steps = 0
    world.size = [9, 9, 9]
    groups.a.count = 1
    objects = [{ name = "a_0", position = [1, 2, 3], rotation = [0, 90, 0] }, { name = '"é\\', position = [0, 0, 0] }]`;
  const { nodes, position, front } = await bake(t, scene);
  assert.deepEqual([...nodes.keys()], ["a_0_2", "a_0", '"é\\', "world"]);
  assertNear([...position("a_0", 0), ...front("a_0", 0)], [1, 2, 3, 1, 0, 0], 1e-6);
});

test("an empty scene is a valid file", async (t) => {
  const { nodes } = await bake(t, "steps = 5\ngroups.nobody.count = 0");
  assert.deepEqual([...nodes.keys()], ["world"]);
});
