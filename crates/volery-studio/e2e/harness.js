/**
 * Starts the studio's two hosts and a real Chromium for the tests.
 *
 * Settings: `VOLERY` (the binary), `VOLERY_SITE` (the built static site) and `CHROMIUM` (the browser).
 */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";
import serveFiles from "serve-handler";

const ROOT = fileURLToPath(new URL("../../../", import.meta.url));
const SITE = path.resolve(process.env.VOLERY_SITE ?? path.join(ROOT, "target/site"));
const SUB_PATH = "/some/where/";

/** The `volery` command under test. */
export const VOLERY = process.env.VOLERY ?? path.join(ROOT, "target/debug/volery");

/** How long to wait for anything, in milliseconds. It only ends a test that has already failed. */
const PATIENCE = 60_000;

/** Runs `volery studio`, and resolves to `{ url, port, stop() }` once it listens. */
export async function startServer({ scene, port = 0, options = [] } = {}) {
  const words = ["studio", ...(scene ? [scene] : []), "--port", String(port), "--no-open", ...options];
  const child = spawn(VOLERY, words, { stdio: ["ignore", "pipe", "pipe"] });
  await once(child, "spawn");
  let complaints = "";
  child.stderr.on("data", (text) => (complaints += text));
  const closed = once(child, "close");
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);

  for await (const line of createInterface({ input: child.stdout })) {
    const address = /http:\/\/127\.0\.0\.1:(\d+)\S*/.exec(line);
    if (!address) continue;
    child.stdout.resume();
    const stop = async () => {
      process.off("exit", kill);
      kill();
      await closed;
    };
    return { url: new URL(address[0]).href, port: Number(address[1]), stop };
  }
  await closed;
  throw new Error(`${VOLERY} printed no address:\n${complaints}`);
}

/** Serves the static site under a sub-path, as plain files, and resolves to `{ url, port, stop() }`. */
export async function serveSite() {
  assert.ok(existsSync(path.join(SITE, "index.html")), `${SITE} has no site: run scripts/build-site`);
  const server = createServer((request, response) => {
    if (!request.url.startsWith(SUB_PATH)) return response.writeHead(404).end();
    request.url = request.url.slice(SUB_PATH.length - 1);
    return serveFiles(request, response, { public: SITE });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  const stop = async () => {
    server.closeAllConnections();
    await once(server.close(), "close");
  };
  return { url: `http://127.0.0.1:${port}${SUB_PATH}`, port, stop };
}

/** How to start each host, by name. */
export const HOSTS = { native: startServer, wasm: serveSite };

function findChromium() {
  if (process.env.CHROMIUM) return process.env.CHROMIUM;
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const found = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => folders.map((folder) => path.join(folder, name)))
    .find(existsSync);
  assert.ok(found, "Chromium is not on the PATH: install it, or name it in CHROMIUM");
  return found;
}

/** Starts Chromium, with WebGL in software so that no GPU is needed. Close it with `browser.close()`. */
export function launchBrowser() {
  return chromium.launch({
    executablePath: findChromium(),
    args: [
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
}

/** Starts Chromium and the named hosts for a file of tests, and resolves to `{ browser, servers }`. They end with it. */
export async function startAll(...hosts) {
  const [browser, servers] = [await launchBrowser(), {}];
  after(() => Promise.all([browser.close(), ...Object.values(servers).map((server) => server.stop())]));
  for (const name of hosts) servers[name] = await HOSTS[name]();
  return { browser, servers };
}

/**
 * Opens the studio at `url` in a fresh profile, and resolves to the page once it has had a frame.
 *
 * When the test `t` ends the profile is closed, and the test fails if any of its pages logged an error
 * that `tolerate` does not match, or asked another origin for anything. Other options go to Playwright's
 * `newContext`.
 */
export async function openStudio(t, browser, url, { tolerate, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 1100, height: 720 }, ...options });
  context.setDefaultTimeout(PATIENCE);

  const faults = [];
  const foreign = (address) => /^(http|ws)/.test(address.protocol) && address.host !== new URL(url).host;
  await context.route(foreign, (route) => {
    faults.push(`request to ${route.request().url()}`);
    return route.abort();
  });
  context.on("console", (message) => {
    if (message.type() === "error" && !tolerate?.test(message.text())) faults.push(message.text());
  });
  context.on("weberror", (thrown) => faults.push(thrown.error().stack));
  context.on("page", (page) =>
    page.on("websocket", (socket) => {
      if (foreign(new URL(socket.url()))) faults.push(`socket to ${socket.url()}`);
    }),
  );
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });

  const page = await context.newPage();
  await page.goto(url);
  await ready(page).catch((error) => assert.fail([error.message, ...faults].join("\n")));
  return page;
}

/** Waits until the page has had its first frame. */
export function ready(page) {
  return page.locator("body[data-ready]").waitFor({ state: "attached" });
}

/** A handle on `{ host, stage }` of the running page, for `handle.evaluate`. */
export function internals(page) {
  return page.evaluateHandle(async () => ({ ...(await import(new URL("main.js", location.href).href)) }));
}

/** Calls `check` until it stops throwing, and resolves to what it returned. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(50);
    }
  }
}
