/** The editor on both hosts: a swarm from nothing to a file, and a Brakeza3D file with members missing. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { VOLERY, eventually, internals, startAll } from "./harness.js";
import {
  advance,
  becomes,
  button,
  complaint,
  download,
  openFile,
  openPaused,
  restsAt,
  type,
} from "./user.js";

const HIVE = {
  weather: null,
  objects: [
    { name: "Hive", type: 12, boids: ["<b>Bee</b>", "Stray"], predators: ["Wasp"] },
    { name: "<b>Bee</b>", type: 2, position: { x: 1, y: 2, z: 3 }, scripts: ["buzz.lua"] },
    { name: "Rock", type: 2, scale: 1, position: { x: -5, y: -3, z: 2 }, model: "cube.fbx" },
  ],
};

const { browser, servers } = await startAll("native", "wasm");

const objects = (page) => page.getByRole("listbox", { name: "Objects" }).getByRole("option");
const box = (page, name) => page.locator("#editor").getByLabel(name, { exact: true });
const agents = (page) => page.locator("#agent-count").textContent();
const position = (page) =>
  Promise.all([..."xyz"].map(async (axis) => Number(await box(page, `Position ${axis}`).inputValue())));
const saved = async (page) => JSON.parse((await download(page, "Save JSON")).bytes);

async function openEditor(t, url, file) {
  const page = await openPaused(t, browser, url);
  if (file) await openFile(page, "hive.json", JSON.stringify(file));
  await button(page, "Editor").click();
  if (!file) await button(page, "New scene").click();
  await button(page, "Add Object").waitFor();
  return page;
}

async function add(page, kind, count = 1) {
  await button(page, "Add Object").click();
  await box(page, "How many meshes").fill(String(count));
  await button(page, kind).click();
}

async function choose(page, name) {
  await box(page, "Filter the objects").fill(name);
  await objects(page).first().click();
  await becomes(() => box(page, "Name").inputValue(), name);
  await box(page, "Filter the objects").fill("");
}

/** Where a point of a scene with the default box shows on the page. */
async function pixelOf(page, point) {
  const handle = await internals(page);
  await page.evaluate(
    () => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))),
  );
  const [x, y] = await handle.evaluate(({ stage }, at) => stage.locate(at.map((part) => part + 10)), point);
  const corner = await page.locator("#stage").boundingBox();
  return [corner.x + x, corner.y + y];
}

async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 6 });
  await page.mouse.up();
}

for (const name of Object.keys(servers)) {
  test(`${name}: a swarm is built from nothing, and either file runs to the hash on show`, async (t) => {
    const page = await openEditor(t, servers[name].url);
    await add(page, "Swarm");
    await add(page, "Icosphere", 12);
    await add(page, "Cube");
    await choose(page, "Swarm_1");
    const titles =
      "Swarm Members,Volume,Boid weights,Movement,Center attraction,Predator avoidance,Global bias";
    assert.deepEqual(await page.locator("#editor .sections summary").allTextContents(), titles.split(","));

    await box(page, "Object to assign").selectOption("Cube_1");
    await button(page, "Assign as predator").click();
    await box(page, "Object to assign").selectOption("All 12 unassigned");
    await button(page, "Assign as boid").click();
    await becomes(() => agents(page), "13");
    await button(page, "Remove Icosphere_1").click();
    await becomes(() => agents(page), "12");

    await box(page, "Debug AABB").check();
    await type(box(page, "Size y"), 6);
    await type(box(page, "Cohesion weight, typed"), 0.3);
    await type(box(page, "Name"), "Gnats");
    await button(page, "Delete Gnats").waitFor();
    const swarm = (await saved(page)).objects.at(-1);
    assert.deepEqual(
      [swarm.name, swarm.debug, swarm.size.y, swarm.cohesionWeight, swarm.boids.length, swarm.predators],
      ["Gnats", true, 6, 0.3, 11, ["Cube_1"]],
    );

    await button(page, "Restart").click();
    await restsAt(page, 0);
    const hash = await advance(page, 20);
    for (const format of ["JSON", "TOML"]) {
      const { path } = await download(page, `Save ${format}`);
      assert.equal(JSON.parse(execFileSync(VOLERY, ["run", path, "--steps", "20", "--json"])).hash, hash);
    }
  });

  test(`${name}: pending members show, survive saving, and can be made`, async (t) => {
    const page = await openEditor(t, servers[name].url, HIVE);
    assert.match(await page.locator("#notes").textContent(), /Pending.*Stray.*Wasp/);
    assert.equal(JSON.stringify(JSON.parse((await download(page, "Save")).bytes)), JSON.stringify(HIVE));
    await choose(page, "Hive");
    const members = () => page.getByRole("list", { name: "Members" }).getByRole("listitem").allTextContents();
    await becomes(members, ["Wasppredator, pending", "<b>Bee</b>boid", "Strayboid, pending"]);

    await button(page, "Load members").click();
    await page.getByText("1 member loaded. No object is called Wasp, Stray.").waitFor();
    await button(page, "Create the missing objects").click();
    await page.getByText("3 members loaded. None is missing.").waitFor();
    await becomes(() => agents(page), "3");
    assert.equal(await page.locator("#notes").textContent(), "");

    await openFile(page, "bad.json", JSON.stringify(HIVE).replace("Rock", "Hive"));
    assert.match(await complaint(page), /duplicate name "Hive"/);
  });

  test(`${name}: things are picked and dragged in the view, and keys undo that`, async (t) => {
    const page = await openEditor(t, servers[name].url, HIVE);
    const rock = await pixelOf(page, [-5, -3, 2]);
    await page.mouse.click(...rock);
    await becomes(() => box(page, "Name").inputValue(), "Rock");
    const arm = await pixelOf(page, [-5, 0, 2]);
    await drag(page, arm, [arm[0], arm[1] - 40]);
    const lifted = await eventually(async () => {
      const [x, y, z] = await position(page);
      assert.ok(x === -5 && y > 0 && z === 2, `${[x, y, z]}`);
      return (await saved(page)).objects[2].position;
    });
    await page.keyboard.press("Control+z");
    await becomes(() => position(page), [-5, -3, 2]);
    await page.keyboard.press("Control+Shift+z");
    await becomes(() => position(page), Object.values(lifted));
    await page.keyboard.press("Delete");
    await becomes(() => objects(page).count(), 2);
    await button(page, "Undo").click();
    await becomes(() => objects(page).count(), 3);

    const middle = await pixelOf(page, [0, 0, 0]);
    await page.mouse.click(...middle);
    await becomes(() => box(page, "Name").inputValue(), "Hive");
    await drag(page, await pixelOf(page, [0, 0, 0]), [middle[0] + 60, middle[1]]);
    await eventually(async () => assert.ok((await saved(page)).objects[0].position.x > 2));
  });
}

test("the list holds thousands of objects, and the arrow keys go through it", async (t) => {
  const page = await openEditor(t, servers.native.url);
  await add(page, "Bird", 3000);
  await becomes(() => box(page, "Name").inputValue(), "Bird_3000");
  assert.ok((await objects(page).count()) < 40);
  await choose(page, "Bird_1234");
  await page.getByRole("listbox", { name: "Objects" }).press("ArrowDown");
  await becomes(() => page.locator("#chosen-object").textContent(), "Bird_1235");
});
