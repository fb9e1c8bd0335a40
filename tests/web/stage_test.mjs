// The Stage panel, in Chromium. A client that reports timecode stands in for a signal.
import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  becomes,
  button,
  downloaded,
  eventually,
  field,
  notice,
  pull,
  requireWeb,
  shows,
  timeOf,
  type,
  withDaemon,
} from "./support.mjs";

/** It looks straight ahead at 35 mm from 1.5 m up, and is at 0.1 m/s from its first frame. */
const dolly = {
  name: "dolly",
  points: [
    [0, -30, 1.5],
    [0, 0, 1.5],
  ],
  timing: { duration_s: 300 },
};
const FPS = 25;
const TEN_O_CLOCK = 10 * 3600 * FPS;

const labelOf = (frame) =>
  `${new Date((1000 * frame) / FPS).toISOString().slice(11, 19)}:${String(frame % FPS).padStart(2, "0")}`;
const frameOf = (label) =>
  (Date.parse(`1970-01-01T${label.slice(0, 8)}Z`) / 1000) * FPS + Number(label.slice(9));
const has = (page, selector, text) => page.locator(selector, { hasText: text }).waitFor();
const readout = (page, name) =>
  page.locator("#readouts > div", { hasText: name }).locator("dd").textContent();

/** Another client. Gives the function that makes a request, which must succeed. */
async function connect(t, daemon) {
  const socket = new (requireWeb("ws"))(`ws://127.0.0.1:${daemon.port}/v1/connect`);
  const waiting = new Map();
  let lastId = 0;
  t.after(() => socket.terminate());
  socket.on("message", (text) => waiting.get(Number(JSON.parse(text).id))?.(JSON.parse(text)));
  await once(socket, "open");
  const ask = async (kind, body = {}) => {
    socket.send(JSON.stringify({ id: ++lastId, [kind]: body }));
    const answer = await new Promise((resolve) => waiting.set(lastId, resolve));
    assert.equal(answer.error, undefined);
    return answer[kind];
  };
  await ask("hello", { token: daemon.tokens.control });
  return ask;
}

/** Runs from 10:00:00:00, and gives the function that pulls its plug. */
async function startSignal(t, ask) {
  const now = async () => BigInt((await ask("sync_clock")).server_send_ns);
  const [startNs, frameNs] = [await now(), 1_000_000_000n / BigInt(FPS)];
  let next = 0n;
  const timer = setInterval(async () => {
    for (const due = ((await now()) - startNs) / frameNs; next <= due; ++next) {
      const [timecode, at_ns] = [labelOf(TEN_O_CLOCK + Number(next)), String(startNs + next * frameNs)];
      void ask("report_timecode", { source: "ltc", input: "<b>desk</b>", rate: FPS, timecode, at_ns });
    }
  }, 1000 / FPS);
  t.after(() => clearInterval(timer));
  return () => clearInterval(timer);
}

async function admit(page, token) {
  await page.locator("#token").fill(token);
  await page.keyboard.press("Enter");
  await has(page, "#timecode", /\d/);
}

async function day(t, { daemon, open }) {
  const ask = await connect(t, daemon);
  const state = () => ask("get_playback", { playback: "dolly" });
  const houseFrame = async () => frameOf((await ask("get_house_time")).timecode);
  const takes = async () => (await ask("list_takes", { playback: "dolly" })).takes;
  // The views are drawn in software, so they get few pixels.
  const page = await open("#rail=dolly", { viewport: { width: 720, height: 510 } });
  await admit(page, daemon.tokens.control);
  await button(page, "Lens").click();
  await button(page, "Stage").click();
  let unplug;

  await t.test("with no house time it says how to get one", async () => {
    await has(page, "#house", "--house-fps");
    await shows(page, "#house-timecode", "--:--:--:--");
    assert.ok(await field(page, "Chase").isDisabled());
    assert.equal(await field(page, "At house timecode").count(), 0);
  });

  await t.test("house timecode follows a signal, and runs on between answers", async () => {
    unplug = await startSignal(t, ask);
    await shows(page, "#house-lock", "Locked");
    await shows(page, "#house-source", "LTC · 25 fps · <b>desk</b>");
    const answered = new Set();
    await page.exposeFunction("answered", (label) => answered.add(label));
    await page.evaluate(() => {
      const { parse } = JSON;
      JSON.parse = (text) => {
        const message = parse(text);
        if (message.get_house_time) window.answered(message.get_house_time.timecode);
        return message;
      };
    });
    await eventually(() => assert.ok(answered.size > 1));
    await eventually(async () => {
      const before = await houseFrame();
      const shown = await page.locator("#house-timecode").textContent();
      assert.ok(frameOf(shown) >= before - 1 && frameOf(shown) <= (await houseFrame()) + 1, shown);
      assert.ok(!answered.has(shown));
    });
  });

  await t.test("a slate, a roll with a run-up and a cut make a take", async () => {
    await field(page, "Slate").fill("<i>12A</i>");
    await type(page, "Run-up", "0.5");
    await becomes(async () => (await state()).settings.slate, "<i>12A</i>");
    assert.equal((await state()).mode, "paused");
    await button(page, "Roll").click();
    await shows(page, "#tally", "Recording take 1");
    await shows(page, "#mode", "Playing");
    await has(page, "#takes li", "Rolling");
    assert.ok(await button(page, "Remove take 1").isDisabled());
    await button(page, "Cut").click();
    await shows(page, "#tally", "Last take 1");
    const [take] = await takes();
    await has(page, "#takes li", `${take.start_timecode} – ${take.end_timecode}`);
    await shows(page, "#takes h3", "<i>12A</i>");
  });

  await t.test("a roll waits for its timecode, and one that is past is refused", async () => {
    await field(page, "At house timecode").fill("09:59:00:00");
    await button(page, "Roll").click();
    await page.locator("#roll [name=at_timecode][aria-invalid=true]").waitFor();
    await field(page, "At house timecode").fill("11:00:00:00");
    await button(page, "Roll").click();
    await has(page, "#pending", "at 11:00:00:00");
    await becomes(() => field(page, "At house timecode").inputValue(), "");
    assert.equal(await field(page, "Run-up").inputValue(), "0.5");
    await button(page, "Cancel the cue at 11:00:00:00").click();
    await becomes(async () => (await state()).queue, []);
  });

  await t.test("a nudge goes as it moves, shows in the picture, and shows others’", async () => {
    const nudge = async () => (await state()).nudge;
    await type(page, "Glide", "0");
    await pull(field(page, "Slide Pan"), 20);
    const pan = Number(await field(page, "Slide Pan").inputValue());
    assert.ok(pan > 5);
    await becomes(async () => (await nudge())?.pan_deg, pan);
    await page.mouse.up();
    await becomes(() => readout(page, "Pan"), `${pan.toFixed(1)}°`);
    await has(page, "#subtitle", "revision 1 · nudged");
    await field(page, "Slide Zoom").press("End");
    await becomes(() => readout(page, "Focal"), "70.0mm");

    await ask("nudge", { playback: "dolly", nudge: { pan_deg: 75, offset_z_m: 0.5 } });
    await becomes(() => field(page, "Slide Pan").inputValue(), "75");
    assert.equal(await field(page, "Offset Z").inputValue(), "0.5");
    await becomes(() => readout(page, "Height"), "2.00m");

    await type(page, "Look at X", "4");
    await type(page, "Look at Z", "2");
    assert.equal((await nudge()).look_at, undefined);
    await field(page, "Slide Look at").press("End");
    await becomes(async () => (await nudge()).look_at, [4, 0, 2]);
    await button(page, "Clear the nudge").click();
    await becomes(nudge, undefined);
    await becomes(() => readout(page, "Pan"), "0.0°");
  });

  await t.test("a chase takes the playhead, and a press only watches alone", async () => {
    await type(page, "Time 0 at", "09:59:00:00");
    await field(page, "Chase").click();
    await shows(page, "#mode", "Chasing");
    await eventually(async () => assert.ok((await timeOf(page.locator("#timeline"))) > 60));
    assert.ok(await button(page, "Roll").isDisabled());
    await button(page, "Pause").click();
    await notice(page, "goes on chasing");
    await shows(page, "#mode", "Paused alone");
    assert.equal((await state()).mode, "playing");
    await button(page, "Close").click();
    await button(page, "Rejoin").click();
    await field(page, "Chase").click();
    await becomes(async () => (await state()).settings.chase_timecode, undefined);
    await button(page, "Cut").click();
    await shows(page, "#mode", "Paused");
  });

  await t.test("a take is circled and downloaded, and another is removed", async () => {
    await button(page, "Circle take 1").click();
    await page.locator("[aria-label='Circle take 1'][aria-pressed=true]").waitFor();
    const save = async () =>
      readFileSync(await downloaded(page, () => button(page, "Download take 1").click()), "utf8");
    assert.ok((await save()).includes((await takes())[0].start_timecode));
    await field(page, "Download as").selectOption("json");
    await daemon.call("PUT", "/rails/again", { ...JSON.parse(await save()), name: "again" });
    await button(page, "Remove take 2").click();
    await button(page, "Remove it").click();
    await becomes(async () => (await takes()).map(({ number, circled }) => [number, circled]), [["1", true]]);
  });

  await t.test("an output changes in place, and only in what was changed", async () => {
    const receiver = createSocket("udp4").bind(0, "127.0.0.1");
    t.after(() => receiver.close());
    await once(receiver, "listening");
    const destination = `opentrackio://127.0.0.1:${receiver.address().port}`;
    const { output } = await ask("add_output", {
      output: { name: "wall", playback: "dolly", destination, delay_frames: 2 },
    });
    await shows(page, "#output-list .light", "Sending");
    await button(page, "Outputs").click();
    await button(page, "Change wall").click();
    await ask("set_output", { output: { name: "wall", yaw_deg: 10 } });
    const form = page.locator("#output-list form");
    await field(form, "Timecode").selectOption("house");
    await field(form, "Rate, fps").fill("24");
    await form.getByText("More settings").click();
    await field(form, "Delay in").selectOption("ms");
    await button(form, "Apply").click();
    await form.locator("[name=rate][aria-invalid=true]").waitFor();
    await field(form, "Rate, fps").fill("");
    await button(form, "Apply").click();
    await has(
      page,
      "#output-list",
      `25 fps · id 1 · delay 2 ms · yaw 10° · house timecode · ${output.source_id}`,
    );
    await form.waitFor({ state: "detached" });
    await button(page, "Stage").click();
  });

  await t.test("a lost signal freewheels, and a take that a crash ends is marked", async () => {
    await button(page, "Roll").click();
    await shows(page, "#tally", "Recording take 3");
    unplug();
    await has(page, "#house-lock", /Freewheeling for [1-9]/);
    await daemon.kill();
    await shows(page, "#house-timecode", "--:--:--:--");
    daemon.options.push("--house-fps", "25");
    await daemon.start();
    await has(page, "#takes li.cut_short", "Cut short");
    await shows(page, "#house-source", "Time of day · 25 fps");
  });

  await t.test("a viewer sees it all, and can only download", async () => {
    await button(page, "Token").click();
    await admit(page, daemon.tokens.view);
    await shows(page, "#role", "View only");
    await has(page, "#house-timecode", /\d/);
    await shows(page, "#output-list .light", "Sending");
    const enabled = page.locator("#panel :is(button, input):enabled");
    assert.deepEqual(await enabled.evaluateAll((all) => all.map((node) => node.ariaLabel)), [
      "Download take 3",
      "Download take 1",
    ]);
    await downloaded(page, () => button(page, "Download take 3").click());
  });
}

test("a day on a stage", (t) => withDaemon([dolly], (parts) => day(t, parts), { tokens: true }));
