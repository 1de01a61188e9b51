/** The static site's player gives the very runs that the native engine does. No browser is needed. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { WasmPlayer } from "../page/host/wasm.js";
import { decode } from "../page/host/wire.js";
import { VOLERY } from "./harness.js";

const STEPS = 300;
const SITE = process.env.VOLERY_SITE ?? fileURLToPath(new URL("../../../target/site", import.meta.url));
const MODULE = execFileSync("xz", ["-dc", path.join(SITE, "host/volery.wasm.xz")], { maxBuffer: 1e8 });

/** A paused player, whose time stands still. */
async function startPlayer() {
  const player = await WasmPlayer.start(MODULE, (part) => readFileSync(path.join(SITE, `host/${part}.wasm`)));
  const latest = {};
  const ask = (command) => {
    player.receive(JSON.stringify({ ...command, ticket: 1 }));
    for (let wait = 0; wait === 0;) wait = player.work(0);
    for (const { type, value } of [...player.messages()].map(decode)) latest[type] = value;
    assert.equal(latest.error, undefined);
    return command.type === "frame" ? latest.frame : latest.reply;
  };
  ask({ type: "pause" });
  return { ask, hello: latest.hello };
}

function nativeHash(...words) {
  return JSON.parse(execFileSync(VOLERY, ["run", ...words, "--json"], { encoding: "utf8" })).hash;
}

test("every built-in scene has its native hash", async (t) => {
  const { ask, hello } = await startPlayer();
  const listed = execFileSync(VOLERY, ["scenes"], { encoding: "utf8" }).trim().split("\n");
  assert.equal(hello.scenes.length, listed.length);
  for (const { name } of hello.scenes) {
    await t.test(name, () => {
      ask({ type: "load", builtin: name });
      ask({ type: "seek", step: STEPS });
      assert.equal(ask({ type: "frame" }).hash, nativeHash(name, "--steps", String(STEPS)));
    });
  }
});

test("an edited run, once saved, runs natively to the same hash", async (t) => {
  const { ask } = await startPlayer();
  const edits = [
    { type: "predator", at: [100.25, 200] },
    { type: "obstacle", shape: "round", at: [500, 300] },
    { type: "attract", at: [800, 400] },
    { type: "startle", at: [700, 350] },
    { type: "set", path: "groups.birds.count", value: 20_000 },
  ];
  for (const [at, edit] of edits.entries()) {
    ask(edit);
    ask({ type: "seek", step: 20 * (at + 1) });
  }

  const folder = mkdtempSync(path.join(tmpdir(), "volery-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const { name, text } = ask({ type: "save" });
  writeFileSync(path.join(folder, name), text);
  assert.equal(ask({ type: "frame" }).hash, nativeHash(path.join(folder, name)));
});

test("the module names no folder of the machine that built it", () => {
  assert.doesNotMatch(MODULE.toString("latin1"), /\.cargo|\.rustup|\/home\/|\/Users\//);
});
