/** The page with a server that lags or goes away. */

import assert from "node:assert/strict";
import { test } from "node:test";

import { internals, ready, startAll, startServer } from "./harness.js";
import { advance, becomes, openPaused, parameter, pickScene, restsAt, seek, type } from "./user.js";

const { browser } = await startAll();

test("the run comes back when the server does", async (t) => {
  let server = await startServer();
  t.after(() => server.stop());
  const page = await openPaused(t, browser, server.url, { tolerate: /WebSocket/ });
  const [socket] = await Promise.all([page.waitForEvent("websocket"), page.reload()]);
  const links = [];
  socket.on("framereceived", ({ payload }) => {
    if (typeof payload === "string") links.push(JSON.parse(payload).value?.link);
  });
  await ready(page);
  await pickScene(page, "predator");
  const early = await advance(page, 10);
  await advance(page, 5);
  await type(parameter(page, "cohesion.weight").box, 2.5);
  // The page's copy of the run trails an edit by a moment. It is up to date once the same link has come twice.
  const { link } = await (await internals(page)).evaluate(({ host }) => host.request({ type: "share" }));
  await becomes(() => links.filter((seen) => seen === link).length >= 2, true);
  const hash = await advance(page, 10);

  await server.stop();
  const notice = page.getByText("The connection to Volery is lost");
  await notice.waitFor();
  server = await startServer({ port: server.port });
  await notice.waitFor({ state: "hidden" });

  await advance(page, 1);
  assert.equal(await seek(page, 25), hash);
  assert.equal(await parameter(page, "cohesion.weight").box.inputValue(), "2.5");
  assert.equal(await seek(page, 10), early);
});

test("controls answer at once and never jump back while the server lags", async (t) => {
  const server = await startServer();
  t.after(() => server.stop());
  const page = await openPaused(t, browser, server.url);

  /** While it is a list, the server's messages wait in it. */
  let delayed = null;
  let settings = 0;
  await page.routeWebSocket(/./, (socket) => {
    const upstream = socket.connectToServer();
    upstream.onMessage((message) =>
      delayed ? delayed.push(() => socket.send(message)) : socket.send(message),
    );
    socket.onMessage((message) => {
      if (message.includes('"set"')) settings += 1;
      upstream.send(message);
    });
  });
  await page.reload();
  await ready(page);
  await restsAt(page, 0);
  const { slider, box } = parameter(page, "separation.weight");
  const studio = await internals(page);
  const known = () =>
    studio.evaluate(
      ({ host }) => host.state.controls.find(({ path }) => path.endsWith("separation.weight")).value,
    );
  const original = await known();

  delayed = [];
  const { x, y, width, height } = await slider.boundingBox();
  await page.mouse.move(x + 0.1 * width, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + 0.9 * width, y + height / 2, { steps: 12 });
  await page.mouse.up();
  const wanted = await box.inputValue();
  assert.ok(Number(wanted) > original);
  assert.equal(await known(), original);
  await becomes(() => settings, 2);

  // The answer to the drag's first value is out of date by now.
  await studio.evaluate(
    ({ host }, field) => {
      window.seen = new Set();
      host.on("state", () => window.seen.add(field.value));
    },
    await box.elementHandle(),
  );
  for (const deliver of delayed) deliver();
  delayed = null;
  await becomes(known, Number(wanted));
  assert.deepEqual(await page.evaluate(() => [...window.seen]), [wanted]);
  assert.equal(await slider.inputValue(), wanted);
});
