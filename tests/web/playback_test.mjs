// Following and commanding a playback, in Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { test } from "node:test";
import { becomes, eventually, shows, timeOf, withDaemon } from "./support.mjs";

const SLOW_LINK_MS = 150;

const track = {
  name: "track",
  points: [[0, -40, 2], { position: [0, -30, 2], marker: "door" }, [0, -20, 2]],
  timing: { duration_s: 1000 },
};
const short = { ...track, name: "short", timing: { duration_s: 10 } };

/** Runs `body` with a loopback port that leads to `port`, late in both directions. */
async function withSlowLink(port, body) {
  const sockets = [];
  const server = createServer((near) => {
    const far = connect(port, "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.push(from.setNoDelay());
      from.on("data", (bytes) => setTimeout(() => to.write(bytes), SLOW_LINK_MS));
      from.on("close", () => setTimeout(() => to.end(), SLOW_LINK_MS));
      from.on("error", () => to.destroy());
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    await body(server.address().port);
  } finally {
    server.close();
    for (const socket of sockets) socket.destroy();
  }
}

/** For a few frames of the display, when the take must have started for the page to show what it does. */
function impliedStartsMs(page) {
  return page.evaluate(async () => {
    const starts = [];
    while (starts.length < 4) {
      const frameMs = await new Promise(requestAnimationFrame);
      const shownS = document.getElementById("scrub").getAttribute("aria-valuenow");
      starts.push(Date.now() - (performance.now() - frameMs) - 1000 * shownS);
    }
    return starts;
  });
}

test("two pages follow one playback in step, one of them over a slow link", () =>
  withDaemon([short, track], ({ daemon, open }) =>
    withSlowLink(daemon.port, async (port) => {
      const { effective_ns } = await daemon.call("POST", "/playbacks/track/play");
      // With no names in the link, they open what is playing and not the first rail.
      const viewport = { width: 500, height: 560 };
      for (const page of [await open("", { viewport }), await open("", { viewport, port })]) {
        assert.equal(new URL(page.url()).hash, "#rail=track&playback=track");
        await eventually(async () => {
          const lateMs = (await impliedStartsMs(page)).map((startMs) => startMs - effective_ns / 1e6);
          assert.ok(
            lateMs.every((ms) => Math.abs(ms) < SLOW_LINK_MS / 3),
            `late by ${lateMs} ms`,
          );
        });
        assert.match(await page.locator("#clock").textContent(), /^clock ±[\d.]+ ms$/);
      }
    }),
  ));

test("a scrub in one page appears in the other, unless that one has taken control", () =>
  withDaemon([short], async ({ daemon, open }) => {
    const [one, other] = [await open(), await open()];
    const { x, y, width } = await one.getByRole("slider").boundingBox();
    await one.mouse.move(x + 0.2 * width, y + 10);
    await one.mouse.down();
    await one.mouse.move(x + 0.75 * width, y + 10, { steps: 3 });
    await one.mouse.up();
    await eventually(async () => assert.ok(Math.abs((await timeOf(other)) - 7.5) < 0.02));
    const { time_s } = await daemon.call("GET", "/playbacks/short");

    await other.getByLabel("Your name").fill("Director");
    await other.keyboard.press("Enter");
    await other.getByRole("button", { name: "Take control" }).click();
    await shows(one, "#controller", "Director has control");
    await Promise.all([one.getByRole("alert").getByText("Director").waitFor(), one.keyboard.press("Home")]);
    assert.equal((await daemon.call("GET", "/playbacks/short")).time_s, time_s);
    await other.getByRole("button", { name: "Release" }).click();
    await shows(one, "#controller", "Open to all");
  }));

test("an editor's keys work the playback that the link names", () =>
  withDaemon([track], async ({ daemon, open }) => {
    await daemon.call("PUT", "/playbacks/take2", { source: "track" });
    await daemon.call("POST", "/playbacks/take2/configure", { set: { frame_rate: 24 } });
    const page = await open("#playback=take2");
    const steps = [
      ["ArrowDown", "#timecode", "00:08:20:00"],
      ["ArrowRight", "#timecode", "00:08:20:01"],
      ["Shift+ArrowLeft", "#timecode", "00:08:19:01"],
      ["l", "#mode", "Playing"],
      ["l", "#mode", "Playing 2×"],
      ["j", "#mode", "Playing -1×"],
      ["k", "#mode", "Paused"],
      ["Space", "#mode", "Playing"],
      ["Space", "#mode", "Paused"],
    ];
    for (const [key, selector, text] of steps) {
      await page.keyboard.press(key);
      await shows(page, selector, text);
    }
    assert.equal((await daemon.call("GET", "/playbacks/track")).time_s, 0);
  }));

test("the page recovers when the daemon restarts, with the edit that was made meanwhile", () =>
  withDaemon([short], async ({ daemon, open }) => {
    const page = await open();
    await daemon.kill();
    await shows(page, "#link", "Reconnecting…");
    await page.getByLabel("Title").fill("Typed in the dark");
    await page.keyboard.press("Enter");
    await page.getByRole("alert").getByText("no connection").waitFor();

    await daemon.start();
    await shows(page, "#link", "Live");
    await daemon.call("POST", "/playbacks/short/seek", { time_s: 4 });
    await becomes(() => timeOf(page), 4);
    await page.getByRole("button", { name: "Apply again" }).click();
    await shows(page, "#title", "Typed in the dark");
  }));

test("the scrub bar takes the new duration of an edit that waits for the lead", () =>
  withDaemon([short], async ({ daemon, open }) => {
    await daemon.call("POST", "/playbacks/short/configure", { set: { lead_s: 0.5 } });
    const page = await open();
    await daemon.call("PUT", "/rails/short", { ...short, timing: { duration_s: 4 } });
    await becomes(() => page.getByRole("slider").getAttribute("aria-valuemax"), "4.000");
  }));

test("users' markup is shown as text", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  const rail = { name: "sly", title: markup, points: [[0, 0, 1], { position: [5, 0, 1], marker: markup }] };
  await withDaemon([rail], async ({ open }) => {
    const page = await open();
    for (const selector of ["#title", "#markers", ".marker-label"]) await shows(page, selector, markup);
    await page.getByRole("button", { name: "New rail" }).click();
    await page.getByLabel("Name of the new rail").fill(markup);
    await Promise.all([page.getByRole("alert").waitFor(), page.keyboard.press("Enter")]);
    await page.evaluate((name) => (location.hash = new URLSearchParams({ rail: name })), markup);
    await shows(page, "#title", `There is no “${markup}” here`);
    assert.equal(await page.locator("img").count(), 0);
  });
});

test("a sequence's cuts are on the scrub bar, and the keys go to them", () =>
  withDaemon([short, track], async ({ daemon, open }) => {
    const page = await open();
    await daemon.call("PUT", "/sequences/scene", {
      shots: [
        { rail: "short", out_s: 3 },
        { rail: "track", out_s: 9 },
      ],
    });
    await page.getByRole("link", { name: "scene" }).click();
    const clips = () => page.locator(".clip").evaluateAll((all) => all.map((clip) => clip.style.left));
    await becomes(clips, ["0%", "25%"]);
    await page.keyboard.press("ArrowDown");
    await shows(page, "#subtitle", "scene · revision 1 · shot 2, track");
  }));

test("a playback that cannot be saved says so, until it can", () =>
  withDaemon([track], async ({ daemon, open }) => {
    const page = await open();
    const limitFiles = (bytes) =>
      execFileSync("prlimit", [`--pid=${daemon.process.pid}`, `--fsize=${bytes}:`]);
    limitFiles(0);
    await daemon.call("POST", "/playbacks/track/play", {});
    await page.getByText(/Playback not saved: .*disk/).waitFor();
    limitFiles("unlimited");
    await shows(page, "#unsaved", "");
  }));
