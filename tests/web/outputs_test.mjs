// The panel of outputs, in Chromium, with receivers on loopback.
import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { becomes, button, eventually, shows, withDaemon } from "./support.mjs";

/** It starts 1 m right, 2 m forward and 1.5 m up, looking forward, at the default 35 mm and 10 m. */
const dolly = {
  name: "dolly",
  points: [
    [1, 2, 1.5],
    [1, 9, 1.5],
  ],
};
/** Longer than the page's poll. */
const QUIET_MS = 1500;

const control = (page, name) => page.locator("#output-form").getByLabel(name, { exact: true });
const rows = (page) => page.locator("#output-list li");
const names = (page) => rows(page).locator("h3").allTextContents();

async function fill(page, texts) {
  for (const [name, text] of Object.entries(texts)) await control(page, name).fill(String(text));
}

async function receiver(t) {
  const socket = createSocket("udp4").bind(0, "127.0.0.1");
  t.after(() => socket.close());
  await once(socket, "listening");
  const line = { port: socket.address().port, count: 0 };
  socket.on("message", (datagram) => Object.assign(line, { last: datagram, count: line.count + 1 }));
  line.next = async () => {
    const before = line.count;
    await eventually(() => assert.ok(line.count > before, "no datagram came"));
    return line.last;
  };
  return line;
}

function fallsSilent(count) {
  return eventually(async () => {
    const before = await count();
    await sleep(QUIET_MS);
    assert.equal(await count(), before);
  });
}

/** A request on a connection of its own, as another client's. Gives the whole answer. */
function ask(page, request) {
  return page.evaluate(
    (request) =>
      new Promise((resolve) => {
        const socket = new WebSocket(`ws://${location.host}/v1/connect`);
        socket.onopen = () => socket.send(JSON.stringify({ id: 1, ...request }));
        socket.onmessage = ({ data }) => {
          resolve(JSON.parse(data));
          socket.close();
        };
      }),
    request,
  );
}

async function stored(page) {
  return (await ask(page, { list_outputs: {} })).list_outputs.outputs.map(({ output }) => output);
}

test("outputs", (t) =>
  withDaemon([dolly], async ({ daemon, open }) => {
    const page = await open("#rail=dolly");
    const [freed, otio] = [await receiver(t), await receiver(t)];
    const refusal = page.locator("#output-form .refusal");
    await page.evaluate(() => {
      const send = WebSocket.prototype.send;
      window.polls = 0;
      WebSocket.prototype.send = function (text) {
        if (text.includes("list_outputs")) window.polls++;
        send.call(this, text);
      };
    });
    const polls = () => page.evaluate(() => window.polls);

    await t.test("the list is polled only while it can be seen", async () => {
      const hide = (hidden) =>
        page.evaluate((value) => {
          Object.defineProperty(document, "hidden", { value, configurable: true });
          document.dispatchEvent(new Event("visibilitychange"));
        }, hidden);
      await button(page, "Outputs").click();
      await shows(page, "#outputs-state", "Nothing is being sent.");
      await eventually(async () => assert.ok((await polls()) >= 2));
      await hide(true);
      const before = await polls();
      await sleep(QUIET_MS);
      assert.equal(await polls(), before);
      await hide(false);
      assert.ok((await polls()) > before);
      await button(page, "Outputs").click();
      await fallsSilent(polls);
      await button(page, "Outputs").click();
    });

    await t.test("a refusal shows as text, goes to its field and keeps what was typed", async () => {
      await page.getByText("More settings").click();
      await fill(page, {
        Host: " 127.0.0.1 ",
        Port: freed.port,
        "Rate, fps": "<b>fast</b>",
        "Camera id": 256,
      });
      await page.getByText("More settings").click();
      await button(page, "Start sending").click();
      await refusal.getByText("Camera id must be a whole number from 0 to 255").waitFor();
      assert.ok(await control(page, "Camera id").evaluate((node) => node === document.activeElement));
      await fill(page, { "Camera id": 7 });
      await page.keyboard.press("Enter");
      await refusal.getByText("<b>fast</b>").waitFor();
      assert.equal(await control(page, "Rate, fps").getAttribute("aria-invalid"), "true");
      await fill(page, { "Rate, fps": "29,97" });
      assert.equal(await control(page, "Host").inputValue(), " 127.0.0.1 ");
      await fill(page, { "Zoom points": "20 0\n50 3,000" });
      await button(page, "Start sending").click();
      await refusal.getByText("Line 2 of the zoom points").waitFor();
      assert.deepEqual([await stored(page), freed.count], [[], 0]);
    });

    await t.test("FreeD starts once, with every setting", async () => {
      await fill(page, { Name: "wall", Delay: 2, Yaw: 90, "Offset Z": "−0.5" });
      await fill(page, { "Zoom points": "20\t0\n50\t3000\n", "Focus points": "5, 900\n15, 100" });
      await button(page, "Start sending").dblclick();
      const packet = await freed.next();
      const at = (offset) => packet.readIntBE(offset, 3);
      assert.deepEqual([packet.length, packet[0], packet[1], at(2) / 32768], [29, 0xd1, 7, 90]);
      assert.deepEqual([at(11), at(14), at(17)], [2 * 64000, -64000, 64000]);
      assert.deepEqual([at(20), at(23)], [1500, 500]);
      const [output, ...others] = await stored(page);
      assert.deepEqual(
        [output.rate, output.delay_frames, others],
        [{ numerator: 30000, denominator: 1001 }, 2, []],
      );
      await shows(page, ".destination", `freed://127.0.0.1:${freed.port}`);
      await rows(page).getByText("From dolly · 29.97 fps · id 7 · delay 2 fr").waitFor();
      await rows(page).getByText("Zoom counts · 20 mm: 0 · 50 mm: 3000").waitFor();
      assert.ok(await refusal.isHidden());
      const sent = async () => Number((await page.locator(".sent_frames").textContent()).replaceAll(",", ""));
      const before = await sent();
      await eventually(async () => assert.ok((await sent()) > before));
    });

    await t.test("OpenTrackIO is sent for the playback shown, without FreeD's fields", async () => {
      const uuid = "0b0e7a52-6d2f-4c1b-9a55-3f6f0c8d1e24";
      await daemon.call("PUT", "/playbacks/take2", { source: "dolly" });
      await page.evaluate(() => (location.hash = "#rail=dolly&playback=take2"));
      await shows(page, "#output-heading", "Send take2");
      await fill(page, { "Zoom points": "left behind" });
      await control(page, "Protocol").selectOption("opentrackio");
      await control(page, "Delay in").selectOption("ms");
      await fill(page, {
        Host: "127.0.0.1",
        Port: otio.port,
        Delay: -20,
        "Source number": 3,
        "Source id": uuid,
      });
      await page.keyboard.press("Enter");
      const sample = JSON.parse((await otio.next()).subarray(16));
      assert.deepEqual([sample.sourceId, sample.sourceNumber], [`urn:uuid:${uuid}`, 3]);
      await becomes(() => names(page), ["take2", "wall"]);
      await rows(page).getByText("From take2 · 60 fps · id 3 · delay -20 ms").waitFor();
    });

    await t.test("another client's output comes and goes, with its warning and clamped count", async () => {
      const destination = `freed://127.0.0.1:${(await receiver(t)).port}`;
      const output = { name: "far", playback: "dolly", destination, offset_m: [500, 0, 0] };
      const { add_output: added } = await ask(page, { add_output: { output } });
      await becomes(() => names(page), ["far", "take2", "wall"]);
      await rows(page).first().getByText(added.warnings[0]).waitFor();
      await rows(page).first().locator(".clamped_frames.some").waitFor();
      await ask(page, { remove_output: { name: "far" } });
      await becomes(() => names(page), ["take2", "wall"]);
    });

    await t.test("what an output uses cannot be deleted", async () => {
      const { error } = await ask(page, { delete_playback: { playback: "take2" } });
      assert.equal(error.reason, "PLAYBACK_IN_USE");
      await otio.next();
    });

    await t.test("the list says when it is out of date, and follows a restart", async () => {
      await daemon.kill();
      await page.locator("#outputs-state").getByText("No connection").waitFor();
      await daemon.start();
      await shows(page, "#outputs-state", "");
      await freed.next();
      assert.deepEqual(await names(page), ["take2", "wall"]);
    });

    await t.test("a stray click stops nothing, and the keyboard can remove a feed", async () => {
      await button(page, "Remove wall").dblclick();
      await page.keyboard.press("Escape");
      await button(page, "Keep").waitFor({ state: "hidden" });
      await page.keyboard.press("Space");
      // The question and the focus outlast a poll.
      const before = await polls();
      await eventually(async () => assert.ok((await polls()) > before + 1));
      await freed.next();
      await page.keyboard.press("Tab");
      await page.keyboard.press("Space");
      await becomes(() => names(page), ["take2"]);
      await fallsSilent(() => freed.count);
      await otio.next();
      assert.equal((await daemon.call("GET", "/playbacks/take2")).mode, "paused");
    });

    await t.test("a tablet shows one side panel at a time", async () => {
      const shown = () => page.locator("aside:visible").evaluateAll((all) => all.map(({ id }) => id));
      await page.setViewportSize({ width: 768, height: 520 });
      assert.deepEqual(await shown(), ["panel"]);
      await button(page, "Shots").click();
      assert.deepEqual(await shown(), ["list"]);
    });
  }));
