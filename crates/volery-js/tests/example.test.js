/** The three.js example in Chromium. `SCREENSHOT` names a file for a picture of it. */

import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { eventually, launchBrowser } from "../../volery-studio/e2e/harness.js";
import { PACKAGE } from "./built.js";

const ROOT = fileURLToPath(new URL("../../../", import.meta.url));
/** What `npm install` would put in the example's folder. */
const FOLDERS = [
  ["/node_modules/volery/", PACKAGE],
  ["/node_modules/three/", path.join(ROOT, "node_modules/three")],
  ["/", path.join(ROOT, "examples/three")],
];

/** The number of dark pixels in the next frame, and their mean place. It runs in the page. */
async function findBirds() {
  await new Promise(requestAnimationFrame);
  const pen = new OffscreenCanvas(innerWidth, innerHeight).getContext("2d");
  pen.drawImage(document.querySelector("canvas"), 0, 0);
  const { data } = pen.getImageData(0, 0, innerWidth, innerHeight);
  const dark = [...Array(data.length / 4).keys()].filter((at) => data[4 * at] < 150 && data[4 * at + 3] > 0);
  return { pixels: dark.length, x: dark.reduce((sum, at) => sum + (at % innerWidth), 0) / dark.length };
}

test("the example draws a flock that flies", async (t) => {
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 900, height: 540 } });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  await page.route("**/*", (route) => {
    const { pathname } = new URL(route.request().url());
    const [prefix, folder] = FOLDERS.find(([start]) => pathname.startsWith(start));
    return route.fulfill({ path: path.join(folder, pathname.slice(prefix.length)) });
  });
  await page.goto("http://localhost/index.html");

  const first = await eventually(async () => {
    const birds = await page.evaluate(findBirds);
    assert.ok(birds.pixels > 2000 && birds.pixels < 200_000, `${birds.pixels} pixels are dark`);
    return birds;
  });
  await page.mouse.click(450, 270);
  await eventually(async () => assert.ok(Math.abs((await page.evaluate(findBirds)).x - first.x) > 30));
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
  assert.deepEqual(faults, []);
});
