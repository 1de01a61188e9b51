/** What a user does to the studio and reads from it, by the page's own labels. */

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";

import { eventually, openStudio } from "./harness.js";

/** Opens the studio at step 0. A page that asks for reduced motion starts paused. */
export function openPaused(t, browser, url, options = {}) {
  return openStudio(t, browser, url, { reducedMotion: "reduce", ...options });
}

export function button(page, name) {
  return page.getByRole("button", { name, exact: true }).first();
}

/** The slider and the box of the parameter whose path ends in `key`. */
export function parameter(page, key) {
  const field = page.locator(`[data-path$=".${key}"]`).first();
  return { slider: field.locator('[type="range"]'), box: field.locator('[type="number"]') };
}

export async function type(box, value) {
  await box.fill(String(value));
  await box.press("Enter");
}

/** Waits until `read` resolves to `expected`. */
export function becomes(read, expected) {
  return eventually(async () => assert.deepEqual(await read(), expected));
}

/** The step and the hash on show. The hash is empty while the run plays. */
export function moment(page) {
  return page.evaluate(() => ({
    step: Number(document.getElementById("step-count").textContent.replaceAll(",", "")),
    hash: document.getElementById("hash").textContent,
  }));
}

/** Waits until the run rests at `step`, and resolves to its hash. */
export function restsAt(page, step) {
  return eventually(async () => {
    const now = await moment(page);
    assert.equal(now.step, step);
    assert.notEqual(now.hash, "");
    return now.hash;
  });
}

/** Takes `count` single steps of a paused run, and resolves to the hash there. */
export async function advance(page, count) {
  const { step } = await moment(page);
  await button(page, "Single step").evaluate((control, clicks) => {
    for (let click = 0; click < clicks; click += 1) control.click();
  }, count);
  return restsAt(page, step + count);
}

/** Plays until the run is past `step`, pauses, and resolves to where it rests. */
export async function playPast(page, step) {
  await button(page, "Play").click();
  await eventually(async () => assert.ok((await moment(page)).step > step));
  await button(page, "Pause").click();
  return eventually(async () => {
    const now = await moment(page);
    assert.notEqual(now.hash, "");
    return now;
  });
}

/** Moves the timeline to `step`, and resolves to the hash there. */
export async function seek(page, step) {
  const timeline = page.getByRole("slider", { name: "Timeline" });
  // Its end is drawn a moment after the step.
  await eventually(async () => assert.ok(Number(await timeline.getAttribute("max")) >= step));
  await timeline.fill(String(step));
  return restsAt(page, step);
}

export async function pickScene(page, name) {
  const card = page.locator(`#scenes li:has([data-scene="${name}"])`);
  await page.locator(`#shelves [value="${await card.getAttribute("data-shelf")}"]`).check();
  await card.getByRole("button").click();
  await page.locator(`#scenes [data-scene="${name}"][aria-current="true"]`).waitFor();
}

/** Picks a tool and clicks the world, at shares of its width and height. */
export async function useTool(page, name, x, y) {
  await page.getByRole("radio", { name, exact: true }).check();
  const world = page.locator("canvas").first();
  const { width, height } = await world.boundingBox();
  await world.click({ position: { x: x * width, y: y * height } });
}

export function openFile(page, name, text) {
  return page.locator("#file").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
}

/** Presses a button, and resolves to the file that it hands over. */
export async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  const path = await file.path();
  return { name: file.suggestedFilename(), path, bytes: await readFile(path) };
}

/** Resolves to the address that the Share button offers. */
export async function share(page) {
  await button(page, "Share").click();
  const box = page.getByRole("textbox", { name: "Link to this run" });
  await box.waitFor();
  const link = await box.inputValue();
  await page.keyboard.press("Escape");
  return link;
}

/** Waits for an error message, dismisses it, and resolves to its text. */
export async function complaint(page) {
  const text = await page.locator("#messages").getByRole("alert").textContent();
  await button(page, "Dismiss").click();
  return text;
}
