/** The lessons, the choice of search and the further measures, on both hosts. */

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { eventually, startAll } from "./harness.js";
import { advance, becomes, button, complaint, download, openPaused, pickScene, seek } from "./user.js";

const { browser, servers } = await startAll("native", "wasm");

/** Runs an experiment to its end, and resolves to the rows of its table, by curve. */
async function experiment(page, name) {
  await button(page, name).click();
  await page.getByText(/^Measuring/).waitFor();
  await page.getByRole("combobox", { name: "Playback speed" }).selectOption("100");
  await page.getByText("Done.", { exact: true }).waitFor({ timeout: 180_000 });
  assert.doesNotMatch(await page.locator("#finding").textContent(), /^$|NaN|undefined/);
  const rows = await page
    .locator("#lessons tbody tr")
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
  const curves = {};
  for (const [curve, ...numbers] of rows) (curves[curve] ??= []).push(numbers.map(Number));
  assert.equal(await page.locator("#lessons [data-curve]").count(), Object.keys(curves).length);
  return curves;
}

for (const [kind, server] of Object.entries(servers)) {
  describe(kind, () => {
    // Software drawing is slow, and a small world leaves the player more time.
    const open = (t, hash = "") =>
      openPaused(t, browser, server.url + hash, { viewport: { width: 480, height: 900 } });

    test("the lessons, the guide and the lab's code are fetched only when they are wanted", async (t) => {
      const page = await openPaused(t, browser, server.url, { viewport: { width: 1440, height: 900 } });
      const fetched = [];
      page.context().on("request", (request) => fetched.push(request.url()));
      await page.reload();
      await advance(page, 2);
      await pickScene(page, "mill");
      assert.doesNotMatch(fetched.join(), /crowd\.wasm/);
      await pickScene(page, "corridor");
      assert.doesNotMatch(fetched.join(), /lessons[-/]|guide[-/]|lab\.wasm/);

      await page.getByRole("link", { name: "How it works" }).click();
      await button(page, "Plot order against noise.").click();
      await page.getByRole("heading", { name: "Order against noise" }).waitFor();
      assert.ok(page.url().endsWith("#lesson=noise"));
      await button(page, "Angular noise").click();
      await page.getByText(/^Measuring run 2/).waitFor();
      await button(page, "Stop").click();
      await page.getByText(/^Stopped in run/).waitFor();
      await button(page, "Lessons").click();
      await page.getByRole("slider", { name: "Noise" }).waitFor();
      assert.equal(page.url(), server.url);
    });

    test("a flock is slower than its birds", async (t) => {
      const curves = await experiment(await open(t, "#lesson=speed"), "Measure");
      assert.equal(curves["Whole flock"].length, 7);
      curves["Whole flock"].forEach(([, speed], at) =>
        assert.ok(speed <= curves["Mean of the birds"][at][1]),
      );
    });

    test("brute force loses the race of the searches", async (t) => {
      const curves = await experiment(await open(t, "#lesson=searches"), "Same density");
      assert.deepEqual(Object.keys(curves), ["Grid", "Brute force", "k-d tree", "BVH"]);
      const [grid, brute] = [curves.Grid, curves["Brute force"]];
      const lead = (at) => brute[at][2] / grid[at][2];
      assert.ok(lead(brute.length - 1) > 2 * lead(0), JSON.stringify(curves));
    });

    test("order falls with noise, through the reference values", async (t) => {
      const page = await open(t, "#lesson=noise");
      assert.equal(await page.locator("circle.expected").count(), 5);
      const order = new Map((await experiment(page, "Angular noise"))["Measured here"]);
      assert.ok(Math.abs(order.get(2) - 0.8) < 0.05 && Math.abs(order.get(4) - 0.3) < 0.05);
    });

    test("topological flocks stay together, and inertia carries a turn", async (t) => {
      const page = await open(t, "#lesson=neighbours");
      const parts = await experiment(page, "Attack");
      assert.ok(parts["Seven nearest"].at(-1)[1] < parts.Metric.at(-1)[1]);
      const fronts = await experiment(page, "Time a turn");
      assert.ok(fronts["Seven nearest"].at(-1)[1] > 2 * fronts["Seven, damped"].at(-1)[1]);
    });

    test("an address with no such lesson says which there are", async (t) => {
      assert.match(await complaint(await open(t, "#lesson=alchemy")), /speed, searches, noise, neighbours/);
    });

    test("each search gives the same hash, and a chosen measure is plotted", async (t) => {
      const page = await openPaused(t, browser, server.url);
      await pickScene(page, "bait-ball");
      const hash = await advance(page, 5);
      await page.getByRole("tab", { name: "More parameters" }).click();
      for (const name of ["Brute", "k-d tree", "BVH"]) {
        await page.getByRole("radio", { name }).check();
        await seek(page, 0);
        assert.equal(await seek(page, 5), hash);
        await becomes(() => page.getByRole("radio", { name }).isChecked(), true);
      }
      await page.getByRole("combobox", { name: "Measure to plot" }).selectOption("Nearest distance");
      await eventually(async () =>
        assert.match(await page.locator("#mean-speed").textContent(), /^[01]\.\d\d$/),
      );
      const rows = (await download(page, "Download the plots as CSV")).bytes.toString().trim().split("\n");
      assert.equal(rows[0], "step,polarization,mean_speed,nearest_distance");
      assert.ok(rows[1].endsWith(",") && Number(rows.at(-1).split(",")[3]) > 0);
    });
  });
}
