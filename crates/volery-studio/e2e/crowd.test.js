/** Crowds on both hosts: how they look, their tools, their inspector and their end. */

import assert from "node:assert/strict";
import { test } from "node:test";

import { eventually, ready, startAll } from "./harness.js";
import { assertNear, driveStage } from "./stage-driver.js";
import {
  becomes,
  button,
  complaint,
  download,
  moment,
  openPaused,
  pickScene,
  restsAt,
  share,
} from "./user.js";

const HALL = `
  world = { size = [16, 9], walkable = [[1, 1], [15, 8]] }
  groups.east = { model = "walker", agents = [[3, 4]], goal = [13, 4], radius = 0.6 }
  groups.west = { model = "walker", agents = [[5, 4.5]], goal = [2, 6], radius = 0.6 }`;

const { browser, servers } = await startAll("native", "wasm");

const pick = (page, name) => page.getByRole("radio", { name, exact: true }).check();
const tools = (page) =>
  page.locator("#tools label:visible").evaluateAll((all) => all.map((one) => one.dataset.icon));

test("walkers are ladybirds of their true size that face their way, on their floor plan", async (t) => {
  const stage = await driveStage(t, browser, servers.native.url, HALL);
  const { colors, groups } = await stage.state();
  assertNear(await stage.colorAt([2.58, 4.12]), groups[0].color, 3);
  assertNear(await stage.colorAt([3.42, 4]), [16, 13, 18], 3);
  assertNear(await stage.colorAt([3, 4.7]), colors.background, 20);
  assertNear(await stage.colorAt([8.3, 0.4]), colors.solid, 3);
});

test("a crowd has its own tools on the same keys, and its own plots", async (t) => {
  const page = await openPaused(t, browser, servers.native.url);
  await pick(page, "Predator");
  await pickScene(page, "ladybirds-8");
  assert.deepEqual(await tools(page), ["inspect", "wall", "walker", "goal", "obstacle", "erase", "plan"]);
  assert.ok(await page.getByRole("radio", { name: "Inspect" }).isChecked());
  await page.keyboard.press("2");
  assert.ok(await page.getByRole("radio", { name: "Wall" }).isChecked());
  const { bytes } = await download(page, "Download the plots as CSV");
  assert.match(bytes.toString(), /^step,arrived,mean_speed,lane_order\n0,0,0,/);
  await pickScene(page, "standard");
  assert.deepEqual(await tools(page), ["inspect", "startle", "attract", "predator", "obstacle", "erase"]);
});

test("a wall of the plan is dragged square to itself, and the next try is set beside the last", async (t) => {
  const stage = await driveStage(t, browser, servers.native.url, HALL);
  const { page } = stage;
  await stage.request({ type: "seek", step: 2000 });
  const [, first] = /after (\S+) s/.exec(await page.getByText("Everyone has arrived").textContent());
  await pick(page, "Plan");
  await stage.drag(await stage.locate([5, 8]), await stage.locate([6, 7]));
  await becomes(async () => (await stage.state()).floor.plan[0].map(([, y]) => y), [1, 1, 7, 7]);

  await stage.request({ type: "set", path: "groups.*.speed", value: 0.8 });
  await stage.request({ type: "restart" });
  await stage.request({ type: "seek", step: 2000 });
  await page.getByText(`The try before took ${first} s.`).waitFor();
});

for (const [host, other] of [
  ["native", "wasm"],
  ["wasm", "native"],
]) {
  test(`${host}: walls, walkers and goals are placed by hand, and a link replays them on the other host`, async (t) => {
    const stage = await driveStage(t, browser, servers[host].url, HALL);
    const { page } = stage;
    const walls = async () => (await stage.state()).obstacles.length;

    await pick(page, "Wall");
    await stage.drag(await stage.locate([9, 2]), await stage.locate([9, 6]));
    await stage.click([11, 6]);
    await stage.click([13, 7]);
    await becomes(walls, 2);
    await stage.drag(await stage.locate([7.5, 0.5]), await stage.locate([7.5, 8.5]));
    assert.match(await complaint(page), /no way/);
    await pick(page, "Erase");
    await stage.click([12, 6.5]);
    await becomes(walls, 1);

    await pick(page, "Walker");
    await pick(page, "West");
    await stage.click([13, 2]);
    await becomes(async () => (await stage.frame()).counts, [1, 2]);
    await pick(page, "Goal");
    await stage.click([2, 2]);
    await eventually(async () => assertNear((await stage.state()).scene.groups.west.goal, [2, 2], 0.05));

    await pick(page, "Inspect");
    await stage.click([3, 4]);
    await becomes(() => page.locator("#inspected").textContent(), "Walker 0");
    assert.equal(await page.locator("#senses td").first().textContent(), "1");
    await pick(page, "Goal");
    await stage.click([4, 7]);
    await eventually(async () => assertNear((await stage.frame()).inspection.route.at(-1), [4, 7], 0.05));

    await stage.request({ type: "seek", step: 40 });
    const hash = await restsAt(page, 40);
    const link = new URL(await share(page));
    const second = await openPaused(t, browser, servers[other].url + link.hash);
    await ready(second);
    await second.locator('#timeline[max="40"]').fill("40");
    assert.equal(await restsAt(second, 40), hash);
  });

  test(`${host}: a crowd that has arrived says so, pauses, and can walk again`, async (t) => {
    const { page, request } = await driveStage(t, browser, servers[host].url, HALL);
    await request({ type: "speed", value: 100 });
    await button(page, "Play").click();
    await page.getByText(/Everyone has arrived, after \d+\.\d s/).waitFor();
    await button(page, "Play").waitFor();
    await becomes(() => page.locator("#arrived").textContent(), "2");
    const { step } = await moment(page);

    await request({ type: "speed", value: 0.1 });
    await button(page, "Walk again").click();
    await button(page, "Pause").waitFor();
    await page.locator("#finished").waitFor({ state: "hidden" });
    assert.ok((await moment(page)).step < step);
  });
}
