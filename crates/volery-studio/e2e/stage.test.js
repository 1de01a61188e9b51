/** The live picture, its camera and its tools, as a user works them. */

import assert from "node:assert/strict";
import { test } from "node:test";

import { eventually, openStudio, ready, startAll } from "./harness.js";
import { assertNear, circle, driveStage, scene } from "./stage-driver.js";

const { browser, servers } = await startAll("native");
const server = servers.native;

const GREEN = [0, 255, 0];

const openStage = (t, text, options) => driveStage(t, browser, server.url, text, options);

test("agents and obstacles show in their places, with copies across the edges and a letterbox", async (t) => {
  const notched = `[[obstacles]]
    shape = "polygon"
    points = [[200, 200], [320, 200], [320, 320], [260, 230], [200, 320]]`;
  const text = scene({ size: [360, 360], more: circle([0, 250], 30) + notched });
  const stage = await openStage(t, text, { deviceScaleFactor: 2 });
  const { colors } = await stage.state();

  assert.deepEqual(await stage.colorAt([99, 101]), GREEN);
  assert.deepEqual(await stage.colorAt([100, 120]), colors.background);
  for (const solid of [
    [10, 250],
    [350, 250],
    [260, 210],
  ])
    assert.deepEqual(await stage.colorAt(solid), colors.solid);
  assert.deepEqual(await stage.colorAt([260, 290]), colors.background);

  const corner = await stage.canvas.evaluate((canvas) => {
    const pen = new OffscreenCanvas(1, 1).getContext("2d");
    pen.drawImage(canvas, 0, 0);
    return [...pen.getImageData(0, 0, 1, 1).data.slice(0, 3)];
  });
  assert.deepEqual(corner, colors.surround);
});

test("the canvas has a pixel for each of the screen's, also after a resize", async (t) => {
  const stage = await openStage(t, scene(), { deviceScaleFactor: 2 });
  for (const width of [1100, 703]) {
    await stage.page.setViewportSize({ width, height: 720 });
    await eventually(async () => {
      const box = await stage.canvas.boundingBox();
      const pixels = await stage.canvas.evaluate((canvas) => [canvas.width, canvas.height]);
      assertNear(pixels, [2 * box.width, 2 * box.height], 1);
    });
    assert.deepEqual(await stage.colorAt([99, 101]), GREEN);
  }
});

test("a trail is as many steps long as asked, crosses a seam, and leaves nothing", async (t) => {
  const stage = await openStage(t, scene({ agents: [[560, 100, 4, 0]], trails: 20 }));
  const { background } = (await stage.state()).colors;
  const isTrail = async (x) => (await stage.colorAt([x, 100]))[1] > background[1];
  const trailAt = async (xs) => await Promise.all(xs.map(isTrail));

  // The agent ends at x = 40, and was at 600 twenty steps before.
  await stage.step(30);
  assert.deepEqual(await trailAt([20, 630, 612, 592, 570, 320]), [true, true, true, false, false, false]);

  await stage.request({ type: "seek", step: 0 });
  await stage.reach(0);
  assert.deepEqual(await trailAt([20, 630, 545]), [false, false, false]);
});

test("a still stage is not drawn again", async (t) => {
  const stage = await openStage(t, scene());
  const rate = () => stage.inPage(({ stage }) => stage.stats().framesPerSecond);
  await stage.request({ type: "play" });
  await eventually(async () => assert.ok((await rate()) > 0));
  await stage.request({ type: "pause" });
  await eventually(async () => assert.equal(await rate(), 0));
});

test("the wheel zooms to the pointer, and drags and keys move the view", async (t) => {
  const stage = await openStage(t, scene({ edges: "bounce" }));
  const { page } = stage;
  const [pivot, other] = [await stage.locate([200, 120]), await stage.locate([300, 120])];
  const gap = async () => (await stage.locate([300, 120]))[0] - (await stage.locate([200, 120]))[0];

  await page.mouse.move(...pivot);
  await page.mouse.wheel(0, -150);
  await eventually(async () => assert.ok((await gap()) > 1.2 * (other[0] - pivot[0])));
  assertNear(await stage.locate([200, 120]), pivot, 1);

  await stage.drag(pivot, [pivot[0] + 50, pivot[1] - 30]);
  assertNear(await stage.locate([200, 120]), [pivot[0] + 50, pivot[1] - 30], 1);
  await page.keyboard.press("ArrowRight");
  assert.ok((await stage.locate([200, 120]))[0] < pivot[0] + 30);

  const before = await gap();
  await page.keyboard.press("+");
  assert.ok((await gap()) > before);
  for (let press = 0; press < 4; press++) await page.keyboard.press("-");
  assertNear(await stage.locate([200, 120]), pivot, 0.1);
});

test("a wheel that is only passing scrolls the page", async (t) => {
  const stage = await openStage(t, scene());
  await stage.page.mouse.move(...(await stage.locate([320, 180])));
  await stage.page.mouse.wheel(0, 120);
  await eventually(async () => assert.ok((await stage.page.evaluate(() => scrollY)) > 0));
});

test("on a phone two fingers zoom, a tap uses the tool, and one finger scrolls the page", async (t) => {
  const phone = { viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true };
  const stage = await openStage(t, scene(), phone);
  const { page } = stage;
  const session = await page.context().newCDPSession(page);
  const [x, y] = await stage.locate([320, 180]);
  // Events carry their own times, or a busy machine would turn a swipe into a long press.
  async function swipe(fingersAt) {
    const start = Date.now() / 1000;
    for (let along = 0; along <= 60; along += 15) {
      const touchPoints = fingersAt(along).map(([x, y], id) => ({ x, y, id }));
      await session.send("Input.dispatchTouchEvent", {
        type: along ? "touchMove" : "touchStart",
        timestamp: start + along / 1000,
        touchPoints,
      });
    }
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }

  const before = (await stage.locate([340, 180]))[0] - x;
  await swipe((along) => [
    [x - 30 - along, y],
    [x + 30 + along, y],
  ]);
  await eventually(async () => assertNear(await stage.locate([340, 180]), [x + 3 * before, y], 4));

  await stage.inPage(({ stage }) => stage.resetView());
  await stage.setTool("obstacle");
  await page.touchscreen.tap(...(await stage.locate([500, 180])));
  await eventually(async () => assertNear((await stage.state()).obstacles[0].center, [500, 180], 3));

  await swipe((along) => [[x, y - 2 * along]]);
  await eventually(async () => assert.ok((await page.evaluate(() => scrollY)) > 0));
});

test("a clicked agent is followed across a seam until Escape or a click on nothing", async (t) => {
  const stage = await openStage(
    t,
    scene({
      agents: [
        [630, 100, 4, 0],
        [605, 120, 4, 0],
      ],
    }),
  );
  const selected = (id) => eventually(async () => assert.equal((await stage.frame()).inspection?.id, id));
  const middle = await stage.locate([320, 180]);

  await stage.click([630, 100]);
  await selected(0);
  await stage.step(5);
  const { position } = (await stage.frame()).inspection;
  assert.ok(position[0] < 20, "it has crossed the seam");
  assertNear(await stage.locate(position), middle, 0.1);
  const behind = await stage.locate([630, position[1]]);
  assert.ok(behind[0] < middle[0], "what it has left behind is still beside it");

  // Cohesion pulls toward the only neighbour.
  const { vector } = (await stage.frame()).inspection.forces.find(({ name }) => name === "cohesion");
  const onArrow = position.map((part, axis) => part + (14 * vector[axis]) / Math.hypot(...vector));
  assert.deepEqual(await stage.colorAt(onArrow), (await stage.state()).colors.forces.cohesion);

  await stage.page.keyboard.press("Escape");
  await selected(undefined);
  assertNear(await stage.locate([320, 180]), middle, 0.1);

  await stage.click(position);
  await selected(0);
  await stage.click([position[0] + 60, position[1] - 40]);
  await selected(undefined);
});

test("obstacles are placed, dragged and erased", async (t) => {
  const stage = await openStage(t, scene());
  const obstacles = async () => (await stage.state()).obstacles;
  await stage.setTool("obstacle");
  await stage.click([400, 200]);
  await eventually(async () => assertNear((await obstacles())[0].center, [400, 200], 1));

  await stage.drag(await stage.locate([405, 200]), await stage.locate([505, 150]));
  await eventually(async () => assertNear((await obstacles())[0].center, [500, 150], 1));

  await stage.page.keyboard.press("Shift+Enter");
  await eventually(async () => assert.equal((await obstacles())[1]?.shape, "box"));
  assertNear((await obstacles())[1].center, [320, 180], 0.1);

  await stage.setTool("erase");
  await stage.click([500, 150]);
  await eventually(async () =>
    assert.deepEqual(
      (await obstacles()).map(({ shape }) => shape),
      ["box"],
    ),
  );
});

test("however often the pointer moves in a frame, a drag sends one command", async (t) => {
  const stage = await openStage(t, scene({ more: circle([320, 180], 40) }));
  await stage.setTool("obstacle");
  const start = await stage.locate([320, 180]);
  await stage.page.mouse.move(...start);
  await stage.page.mouse.down();
  const sent = await stage.inPage(async ({ host }, [x, clientY]) => {
    const sent = [];
    host.send = ({ type }) => sent.push(type);
    for (let by = 10; by < 60; by++) {
      const move = new PointerEvent("pointermove", { pointerId: 1, clientX: x + by, clientY });
      document.querySelector("canvas").dispatchEvent(move);
    }
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    return sent;
  }, start);
  assert.deepEqual(sent, ["move"]);
});

test("nothing of one scene is left over the next", async (t) => {
  const stage = await openStage(t, scene({ more: circle([320, 180], 80) }));
  const { colors } = await stage.state();
  await stage.request({ type: "load", text: scene({ agents: [[200, 50, 4, 0]] }), name: "next.toml" });
  await eventually(async () => assert.deepEqual(await stage.colorAt([320, 180]), colors.background));
});

test("the flock is startled, attracted and hunted where the user points", async (t) => {
  const stage = await openStage(t, scene());
  await stage.setTool("startle");
  await stage.click([115, 100]);
  await stage.request({ type: "select", id: 0 });
  await eventually(async () => assert.ok((await stage.frame()).inspection.velocity[0] < 0));
  await stage.page.keyboard.press("Escape");
  await eventually(async () => assert.equal((await stage.frame()).inspection, null));

  await stage.setTool("attract");
  await stage.drag(await stage.locate([200, 200]), await stage.locate([450, 250]));
  await eventually(async () => assertNear((await stage.state()).home, [450, 250], 1));
  await stage.click([450, 250]);
  await eventually(async () => assert.equal((await stage.state()).home, null));

  await stage.setTool("predator");
  await stage.click([500, 100]);
  const { predator } = (await stage.state()).colors;
  await eventually(async () => assertNear(await stage.colorAt([500, 100]), predator, 55));
});

test("in 3D a ball hides what is behind it, until the eye orbits round", async (t) => {
  // The agent flies straight at the eye's first place, from behind the ball.
  const [agent, center] = [
    [150, 163, 88],
    [200, 200, 200],
  ];
  const agents = [[...agent, 1.5, 1.1, 3.4]];
  const stage = await openStage(
    t,
    scene({ size: [400, 400, 400], edges: "bounce", agents, more: circle(center, 60) }),
  );
  const isGreen = async () => {
    const [red, green] = await stage.colorAt(agent);
    return green > red + 60;
  };
  assert.ok(!(await isGreen()));

  const [x, y] = await stage.locate(center);
  await stage.drag([x, y], [x + 220, y]);
  assert.ok(await isGreen());
  await stage.click(agent);
  await eventually(async () => assert.equal((await stage.state()).selected, 0));

  await stage.inPage(({ stage }) => stage.resetView());
  await eventually(async () => assert.equal((await stage.frame()).inspection, null));
  await stage.setTool("erase");
  await stage.click(center);
  await eventually(async () => assert.ok(await isGreen(), "it shows even head on"));

  await stage.setTool("obstacle");
  await stage.page.mouse.click(x + 60, y - 40);
  const placed = await eventually(async () => (await stage.state()).obstacles[0].center);
  assertNear(await stage.locate(placed), [x + 60, y - 40], 1);
});

test("with open edges the flock stays in view", async (t) => {
  const stage = await openStage(
    t,
    scene({
      edges: "open",
      agents: [
        [300, 100, 4, 0],
        [100, 100, -4, 0],
      ],
    }),
  );
  await stage.request({ type: "seek", step: 500 });
  await stage.reach(500);
  const box = await stage.canvas.boundingBox();
  for (const point of [
    [2300, 100],
    [-1900, 100],
  ]) {
    assertNear(await stage.locate(point), [box.x + box.width / 2], box.width / 2);
  }
});

test("the picture comes back after the WebGL context is lost", async (t) => {
  const stage = await openStage(t, scene());
  const context = await stage.canvas.evaluateHandle((canvas) =>
    canvas.getContext("webgl2").getExtension("WEBGL_lose_context"),
  );
  const notice = stage.page.getByText("The graphics card was interrupted");
  await context.evaluate((extension) => extension.loseContext());
  await notice.waitFor();
  await context.evaluate((extension) => extension.restoreContext());
  await notice.waitFor({ state: "detached" });
  assert.deepEqual(await stage.colorAt([99, 101]), GREEN);
});

test("a browser without WebGL 2 is told so", async (t) => {
  const page = await openStudio(t, browser, server.url);
  await page.addInitScript(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, options) {
      return kind === "webgl2" ? null : getContext.call(this, kind, options);
    };
  });
  await page.reload();
  await ready(page);
  assert.match(await page.locator(".stage-notice").innerText(), /has no WebGL 2/);
});

test("a recording is a video that plays, and shows the overlay too", async (t) => {
  const stage = await openStage(t, scene({ more: circle([320, 180], 80) }));
  const video = await stage.inPage(async ({ stage }) => {
    const recording = stage.record();
    for (let frame = 0; frame < 40; frame++) await new Promise(requestAnimationFrame);
    const blob = await recording.stop();
    return { type: blob.type, bytes: [...new Uint8Array(await blob.arrayBuffer())] };
  });
  assert.match(video.type, /^video\/(mp4|webm)$/);

  // The studio's own page may load no media.
  const player = await stage.page.context().newPage();
  const middle = await player.evaluate(async ({ type, bytes }) => {
    const element = Object.assign(document.createElement("video"), { muted: true });
    element.src = URL.createObjectURL(new Blob([new Uint8Array(bytes)], { type }));
    await element.play();
    await new Promise((ended) => element.addEventListener("ended", ended));
    const pen = new OffscreenCanvas(1, 1).getContext("2d");
    pen.drawImage(element, -element.videoWidth / 2, -element.videoHeight / 2);
    return [...pen.getImageData(0, 0, 1, 1).data];
  }, video);
  assertNear(middle, (await stage.state()).colors.solid, 8);
});
