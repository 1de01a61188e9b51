/** Recorded trajectories, opened in both hosts and given to `volery studio`. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, before, describe, test } from "node:test";

import { VOLERY, startAll, startServer } from "./harness.js";
import {
  advance,
  becomes,
  button,
  complaint,
  openFile,
  openPaused,
  pickScene,
  restsAt,
  seek,
  type,
} from "./user.js";

const folder = mkdtempSync(path.join(tmpdir(), "volery-"));
const file = (name) => path.join(folder, name);
const { browser, servers } = await startAll("native", "wasm");
/** The run's polarization after its last step, by the command line. */
let polarization;

before(() => {
  const outs = ["csv", "xyz", "parquet", "snapshot"].flatMap((kind) => ["--out", file(`hunt.${kind}`)]);
  const words = ["run", "predator", "--steps", "60", "--every", "2", "--json", ...outs];
  polarization = JSON.parse(execFileSync(VOLERY, words, { stdio: "pipe" })).measures.polarization.toFixed(2);
});
after(() => rmSync(folder, { recursive: true }));

const shows = (page, id, text) => becomes(() => page.locator(`#${id}`).textContent(), text);

async function seekFrame(page, frame) {
  const timeline = page.getByRole("slider", { name: "Timeline" });
  await becomes(() => timeline.getAttribute("max"), "30");
  await timeline.fill(String(frame));
  await shows(page, "step-count", String(2 * frame));
}

for (const [kind, server] of Object.entries(servers)) {
  describe(kind, () => {
    test("an opened trajectory plays, and gives way to a scene", async (t) => {
      const page = await openPaused(t, browser, server.url);
      for (const name of ["hunt.csv", "hunt.xyz", ...(kind === "native" ? ["hunt.parquet"] : [])]) {
        await button(page, "Lessons").click();
        await page.locator("#file").setInputFiles(file(name));
        await shows(page, "scene-name", name);
        await shows(page, "step-count", "0");
        assert.ok(await page.locator("#lessons").isHidden());
        await seekFrame(page, 29);
        await button(page, "Single step").click();
        await shows(page, "step-count", "60");
        await shows(page, "polarization", polarization);
      }
      for (const name of ["Save", "Share", "Editor"]) assert.ok(await button(page, name).isHidden(), name);
      assert.equal(await page.locator("#tools").getByRole("radio").count(), 1);

      await seekFrame(page, 20);
      await button(page, "Play").click();
      await shows(page, "step-count", "60");
      await button(page, "Play").waitFor();

      await pickScene(page, "classic");
      await shows(page, "step-count", "0");
      await advance(page, 3);
      assert.ok(await button(page, "Share").isVisible());
    });

    test("tracks that are given a frame rate and a unit are walkers, with a crowd's plots", async (t) => {
      const page = await openPaused(t, browser, server.url);
      const rows = [0, 1, 2].flatMap((frame) => [0, 1].map((id) => [frame, id, 90 * id + 5 * frame, 0]));
      await openFile(page, "hall.csv", ["frame,id,x,y", ...rows].join("\n"));
      await type(page.getByLabel("Frames a second"), 25);
      await page.getByText("agents, played at 25 a second").waitFor();
      await page.getByLabel("Unit of length").selectOption("cm");
      await page.getByText("in metres, played at 25 a second").waitFor();
      await button(page, "Single step").click();
      await shows(page, "mean-speed", "1.25");
      await shows(page, "lane-order", "1.00");
    });

    test("a file that cannot be played is explained, and the recording on show goes on", async (t) => {
      const page = await openPaused(t, browser, server.url);
      await page.locator("#file").setInputFiles(file("hunt.csv"));
      await shows(page, "scene-name", "hunt.csv");
      await openFile(page, "<b>bad.csv", "frame,id,x,y\n0,0,1,2\n1,0,one,2\n");
      assert.match(await complaint(page), /<b>bad\.csv:3: column x: "one" is not a number/);
      await openFile(page, "run.snapshot", "");
      assert.match(await complaint(page), /snapshot.*volery studio/);
      if (kind === "wasm") {
        await page.locator("#file").setInputFiles(file("hunt.parquet"));
        assert.match(await complaint(page), /Parquet.*volery studio/s);
      }
      await seekFrame(page, 10);
    });
  });
}

test("the studio starts with the trajectory that it is given, which comes back when the server does", async (t) => {
  const scene = file("hunt.parquet");
  let server = await startServer({ scene });
  t.after(() => server.stop());
  const page = await openPaused(t, browser, server.url, { tolerate: /WebSocket/ });
  await shows(page, "scene-name", "hunt.parquet");
  await seekFrame(page, 12);

  await server.stop();
  await page.getByText("The connection to Volery is lost").waitFor();
  server = await startServer({ scene, port: server.port });
  await button(page, "Single step").click();
  await shows(page, "step-count", "26");
  await shows(page, "scene-name", "hunt.parquet");
});

test("the studio goes on from a snapshot, and says why that run has no link", async (t) => {
  const server = await startServer({ scene: file("hunt.snapshot") });
  t.after(() => server.stop());
  const page = await openPaused(t, browser, server.url);
  const hash = await restsAt(page, 60);
  await shows(page, "polarization", polarization);
  const unbroken = execFileSync(VOLERY, ["run", "predator", "--steps", "65", "--json"], { stdio: "pipe" });
  assert.equal(await advance(page, 5), JSON.parse(unbroken).hash);
  assert.equal(await seek(page, 60), hash);
  assert.equal(await page.locator("#timeline").getAttribute("min"), "60");
  await button(page, "Share").click();
  assert.match(await complaint(page), /began at a snapshot/);
});
