/** The built package in Node, against the command line and three.js. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, mock, test } from "node:test";
import { pathToFileURL } from "node:url";

import { Matrix4, Quaternion, Vector3 } from "three";

import { VOLERY } from "../../volery-studio/e2e/harness.js";
import { PACKAGE } from "./built.js";

const { Simulation, TRANSFORM_LENGTH, VoleryError, load, scenes } = await import(
  pathToFileURL(path.join(PACKAGE, "index.js"))
);

const cwd = mkdtempSync(path.join(tmpdir(), "volery-"));
after(() => rmSync(cwd, { recursive: true }));
const run = (words) =>
  JSON.parse(execFileSync(VOLERY, ["run", ...words.split(" "), "--json"], { cwd, stdio: "pipe" }));

function assertNear(found, expected, within = 1e-3) {
  assert.equal(found.length, expected.length);
  found.forEach((value, at) =>
    assert.ok(Math.abs(value - expected[at]) < within, `${found} is not ${expected}`),
  );
}

function transforms(simulation, group) {
  const numbers = new Float32Array(TRANSFORM_LENGTH * simulation.count(group));
  const length = simulation.readTransforms(numbers, group);
  return Array.from({ length }, (_, at) => [
    ...numbers.subarray(TRANSFORM_LENGTH * at, TRANSFORM_LENGTH * (at + 1)),
  ]);
}

test("it has the command line's version and scenes, each with its hash", async () => {
  const { version } = JSON.parse(readFileSync(path.join(PACKAGE, "package.json"), "utf8"));
  const say = (word) => execFileSync(VOLERY, [word], { encoding: "utf8" }).trim();
  assert.equal(say("--version"), `volery ${version}`);
  const all = await scenes();
  assert.equal(all.length, say("scenes").split("\n").length);
  for (const { name } of all) {
    const simulation = await Simulation.open(name);
    simulation.step(40);
    assert.equal(simulation.hash, run(`${name} --steps 40`).hash, name);
  }
});

test("a scene's text, a seed and settings give the command line's trajectory and measures", async () => {
  const { text } = (await scenes()).find(({ name }) => name === "predator");
  const simulation = await Simulation.open(text, { seed: 2n ** 60n + 1n, set: { "groups.prey.count": 30 } });
  simulation.step(20);
  const native = run(`predator --seed ${2n ** 60n + 1n} --set groups.prey.count=30 --steps 20 --out run.csv`);
  const rows = readFileSync(path.join(cwd, "run.csv"), "utf8")
    .split("\n")
    .filter((row) => row.startsWith("20,"));
  const columns = (from, to) => rows.flatMap((row) => row.split(",").slice(from, to).map(Number));
  assert.deepEqual([...simulation.ids()], columns(2, 3));
  assertNear([...simulation.positions()], columns(4, 6), 1e-4);
  assertNear([...simulation.velocities()], columns(6, 8), 1e-6);
  assert.deepEqual(simulation.measures(), native.measures);
});

test("any frame rate gives the same run", async () => {
  const hash = run("standard --steps 60").hash;
  for (const rate of [24, 144]) {
    const simulation = await Simulation.open("standard");
    for (let frame = 0; frame < rate; frame++) simulation.advance(1 / rate);
    assert.deepEqual([simulation.steps, simulation.hash], [60, hash]);
  }
});

test("matrices are what three.js makes of the transforms, and turn +Z along the flight", async () => {
  const flock = await Simulation.open("starlings", { set: { "groups.starlings.count": 50 } });
  flock.setLayout({ origin: [30, 12, 20], scale: 2 });
  flock.setPoise({ lag: 0 });
  flock.setScale(3, 1.5);
  flock.step(10);
  const [matrices, positions, velocities] = [
    new Float32Array(16 * 60),
    flock.positions(),
    flock.velocities(),
  ];
  assert.equal(flock.readMatrices(matrices, "starlings"), 50);
  transforms(flock, "starlings").forEach((numbers, at) => {
    const [position, turn] = [new Vector3().fromArray(numbers), new Quaternion().fromArray(numbers, 3)];
    const expected = new Matrix4().compose(position, turn, new Vector3().setScalar(at === 3 ? 1.5 : 1));
    assertNear([...matrices.subarray(16 * at, 16 * at + 16)], expected.elements);
    const local = new Vector3().fromArray(positions, 3 * at).sub(new Vector3(30, 12, 20));
    assertNear(position.toArray(), local.multiplyScalar(2).toArray());
    const heading = new Vector3().fromArray(velocities, 3 * at).normalize();
    assertNear(new Vector3(0, 0, 1).applyQuaternion(turn).toArray(), heading.toArray(), 0.01);
  });
});

test("snapshots pass both ways between it and the command line", async () => {
  for (const name of ["predator", "families"]) {
    const { hash } = run(`${name} --steps 60`);
    run(`${name} --steps 30 --out native.snapshot`);
    const restored = await Simulation.restore(readFileSync(path.join(cwd, "native.snapshot")));
    restored.step(10);
    writeFileSync(path.join(cwd, "web.snapshot"), restored.save());
    restored.step(20);
    assert.deepEqual([restored.steps, restored.hash], [60, hash]);
    assert.equal(run("web.snapshot --steps 20").hash, hash);
  }
});

test("agents are spawned, driven and removed by their ids, also in a snapshot", async () => {
  const flock = await Simulation.open("standard", { set: { "groups.birds.count": 3 } });
  const id = flock.spawn("birds", new Vector3(10, 20, 0), [120, 0]);
  flock.remove(1);
  assert.deepEqual(
    [[...flock.ids()], [...flock.positions().subarray(4)]],
    [
      [0, 2, id],
      [10, 20],
    ],
  );
  const copy = await Simulation.restore(flock.save());
  for (const simulation of [flock, copy]) {
    simulation.drive(id, [50, 60]);
    simulation.step(3);
    assert.deepEqual([...simulation.positions().subarray(4)], [50, 60]);
    simulation.release(id);
    simulation.set({ "groups.birds.max_speed": 3 });
    assert.equal(simulation.startle([50, 60], 1e4), 3);
    simulation.step(3);
  }
  assert.equal(copy.hash, flock.hash);
  assert.equal(flock.scene().groups.birds.max_speed, 3);
});

test("targets and swarms' boxes move", async () => {
  const flock = await Simulation.open("[groups.birds]\ncount = 5\narrive = { point = [100, 100] }");
  flock.moveTarget("birds", [700, 300]);
  assert.deepEqual(flock.scene().groups.birds.arrive.point, [700, 300]);
  const swarm = await Simulation.open("swarm");
  swarm.moveVolume(swarm.groups[0], [500, 0, 0]);
  swarm.step();
  assert.ok(swarm.positions()[0] > 400);
});

test("a walker on the ground goes where it is sent, and says when it has arrived", async () => {
  const crowd = await Simulation.open(
    '[world]\nsize = [20, 20]\n[groups.people]\nmodel = "walker"\nagents = [[1, 1, 9, 1]]',
  );
  crowd.setLayout({ onGround: true });
  crowd.send(0, [1, 0, -6]);
  crowd.step(40);
  const [x, y, z] = transforms(crowd)[0];
  assert.ok(Math.abs(x - 1) < 0.5 && y === 0 && z < -2, `it is at ${[x, y, z]}`);
  crowd.step(1000);
  assert.ok(crowd.finished && crowd.steps < 200);
  assert.deepEqual(
    crowd
      .events()
      .map(({ kind, id }) => [kind, id])
      .at(0),
    ["arrived", 0],
  );
  assert.deepEqual(crowd.events(), []);
});

test("errors name their cause, and change nothing", async () => {
  const flock = await Simulation.open("predator");
  const { hash } = flock;
  const cases = [
    [() => Simulation.open("predatr"), /did you mean `predator`/],
    [() => Simulation.open("mine.toml"), /pass the file's text/],
    [() => Simulation.open("[groups.a]\nmax_sped = 1"), /groups\.a\.max_sped.*line 2.*max_speed/],
    [() => Simulation.open('[groups.a]\nagents = "a.csv"'), /groups\.a\.agents: names a file/],
    [() => Simulation.open("classic", { sed: 1 }), /sed: is no option/],
    [() => Simulation.open("classic", { seed: -1 }), /seed: must be a whole number/],
    [() => Simulation.restore(flock.save().subarray(0, 99)), /snapshot/],
    [() => flock.set({ "groups.prey.count": 9, "groups.prey.max_speed": -1 }), /groups\.prey\.max_speed/],
    [() => Simulation.open("classic", { set: { "groups.birds.count": 1e8 } }), /at most 5000000/],
    [() => flock.set({ "groups.prey.count": 1e8 }), /at most 5000000/],
    [() => flock.advance(NaN), /seconds: must be a finite number/],
    [() => flock.advance(), /seconds/],
    [() => flock.step(1.5), /steps: must be a whole number/],
    [() => flock.readMatrices(new Float32Array(16)), /room for 1 of \d+ agents/],
    [() => flock.readMatrices([], "prey"), /must be a Float32Array/],
    [() => flock.count("pray"), /did you mean `prey`/],
    [() => flock.spawn("prey", [1, NaN]), /position: must be two or three finite numbers/],
    [() => flock.remove(9999), /no agent has the id 9999/],
  ];
  for (const [misuse, message] of cases) {
    await assert.rejects(async () => misuse(), { constructor: VoleryError, message });
  }
  assert.throws(() => flock.set({ "world.edges": "soft" }), { key: "world.edges" });
  assert.equal(flock.hash, hash);
});

test("an engine that has trapped is not called again", async () => {
  const { Engine } = await import(pathToFileURL(path.join(PACKAGE, "engine.js")));
  const volery_js_reserve = mock.fn(() => {
    throw new WebAssembly.RuntimeError("unreachable");
  });
  const engine = new Engine({ volery_js_reserve });
  for (let call = 0; call < 2; call++) assert.throws(() => engine.call("scenes"), /want of memory/);
  assert.equal(volery_js_reserve.mock.callCount(), 1);
});

test("the engine can be loaded from elsewhere", async () => {
  await assert.rejects(load(path.join(cwd, "none.wasm")), /cannot load the engine.*none\.wasm/);
  await load(readFileSync(path.join(PACKAGE, "volery.wasm")));
  assert.equal((await Simulation.open("classic")).hash, run("classic --steps 0").hash);
});
