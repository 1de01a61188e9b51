/** Steering, rewinding, saving and sharing a run, on both hosts. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { test } from "node:test";

import { VOLERY, eventually, internals, ready, startAll } from "./harness.js";
import {
  advance,
  becomes,
  button,
  complaint,
  download,
  moment,
  openFile,
  openPaused,
  parameter,
  pickScene,
  playPast,
  restsAt,
  seek,
  share,
  type,
  useTool,
} from "./user.js";

const { browser, servers } = await startAll("native", "wasm");

const agents = (page) => page.locator("#agent-count").textContent();
const marks = async (page) => (await page.locator("#marks").getAttribute("d")).split("M").length - 1;
const timelineEnd = (page) => page.locator("#timeline").getAttribute("max");

for (const [host, other] of [
  ["native", "wasm"],
  ["wasm", "native"],
]) {
  test(`${host}: edits take effect in mid-flight, and a restart keeps them`, async (t) => {
    const page = await openPaused(t, browser, servers[host].url);
    await pickScene(page, "standard");
    await advance(page, 20);

    await type(parameter(page, "count").box, 210);
    await becomes(() => agents(page), "210");
    await useTool(page, "Predator", 0.3, 0.3);
    await becomes(() => agents(page), "211");
    assert.equal((await moment(page)).step, 20);

    await type(parameter(page, "max_speed").box, 2.5);
    await button(page, "Clear obstacles, added predators and attraction").click();
    await playPast(page, 25);
    await eventually(async () => assert.ok(Number(await page.locator("#mean-speed").textContent()) <= 2.5));

    await button(page, "Restart").click();
    const first = await restsAt(page, 0);
    assert.equal(await agents(page), "210");
    await type(page.getByRole("textbox", { name: "Seed" }), 77);
    await eventually(async () => assert.notEqual(await restsAt(page, 0), first));
  });

  test(`${host}: the timeline returns to any moment, and an edit there starts a new branch`, async (t) => {
    const page = await openPaused(t, browser, servers[host].url);
    const early = await advance(page, 10);
    await advance(page, 10);
    const weight = parameter(page, "alignment.weight").box;
    const original = await weight.inputValue();
    await type(weight, 0);
    const late = await advance(page, 20);
    await becomes(() => marks(page), 1);

    assert.equal(await seek(page, 10), early);
    await becomes(() => weight.inputValue(), original);
    assert.equal(await seek(page, 40), late);
    await becomes(() => weight.inputValue(), "0");

    await seek(page, 10);
    await type(parameter(page, "cohesion.weight").box, 3);
    await becomes(() => timelineEnd(page), "10");
    assert.notEqual(await advance(page, 30), late);
    assert.equal(await weight.inputValue(), original);

    const [header, ...rows] = String((await download(page, "Download the plots as CSV")).bytes)
      .trim()
      .split("\n");
    assert.equal(header, "step,polarization,mean_speed");
    const steps = rows.map((row) => parseInt(row));
    assert.deepEqual(
      steps,
      [...new Set(steps)].sort((a, b) => a - b),
    );
    const [step, polarization] = rows.at(-1).split(",").map(Number);
    assert.equal(step, 40);
    await becomes(() => page.locator("#polarization").textContent(), polarization.toFixed(2));
  });

  test(`${host}: an edited run has the same hash from its file, and from its link on ${other}`, async (t) => {
    const page = await openPaused(t, browser, servers[host].url);
    await pickScene(page, "predator");
    await advance(page, 5);
    await useTool(page, "Obstacle", 0.6, 0.5);
    await type(parameter(page, "separation.weight").box, 2.25);
    await advance(page, 5);
    await useTool(page, "Startle", 0.4, 0.5);
    await useTool(page, "Predator", 0.2, 0.7);
    await useTool(page, "Attract", 0.8, 0.3);
    const hash = await advance(page, 30);

    const saved = await download(page, "Save");
    writeFileSync(`${saved.path}.toml`, saved.bytes);
    const summary = JSON.parse(execFileSync(VOLERY, ["run", `${saved.path}.toml`, "--json"]));
    assert.deepEqual([summary.steps, summary.hash], [40, hash]);

    const link = new URL(await share(page));
    assert.equal(link.href.split("#")[0], servers[host].url);
    const replay = await openPaused(t, browser, servers[other].url + link.hash);
    await replay.getByRole("heading", { name: "Shared run" }).waitFor();
    await becomes(() => timelineEnd(replay), "40");
    assert.equal(await advance(replay, 40), hash);

    await pickScene(replay, "sparse");
    assert.equal(new URL(replay.url()).hash, "");
    await openFile(replay, saved.name, saved.bytes);
    await replay.getByRole("heading", { name: saved.name }).waitFor();
    await restsAt(replay, 0);
    assert.equal(await advance(replay, 40), hash);
  });

  test(`${host}: bad files, links and values leave the run alone, and markup stays text`, async (t) => {
    const page = await openPaused(t, browser, servers[host].url);
    const hash = await advance(page, 7);
    const link = new URL(await share(page)).hash;
    const speed = parameter(page, "max_speed").box;
    const topSpeed = await speed.inputValue();
    const group = '[groups.birds]\nmodel = "boids"\n';
    const follow = (fragment) => page.evaluate((text) => (location.hash = text), fragment);
    const drop = (text, repeats) =>
      page.evaluate(
        ([content, count]) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([content.repeat(count)], "dropped.toml"));
          document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        },
        [text, repeats],
      );

    for (const [attempt, reason] of [
      [() => openFile(page, "typo.toml", `${group}max_sped = 3`), /max_sped/],
      [() => openFile(page, "noise.toml", Buffer.from([0, 159, 146, 150, 255])), /\w/],
      [() => openFile(page, "crowd.toml", `${group}count = 2000000`), /agents/],
      [() => openFile(page, "table.toml", `${group}agents = "start.csv"`), /file/],
      [() => drop("# padding\n", 1_000_000), /too large/],
      [() => follow("#run=not-a-run"), /link/],
      [() => follow(link.slice(0, link.length / 2)), /link/],
      [() => follow(`#run=${"A".repeat(1_000_000)}`), /link/],
      [() => type(speed, -1), /max_speed/],
      [() => type(page.getByRole("textbox", { name: "Seed" }), "abc"), /whole number/],
    ]) {
      await attempt();
      assert.match(await complaint(page), reason);
      assert.deepEqual(await moment(page), { step: 7, hash });
    }
    assert.equal(await speed.inputValue(), topSpeed);

    const next = await advance(page, 1);
    await follow(link);
    await restsAt(page, 0);
    assert.equal(await advance(page, 8), next);

    const markup = "<img src=x onerror=alert(1)><b>bold</b>";
    await drop(`description = "${markup}"\n${group}`, 1);
    await becomes(() => page.locator("#scene-description").textContent(), markup);
    await openFile(page, "<i>.toml", `"${markup}" = 1`);
    await page.locator("#messages").getByText(markup).waitFor();
    assert.equal(await page.locator(":is(#panel header, #messages) :is(img, b, i)").count(), 0);
  });

  test(`${host}: two tabs keep to their own runs`, async (t) => {
    const first = await openPaused(t, browser, servers[host].url);
    const hash = await advance(first, 5);
    const population = await agents(first);

    const second = await first.context().newPage();
    await second.goto(servers[host].url);
    await ready(second);
    assert.equal(await advance(second, 5), hash);
    await pickScene(second, "sparse");
    await playPast(second, 10);

    await first.bringToFront();
    await advance(first, 1);
    assert.equal(await seek(first, 5), hash);
    assert.equal(await agents(first), population);
  });
}

test("a teacher's link brings a task and the present settings to a pupil's phone", async (t) => {
  const page = await openPaused(t, browser, servers.native.url);
  await pickScene(page, "classic");
  await advance(page, 5);
  await type(parameter(page, "cohesion.weight").box, 2.5);
  await button(page, "Share").click();
  await page.getByRole("textbox", { name: "A note" }).fill("What holds <b>them</b> together?");
  const box = page.getByRole("textbox", { name: "Link to this run" });
  await page.getByRole("radio", { name: "These settings" }).check();
  const command = { type: "share", note: "What holds <b>them</b> together?", fresh: true };
  const { link } = await (await internals(page)).evaluate(({ host }, it) => host.request(it), command);
  await becomes(() => box.inputValue(), `${servers.native.url}#run=${link}`);

  const phone = { viewport: { width: 390, height: 844 } };
  const pupil = await openPaused(t, browser, `${servers.wasm.url}#run=${link}`, phone);
  const task = await pupil.locator("#panel").getByText(command.note).boundingBox();
  assert.ok(task.y + task.height < phone.viewport.height);
  await restsAt(pupil, 0);
  assert.equal(await parameter(pupil, "cohesion.weight").box.inputValue(), "2.5");
});
