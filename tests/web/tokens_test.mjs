// Tokens and TLS, in Chromium.
import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { becomes, button, eventually, field, shows, timeOf, type, withDaemon } from "./support.mjs";
import { drop, magentaWall } from "./wall.mjs";

const push = {
  name: "push",
  points: [
    [0, -6, 1],
    [0, -3, 1],
  ],
};
/** Longer than the page's longest wait before it connects again. */
const QUIET_MS = 2500;
const WRONG = "0123456789abcdef";

const dialog = (page) => page.getByRole("dialog", { name: "Access to this daemon" });
const input = (page) => dialog(page).getByLabel("Token", { exact: true });
const refusal = (page, text) => dialog(page).getByRole("alert").getByText(text).waitFor();

async function enter(page, token) {
  await input(page).fill(token);
  await page.keyboard.press("Enter");
}

async function admit(page, token) {
  await enter(page, token);
  await dialog(page).waitFor({ state: "hidden" });
  await shows(page, "#link", "Live");
}

/** From now on: the addresses that the page asks for, its WebSockets, and the kinds of request on them. */
function traffic(page) {
  const seen = { urls: [], sockets: 0, requests: new Set() };
  page.on("request", (request) => seen.urls.push(request.url()));
  page.on("websocket", (socket) => {
    seen.urls.push(socket.url());
    seen.sockets++;
    socket.on("framesent", ({ payload }) => seen.requests.add(Object.keys(JSON.parse(payload))[1]));
  });
  return seen;
}

test("the page asks for a token, waits quietly, and keeps it for the tab until it is forgotten", () =>
  withDaemon(
    [push],
    async ({ daemon, open }) => {
      const { control } = daemon.tokens;
      const page = await open();
      await dialog(page).getByText("This daemon needs a token").waitFor();
      assert.equal(await page.evaluate(() => document.activeElement.id), "token");
      const seen = traffic(page);
      await enter(page, "två ord");
      await refusal(page, "16 to 512");
      await enter(page, WRONG);
      await refusal(page, "not one of this daemon’s tokens");
      await page.keyboard.press("Escape");
      await sleep(QUIET_MS);
      await shows(page, "#link", "Needs a token");
      assert.equal(seen.sockets, 0);

      // Escape ends a sign-in that is slow.
      const held = new Promise((resolve) => page.route("**/v1/hello", resolve, { times: 1 }));
      await button(page, "Token").click();
      await enter(page, control);
      const route = await held;
      await page.keyboard.press("Escape");
      await route.continue();
      await sleep(QUIET_MS);
      assert.equal(seen.sockets, 0);

      await button(page, "Token").click();
      await admit(page, ` ${control} `);
      await shows(page, "#subtitle", "push · revision 1");
      await page.reload();
      await shows(page, "#link", "Live");
      assert.deepEqual(await page.evaluate(() => [localStorage.length, document.cookie]), [0, ""]);

      // A slip while changing it costs nothing.
      await button(page, "Token").click();
      await enter(page, WRONG);
      await refusal(page, "not one of this daemon’s tokens");
      assert.equal(seen.sockets, 2);
      assert.equal(await page.locator("#link").textContent(), "Live");

      await button(page, "Forget token").click();
      await dialog(page).getByText("This daemon needs a token").waitFor();
      assert.deepEqual(await page.evaluate(() => sessionStorage.length), 0);
      await shows(page, "#subtitle", "");
      assert.ok(![...seen.urls, page.url(), daemon.log].some((text) => text.includes(control)));
    },
    { tokens: true },
  ));

test("a token outlasts a restart, and one that was withdrawn is tried once", () =>
  withDaemon(
    [push],
    async ({ daemon, open }) => {
      const page = await open();
      await admit(page, daemon.tokens.control);
      await button(page, "Add point").waitFor();
      await daemon.kill();
      await shows(page, "#link", "Reconnecting…");
      await daemon.start();
      await shows(page, "#link", "Live");

      await daemon.kill();
      const { view } = daemon.issueTokens();
      await daemon.start();
      await dialog(page).getByText("no longer takes this tab’s token").waitFor();
      assert.equal(await page.locator("[aria-label='Add point']").count(), 0);
      const seen = traffic(page);
      await sleep(QUIET_MS);
      assert.equal(seen.sockets, 0);
      await admit(page, view);
    },
    { tokens: true },
  ));

test("a viewer follows and reads, asks for no change, and can change to a control token", (t) =>
  withDaemon(
    [push],
    async ({ daemon, open }) => {
      const receiver = createSocket("udp4").bind(0, "127.0.0.1");
      t.after(() => receiver.close());
      await once(receiver, "listening");
      const destination = `freed://127.0.0.1:${receiver.address().port}`;
      await daemon.call("POST", "/outputs", { playback: "push", destination });
      const page = await open("", { viewport: { width: 1400, height: 520 } });
      await dialog(page).waitFor();
      const seen = traffic(page);
      await admit(page, daemon.tokens.view);
      await page.getByText("View only").waitFor();
      await button(page, "Outputs").click();
      await button(page, "Remove push").waitFor();

      await button(page, "Point 1").hover();
      await page.mouse.down();
      await page.mouse.move(700, 200, { steps: 3 });
      await page.mouse.up();
      for (const key of ["a", "Delete", "ArrowRight", "Control+z"]) await page.keyboard.press(key);
      assert.ok(await button(page, "Start sending").isDisabled());
      await button(page, "Edit").click();
      assert.equal(await field(page, "Y").inputValue(), "-3");
      assert.ok(await field(page, "Y").isDisabled());
      await page.getByRole("slider").click({ position: { x: 200, y: 5 } });
      for (const key of ["a", "Delete", "Space", "l", "ArrowRight", "End", "i", "Control+z"])
        await page.keyboard.press(key);
      await drop(page, magentaWall());
      await shows(page, "#mode", "Paused alone");
      await button(page, "Rejoin").click();

      await daemon.call("POST", "/playbacks/push/seek", { time_s: 2 });
      await becomes(() => timeOf(page), 2);
      const changes = [...seen.requests].filter(
        (kind) => !/^(hello|get_|list_|watch_|sample|sync_|ack|unsub)/.test(kind),
      );
      assert.ok(seen.requests.has("watch_frames"));
      assert.deepEqual(changes, []);
      assert.deepEqual(
        seen.urls.filter((url) => url.endsWith("/v1/set")),
        [],
      );

      await button(page, "Token").click();
      await admit(page, daemon.tokens.control);
      await page.getByText("View only").waitFor({ state: "hidden" });
      await button(page, "Add point").click();
      await shows(page, "#subtitle", "push · revision 2");
    },
    { tokens: true },
  ));

test("over TLS, a controller's rail, set and playback reach a viewer", () =>
  withDaemon(
    [],
    async ({ daemon, open }) => {
      const [director, viewer] = [await open(), await open()];
      await admit(director, daemon.tokens.control);
      await admit(viewer, daemon.tokens.view);
      await button(director, "New rail").click();
      await type(director, "Name", "secret");
      await shows(viewer, "#subtitle", "secret · revision 1");
      await director.locator("#timecode", { hasText: /\d/ }).waitFor();
      await button(director, "On one frame").click();
      await eventually(async () => assert.ok((await timeOf(viewer)) > 0));
      await drop(director, magentaWall());
      await viewer.getByText("Shared GLB").waitFor();
    },
    { tokens: true, tls: true },
  ));
