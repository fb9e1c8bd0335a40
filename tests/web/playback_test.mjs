// Following and commanding a playback, in Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { withLink } from "./link.mjs";
import { becomes, button, eventually, field, notice, shows, timeOf, type, withDaemon } from "./support.mjs";

const SLOW_LINK_MS = 150;

const track = {
  name: "track",
  points: [[0, -40, 2], { position: [0, -30, 2], marker: "door" }, [0, -20, 2]],
  timing: { duration_s: 1000 },
};
const short = { ...track, name: "short", timing: { duration_s: 10 } };

/** For a few frames of the display, when the take must have started for the page to show what it does. */
function impliedStartsMs(page) {
  return page.evaluate(async () => {
    const starts = [];
    while (starts.length < 4) {
      const frameMs = await new Promise(requestAnimationFrame);
      await Promise.resolve();
      const shownS = document.getElementById("scrub").getAttribute("aria-valuenow");
      starts.push(Date.now() - (performance.now() - frameMs) - 1000 * shownS);
    }
    return starts;
  });
}

test("two pages follow one playback in step, one of them over a slow link", () =>
  withDaemon([short, track], ({ daemon, open }) =>
    withLink(
      daemon.port,
      async ({ port }) => {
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
      },
      SLOW_LINK_MS,
    ),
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

    await button(other, "Playback").click();
    await button(other, "Take control").click();
    await type(other, "Your name", "Director");
    await shows(one, "#controller", "Director has control");
    await one.keyboard.press("Home");
    await shows(one, "#mode", "Paused alone");
    assert.equal((await daemon.call("GET", "/playbacks/short")).time_s, time_s);
    await button(one, "Playback").click();
    await button(one, "Take over").click();
    await notice(other, "You no longer have control");
    await button(one, "Release").click();
    await shows(other, "#controller", "");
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

    await page.keyboard.press("j");
    await shows(page, "#mode", "Playing -1×");
    await daemon.call("POST", "/playbacks/take2/pause");
    assert.equal((await daemon.call("GET", "/playbacks/take2")).settings.rate, 1);
    await daemon.call("DELETE", "/playbacks/take2");
    await shows(page, "#title", "There is no “take2” here");
    await shows(page, "#mode", "");
  }));

test("no key reaches the camera from a control, or from where one was", () =>
  withDaemon([short], async ({ daemon, open }) => {
    const page = await open("", { panel: "Outputs" });
    const keys = async () => {
      for (const key of ["ArrowDown", "ArrowDown", "Backspace", "a", "l", "End"])
        await page.keyboard.press(key);
    };
    await button(page, "Point 1").click();
    await type(page, "Host", "freed://127.0.0.1:9");
    await page.locator("#output-list li").waitFor();
    await keys();
    await button(page, "Remove short").click();
    await button(page, "Stop and remove").click();
    await page.getByText("Nothing is being sent.").waitFor();
    await page.keyboard.press("Space");
    await keys();
    await field(page, "Frame guides").focus();
    await keys();
    await button(page, "Playback").click();
    await button(page, "Take control").focus();
    await keys();
    await page.keyboard.press("Space");
    await shows(page, "#controller", "You have control");
    const { mode, time_s } = await daemon.call("GET", "/playbacks/short");
    assert.deepEqual(
      [mode, time_s, (await daemon.call("GET", "/rails/short/info")).revision],
      ["paused", 0, "1"],
    );
  }));

test("the playback's settings have controls, and a play that waits shows as pending", () =>
  withDaemon([short], async ({ daemon, open }) => {
    const page = await open("", { panel: "Playback" });
    const settings = async () => (await daemon.call("GET", "/playbacks/short")).settings;
    await field(page, "Frame rate").selectOption("25");
    await type(page, "Start timecode", "10:00:00:00");
    await shows(page, "#timecode", "10:00:00:00");
    await field(page, "Frame rate").selectOption("");
    await button(page, "Keep").click();
    await type(page, "Out point", "4");
    await type(page, "In point", "5,123456");
    await page.locator(".refusal", { hasText: /point.*5\.123\b/ }).waitFor();
    await button(page, "Move the out point").press("Shift+ArrowRight");
    await becomes(async () => (await settings()).out_s, 5);
    assert.equal((await settings()).start_timecode, "10:00:00:00");
    await type(page, "Lead", "10");
    await button(page, "Play").click();
    await shows(page, "#pending", "Pending: play");
  }));

test("a pinned playback shows the markers of the revision that it plays", () =>
  withDaemon([short], async ({ daemon, open }) => {
    await daemon.call("POST", "/playbacks/short/configure", { set: { pinned_revision: 0 } });
    const page = await open();
    await daemon.call("PUT", "/rails/short", { points: [[0, 0], { position: [2, 0], marker: "new" }] });
    await shows(page, "#subtitle", "short · revision 1 of 2 · pinned");
    await shows(page, ".marker", "door");
    await button(page, "Show latest").click();
    await shows(page, ".marker", "new");
  }));

test("the page recovers when the daemon restarts, with the edit that was made meanwhile", () =>
  withDaemon([short], async ({ daemon, open }) => {
    const page = await open("", { panel: "Edit" });
    await daemon.kill();
    await shows(page, "#link", "Reconnecting…");
    await page.locator("summary", { hasText: "Curve" }).click();
    await type(page, "Title", "Typed in the dark");
    await shows(page, "#busy", "1 change waiting for the daemon");

    await Promise.all([notice(page, "The daemon has restarted"), daemon.start()]);
    await daemon.call("POST", "/playbacks/short/seek", { time_s: 4 });
    await becomes(() => timeOf(page), 4);
    await shows(page, "#title", "Typed in the dark");
  }));

test("the scrub bar takes the new duration of an edit that waits for the lead", () =>
  withDaemon([short], async ({ daemon, open }) => {
    await daemon.call("POST", "/playbacks/short/configure", { set: { lead_s: 0.5 } });
    const page = await open();
    await daemon.call("PUT", "/rails/short", { ...short, timing: { duration_s: 4 } });
    await becomes(() => page.getByRole("slider").getAttribute("aria-valuemax"), "4");
  }));

test("users' markup is shown as text", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  const rail = { name: "sly", title: markup, points: [[0, 0, 1], { position: [5, 0, 1], marker: markup }] };
  await withDaemon([rail], async ({ open }) => {
    const page = await open();
    for (const selector of ["#title", ".marker", ".marker-label"]) await shows(page, selector, markup);
    await button(page, "Shots").click();
    await button(page, "New rail").click();
    await type(page, "Name", markup);
    await page.locator(".refusal").waitFor();
    await page.evaluate((name) => (location.hash = new URLSearchParams({ rail: name })), markup);
    await shows(page, "#title", `There is no “${markup}” here`);
    assert.equal(await page.locator("img").count(), 0);
  });
});

test("a sequence's cuts are on the scrub bar, and the keys go to them", () =>
  withDaemon([short, track], async ({ daemon, open }) => {
    const page = await open("", { panel: "Shots" });
    await daemon.call("PUT", "/sequences/scene", {
      shots: [
        { rail: "short", out_s: 4.3 },
        { rail: "track", out_s: 12.9 },
      ],
    });
    await daemon.call("POST", "/playbacks/scene/configure", { set: { frame_rate: 24 } });
    await page.getByRole("link", { name: "scene" }).click();
    const clips = () => page.locator(".clip").evaluateAll((all) => all.map((clip) => clip.style.left));
    await becomes(clips, ["0%", "25%"]);
    await shows(page, "#mode", "Paused");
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
