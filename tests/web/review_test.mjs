// Watching alone, notes and video, in Chromium. FFmpeg reads the video.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { becomes, button, downloaded, field, shows, timeOf, type, withDaemon } from "./support.mjs";
import { drop, risingWall } from "./wall.mjs";

const push = {
  name: "push",
  points: [
    [0, -6, 1],
    [0, -3, 1],
  ],
  timing: { duration_s: 2.5 },
};

test("a reviewer opens a link, plays alone, leaves a note and rejoins", () =>
  withDaemon(
    [push, { ...push, timing: { duration_s: 9 } }],
    async ({ daemon, open }) => {
      await daemon.call("POST", "/playbacks/push/configure", {
        set: { frame_rate: 24, start_timecode: "01:00:00:00" },
      });
      const page = await open("#rail=push&revision=1&t=1.5");
      await type(page, "Token", daemon.tokens.review);
      await shows(page, "#subtitle", "push · revision 1 of 2");
      await shows(page, "#timecode", "01:00:01:12");
      await button(page, "Review").click();
      await type(page, "Your name", "Director");
      await field(page, "Note").fill("=Later, <b>please</b>");
      await button(page, "Play").click();
      await becomes(() => timeOf(page), 2.5);
      await button(page, "Add note at 01:00:01:12").click();
      await button(page, "Note: =Later, <b>please</b>").click();
      await becomes(() => timeOf(page), 1.5);
      const [note] = (await daemon.call("GET", "/rails/push/notes")).notes;
      assert.deepEqual([note.revision, note.time_s, note.author], ["1", 1.5, "Director"]);
      const csv = readFileSync(await downloaded(page, () => button(page, "Notes as CSV").click()), "utf8");
      assert.match(csv, /\n"01:00:01:12",1.5,1,"Director",.*,"'=Later, <b>please<\/b>"\r\n$/);

      await daemon.call("POST", "/rails/push/notes", { time_s: 1, text: "From elsewhere" });
      await page.locator("#notes").getByText("From elsewhere").waitFor();
      const { mode, time_s } = await daemon.call("GET", "/playbacks/push");
      assert.deepEqual([mode, time_s], ["paused", 0]);
      await button(page, "Rejoin").click();
      await shows(page, "#subtitle", "push · revision 2");
      await shows(page, "#timecode", "01:00:00:00");
    },
    { tokens: true },
  ));

test("a video has each frame once, at the playback's rate", () =>
  withDaemon([push], async ({ daemon, open }) => {
    await daemon.call("POST", "/playbacks/push/configure", { set: { frame_rate: "24000/1001" } });
    const page = await open("", { panel: "Shots" });
    await drop(page, risingWall());
    await page.getByText("Shared GLB").waitFor();
    await button(page, "Review").click();
    await page.getByText("Video", { exact: true }).click();
    await field(page, "Width").selectOption("320");
    const path = await downloaded(page, () => button(page, "Save video").click());
    const probe = execFileSync("ffprobe", ["-v", "error", "-show_streams", "-of", "json", path]);
    const [{ width, height, r_frame_rate }] = JSON.parse(probe).streams;
    assert.deepEqual([width, height, r_frame_rate], [320, 180, "24000/1001"]);
    const decode = [
      "-v",
      "error",
      "-i",
      path,
      "-fps_mode",
      "passthrough",
      "-f",
      "rawvideo",
      "-pix_fmt",
      "rgb24",
      "-",
    ];
    const pixels = execFileSync("ffmpeg", decode, { maxBuffer: 2 ** 26 });
    const colour = (frame, x, y) => [...pixels.subarray(3 * ((frame * 180 + y) * 320 + x)).subarray(0, 3)];
    assert.equal(pixels.length / (320 * 180 * 3), 60);
    // The wall's tip, at 900 t − 1,701 m, passes the line of sight at 1.891 s: after frame 45.
    const magenta = Array.from({ length: 60 }, (_, frame) => colour(frame, 160, 10)).map(
      ([red, green]) => red - green > 150,
    );
    assert.deepEqual([magenta.indexOf(true), magenta.lastIndexOf(false)], [46, 45]);
    assert.ok(
      colour(59, 13, 168).every((part) => part < 70),
      "the timecode's box is missing",
    );
  }));
