/** The page's layout, themes, keyboard and guide, which are the same on both hosts. */

import assert from "node:assert/strict";
import { test } from "node:test";

import { eventually, internals, openStudio, ready, startAll } from "./harness.js";
import { becomes, button, download, moment, openPaused, parameter, pickScene, restsAt } from "./user.js";

const LAPTOP = { viewport: { width: 1440, height: 900 } };
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

const { browser, servers } = await startAll("native");
const server = servers.native;

/** Those of the elements that the user could not point at without scrolling. */
const outOfReach = (locator) =>
  locator.evaluateAll((elements) =>
    elements
      .filter((element) => {
        const { x, width, bottom } = element.getBoundingClientRect();
        return !element.contains(document.elementFromPoint(x + width / 2, bottom - 2));
      })
      .map((element) => element.id || element.textContent),
  );

const overflow = (page) =>
  page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);

/** The WCAG contrast of an element's text on the page, and whether the page is the darker of the two. */
const contrast = (locator) =>
  locator.evaluate((element) => {
    const luminance = (color) => {
      const parts = color.match(/[\d.]+/g).map((part) => part / 255);
      const [r, g, b] = parts.map((part) =>
        part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4,
      );
      return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const ink = luminance(getComputedStyle(element).color);
    const paper = luminance(getComputedStyle(document.documentElement).backgroundColor);
    return { ratio: Math.max(ink / paper, paper / ink), dark: paper < ink };
  });

const choose = (page, group, name) =>
  page.getByRole("group", { name: group }).getByRole("radio", { name, exact: true }).check();

test("a laptop shows a moving flock, the transport, the main sliders and the gallery without scrolling", async (t) => {
  const page = await openStudio(t, browser, server.url, LAPTOP);
  await eventually(async () => assert.ok((await moment(page)).step > 5));
  await page.getByText(/[1-9]\d* steps\/s · \d+ frames\/s/).waitFor();
  await button(page, "Pause").click();

  const { width, height } = await page.locator("canvas").first().boundingBox();
  assert.ok(width > 1000 && Math.abs(width / height - 16 / 9) < 0.01);
  assert.ok((await page.locator('#main-fields [type="range"]').count()) >= 6);
  const controls = page.locator(
    "#stage, #transport :is(button, input), #main-fields input, #scenes button:visible",
  );
  assert.deepEqual(await outOfReach(controls), []);
  assert.equal(await overflow(page), 0);
});

test("a flock holds still while the timeline is dragged, and flies on from there", async (t) => {
  const page = await openStudio(t, browser, server.url);
  await eventually(async () => assert.ok((await moment(page)).step > 60));
  const timeline = page.getByRole("slider", { name: "Timeline" });
  const { x, y, width, height } = await timeline.boundingBox();
  await page.mouse.move(x + 0.9 * width, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + 0.25 * width, y + height / 2, { steps: 5 });
  const step = Number(await timeline.inputValue());
  assert.ok(step > 0 && step < (await timeline.getAttribute("max")) / 3);
  await restsAt(page, step);
  await page.mouse.up();
  await eventually(async () => assert.ok((await moment(page)).step > step));
});

test("the theme follows the system until it is forced, and preferences hold from the first paint", async (t) => {
  const page = await openPaused(t, browser, server.url, { ...LAPTOP, colorScheme: "light" });
  const studio = await internals(page);
  await page.locator("#guide").scrollIntoViewIfNeeded();
  const looks = async (dark) => {
    await becomes(() => studio.evaluate(({ host }) => host.state.colors.background[0] < 128), dark);
    for (const text of [
      ".slogan",
      "#scene-name",
      '#scenes [aria-current="true"]',
      ".guide section > p + p",
    ]) {
      const seen = await contrast(page.locator(text).first());
      assert.ok(seen.dark === dark && seen.ratio >= 4.5, `${text}: ${JSON.stringify(seen)}`);
    }
  };
  await looks(false);
  await page.emulateMedia({ colorScheme: "dark" });
  await looks(true);

  await button(page, "Appearance").click();
  await choose(page, "Theme", "Light");
  await choose(page, "Page width", "Column");
  await choose(page, "Text size", "Large");
  await looks(false);

  // With the page's modules gone, only what acts before the first paint is left.
  await page.route("**/main.js", (route) => route.fulfill({ contentType: "text/javascript", body: "" }));
  await page.reload();
  assert.equal((await contrast(page.locator("h1"))).dark, false);
  assert.equal(await page.evaluate(() => getComputedStyle(document.documentElement).fontSize), "18px");
  assert.equal((await page.locator(".page").boundingBox()).width, 52 * 18);
});

test("a phone has large targets and never scrolls sideways", async (t) => {
  const page = await openPaused(t, browser, server.url, PHONE);
  const small = await page
    .locator('.masthead button, .studio :is(button, select, [type="range"], [type="radio"])')
    .evaluateAll((controls) =>
      controls
        .filter((control) => control.checkVisibility())
        .filter(({ offsetWidth, offsetHeight }) => Math.min(offsetWidth, offsetHeight) < 44)
        .map((control) => control.id || control.ariaLabel || control.value),
    );
  assert.deepEqual(small, []);

  const population = Number(await page.locator("#agent-count").textContent());
  await page.getByRole("radio", { name: "Predator" }).tap();
  await page.locator("canvas").first().tap();
  await becomes(async () => Number(await page.locator("#agent-count").textContent()), population + 1);

  await page.getByRole("tab", { name: "More parameters" }).tap();
  for (const text of ["Medium", "Largest"]) {
    await page.setViewportSize(PHONE.viewport);
    await button(page, "Appearance").tap();
    await choose(page, "Text size", text);
    await button(page, "Close").tap();
    for (const width of [320, 390, 700, 844, 1024]) {
      await page.setViewportSize({ width, height: 700 });
      assert.equal(await overflow(page), 0, `${text} text, ${width} wide`);
    }
  }
});

test("the keyboard alone works the studio, and every control has a name", async (t) => {
  const page = await openPaused(t, browser, server.url);
  const { keyboard } = page;
  const start = await restsAt(page, 0);
  await keyboard.press(".");
  await restsAt(page, 1);
  await keyboard.press("Space");
  await eventually(async () => assert.ok((await moment(page)).step > 3));
  await keyboard.press("Space");
  await keyboard.press("r");
  assert.equal(await restsAt(page, 0), start);
  await keyboard.press("4");
  assert.ok(await page.getByRole("radio", { name: "Predator" }).isChecked());

  await pickScene(page, "sparse");
  await keyboard.press("Space");
  await button(page, "Pause").waitFor();

  await keyboard.press("?");
  await page.getByRole("dialog", { name: "Using the studio" }).getByText("Play or pause").waitFor();
  await keyboard.press("Escape");

  await page.reload();
  await ready(page);
  for (const key of ["Tab", "Enter", "Tab", "Tab", "Tab"]) await keyboard.press(key);
  const { slider, box } = parameter(page, "count");
  assert.ok(await slider.evaluate((input) => input === document.activeElement));
  assert.equal(await slider.evaluate((input) => getComputedStyle(input).outlineStyle), "solid");
  const population = Number(await box.inputValue());
  for (let press = 0; press < 5; press += 1) await keyboard.press("ArrowRight");
  const grown = await box.inputValue();
  assert.ok(Number(grown) > population);
  await becomes(() => page.locator("#agent-count").textContent(), grown);

  await page.getByRole("tab", { name: "Essentials" }).press("ArrowRight");
  await page.getByRole("group", { name: "Edges" }).waitFor();
  const unnamed = /- (button|slider|spinbutton|textbox|combobox|radio|switch|tab|link)(?! ")\b.*/g;
  assert.equal((await page.locator("body").ariaSnapshot()).match(unnamed), null);

  await button(page, "Appearance").press("Enter");
  await choose(page, "Single-key shortcuts", "Off");
  await keyboard.press("Escape");
  await keyboard.press("4");
  assert.ok(await page.getByRole("radio", { name: "Inspect" }).isChecked());
});

test("effects, the inspector, pictures and full screen are wired to the stage", async (t) => {
  const page = await openPaused(t, browser, server.url);
  const studio = await internals(page);
  await page.getByRole("tab", { name: "Effects" }).click();
  await choose(page, "Colour by", "Sub-flock");
  await page.getByRole("slider", { name: "Trails" }).fill("33");
  await page.getByRole("combobox", { name: "Playback speed" }).selectOption("0.1");
  const view = () => studio.evaluate(({ host: { state } }) => [state.colorBy, state.trails, state.speed]);
  await becomes(view, ["flock", 33, 0.1]);

  await studio.evaluate(({ host }) => host.send({ type: "select", id: 3 }));
  const inspector = page.getByRole("region", { name: "Agent 3" });
  const cells = inspector.getByRole("row", { name: /Cohesion/ }).getByRole("cell");
  await inspector.waitFor();
  const { ranges, forces } = await studio.evaluate(({ host }) => host.frame.inspection);
  const named = ({ name }) => name === "cohesion";
  assert.deepEqual(await cells.allTextContents(), [
    String(ranges.find(named).neighbors.length),
    Math.hypot(...forces.find(named).vector).toFixed(3),
  ]);
  await button(page, "Stop following").click();
  await inspector.waitFor({ state: "hidden" });

  const picture = await download(page, "Save a picture");
  assert.match(picture.name, /-0\.png$/);
  assert.equal(picture.bytes.toString("latin1", 1, 4), "PNG");
  await button(page, "Record a video").click();
  await button(page, "Play").click();
  await eventually(async () => assert.ok((await moment(page)).step > 8));
  const video = await download(page, "Stop and save the video");
  assert.ok(/\.(mp4|webm)$/.test(video.name) && video.bytes.length > 0);
  await button(page, "Pause").click();

  await button(page, "Full screen").click();
  await button(page, "Parameters").click();
  assert.equal((await page.locator("#stage").boundingBox()).width, await page.evaluate(() => innerWidth));
  assert.deepEqual(await outOfReach(page.locator("#play, #tools input:visible, #effects input")), []);
  await button(page, "Leave full screen").click();
  await page.locator("#scenes").waitFor();
});

test("the guide's table of presets agrees with the scenes", async (t) => {
  const page = await openPaused(t, browser, server.url);
  const studio = await internals(page);
  await page.getByRole("link", { name: "How it works" }).click();
  await page.locator("#presets").waitFor();
  const rows = await page.locator("#presets tbody tr").all();
  assert.equal(rows.length, 6);
  for (const row of rows) {
    await pickScene(page, await row.getByRole("button").getAttribute("data-scene"));
    const { groups, scene } = await studio.evaluate(({ host }) => host.state);
    const rules = scene.groups[groups[0].name];
    assert.deepEqual(await row.locator("[data-label]").allTextContents(), [
      groups.map(({ count }) => count).join(" + "),
      [rules.separation, rules.alignment, rules.cohesion].map(({ radius }) => radius).join(", "),
    ]);
  }
});
