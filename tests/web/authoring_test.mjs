// Making shots and sequences, and their files, in Chromium. The first test follows docs/first-shot.md.
import assert from "node:assert/strict";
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
  shows,
  type,
  withDaemon,
} from "./support.mjs";
import { compressedWalls, drop, magentaWall, risingWall, seesWall } from "./wall.mjs";

const line = (name, y) => ({
  name,
  points: [
    [0, y, 1],
    [0, y + 3, 1],
  ],
  timing: { duration_s: 4 },
});
const near = (got, expected, within) =>
  assert.ok(Math.abs(got - expected) <= within, `${got} is not ${expected}`);

/** Drags along the timeline by that many seconds. */
async function slide(page, name, seconds) {
  const slider = page.getByRole("slider");
  const perSecond = (await slider.boundingBox()).width / Number(await slider.getAttribute("aria-valuemax"));
  const before = await page.locator("#subtitle").textContent();
  await pull(button(page, name), seconds * perSecond);
  await page.mouse.up();
  await eventually(async () => assert.notEqual(await page.locator("#subtitle").textContent(), before));
}

test("a shot is made from nothing", (t) =>
  withDaemon([], async ({ daemon, open }) => {
    const page = await open("", { viewport: { width: 1200, height: 720 } });
    const stored = () => daemon.call("GET", "/rails/prise-é");
    const readout = async (index) =>
      parseFloat((await page.locator("#readouts dd").nth(index).textContent()).replace("−", "-"));
    const fly = async (key, index, from) => {
      await page.keyboard.down(key);
      await eventually(async () => assert.ok(Math.abs((await readout(index)) - from) > 1));
      await page.keyboard.up(key);
    };
    await button(page, "New rail").click();
    await type(page, "Name", "prise-é");

    await t.test("a point that is set in flight has the view's place, aim and lens", async () => {
      await button(page, "Fly").click();
      await fly("e", 3, 1.6);
      await fly("x", 0, 35);
      await pull(page.locator("#gate"), 40, 20);
      await page.mouse.up();
      await page.keyboard.press("p");
      await shows(page, "#subtitle", "prise-é · revision 2 · flying");
      const end = await daemon.call("GET", "/rails/prise-é/frame?fraction=1");
      for (const [index, value] of [
        [0, end.focal_length_mm],
        [3, end.position[2]],
        [4, end.pan_deg],
        [5, end.tilt_deg],
      ])
        near(await readout(index), value, 0.11);
      assert.ok(end.pan_deg > 1 && end.tilt_deg < -0.5);
      await page.keyboard.press("Escape");
    });

    await t.test("an arm of the gizmo moves one axis", async () => {
      const [, y, z] = (await stored()).points[1].position;
      await pull(button(page, "Move along X"), 40, 10);
      await page.mouse.up();
      await shows(page, "#subtitle", "prise-é · revision 3");
      const [x, ...rest] = (await stored()).points[1].position;
      assert.ok(x > 0.1);
      assert.deepEqual(rest, [y, z]);
    });

    await t.test("a key, an arrival and a hold are dragged in time", async () => {
      const { focal_length_mm } = (await stored()).points[1];
      await slide(page, "Lens key of point 1", -3);
      near(
        (await daemon.call("GET", "/rails/prise-é/frame?time_s=5.2")).focal_length_mm,
        focal_length_mm,
        1e-9,
      );
      await slide(page, "Arrival at point 1", -2);
      await slide(page, "Hold of point 1", 1);
      const { points, timing } = await stored();
      near(points[1].time_s, 3, 0.2);
      near(points[1].hold_s, 1, 0.1);
      near(points[2].time_s, 8 + points[1].hold_s, 1e-6);
      assert.equal(timing, undefined);
    });

    await t.test("a target and a tangent are dragged", async () => {
      await page.locator("summary", { hasText: "Curve" }).click();
      await field(page, "Kind").selectOption("hermite");
      await pull(button(page, "Leaving tangent of point 1"), 15, 15);
      await page.mouse.up();
      await eventually(async () => assert.equal((await stored()).points[1].tangent.length, 3));
      await page.getByText("Aim", { exact: true }).last().click();
      await type(page, "Target Z", "1");
      await becomes(async () => (await stored()).aim, { look_at: [0, 0, 1] });
      await button(page, "Fit").click();
      await pull(button(page, "Target"), 15, 0);
      await page.mouse.up();
      await eventually(async () => assert.notEqual((await stored()).aim.look_at[0], 0));
    });

    await t.test("a limit's breaches show", async () => {
      await page.getByText("Limits", { exact: true }).click();
      await type(page, "Top speed", "0.01");
      await page
        .locator("#timeline")
        .getByRole("img", { name: /Speed reaches .*0.01 m\/s/ })
        .first()
        .waitFor();
    });
  }));

test("a sequence is built by adding, trimming, blending and reordering", () =>
  withDaemon([line("a", -9), line("b", -5)], async ({ daemon, open }) => {
    const page = await open("#rail=a", { panel: "Shots" });
    const shots = async () => (await daemon.call("GET", "/sequences/scene")).shots;
    await button(page, "New sequence").click();
    await type(page, "Name", "scene");
    await field(page, "Rail to add").selectOption("b");
    await button(page, "Add shot").click();
    await page.locator("#subtitle", { hasText: "revision 2" }).waitFor();
    await slide(page, "In point of shot 2", 1);
    await slide(page, "Blend into shot 2", 1);
    assert.deepEqual(await shots(), [{ rail: "a" }, { rail: "b", in_s: 1, blend_s: 1 }]);
    await slide(page, "Shot 2", -2.5);
    assert.deepEqual(await shots(), [{ rail: "b", in_s: 1 }, { rail: "a" }]);
    await page.keyboard.press("Control+z");
    await becomes(shots, [{ rail: "a" }, { rail: "b", in_s: 1, blend_s: 1 }]);
  }));

test("files and the list", (t) =>
  withDaemon(
    Array.from({ length: 150 }, (_, i) => line(`take${i}`, -9)),
    async ({ daemon, open }) => {
      const page = await open("#rail=take120", { panel: "Shots" });

      await t.test(
        "the linked rail is in sight, and can be found, copied, deleted and brought back",
        async () => {
          const [row, list] = [
            await page.locator("[aria-current]").boundingBox(),
            await page.locator("#sources").boundingBox(),
          ];
          assert.ok(row.y >= list.y && row.y < list.y + list.height);
          await field(page, "Search").fill("TAKE14");
          await becomes(() => page.locator("#sources a").count(), 11);
          await button(page, "Duplicate").click();
          await type(page, "Name", "take3");
          await notice(page, "There is already a “take3”");
          await type(page, "Name", "copy");
          await shows(page, "#subtitle", "copy · revision 1");
          await button(page, "Shots").click();
          await button(page, "Delete copy").click();
          await button(page, "Delete it").click();
          await shows(page, "#title", "There is no “copy” here");
          await page.getByRole("alert").getByRole("button", { name: "Undo" }).click();
          await shows(page, "#subtitle", "copy · revision 2");
        },
      );

      await t.test("a dropped file is imported, and an export is downloaded", async () => {
        await drop(page, Buffer.from("time;x;y;z\n0;0;0;1\n2;4;0;1\n"), "my walk.csv");
        await button(page, "Import").click();
        await shows(page, "#subtitle", "my_walk · revision 1");
        await notice(page, /assumed the space blender.*The file’s axes/);
        await button(page, "Close").click();
        await button(page, "Review").click();
        await page.getByText("Export", { exact: true }).click();
        await field(page, "Export rate").selectOption("25");
        const rows = readFileSync(await downloaded(page, () => button(page, "Download").click()), "utf8")
          .trim()
          .split("\n");
        assert.deepEqual([rows.length, rows.at(-1).split(",")[3]], [52, "4"]);
      });

      await t.test("a revision is looked at, labelled and restored", async () => {
        await daemon.call("PUT", "/rails/my_walk", line("my_walk", 0));
        await page.getByText("Revisions", { exact: true }).click();
        await page.locator("#revisions button").nth(1).click();
        await shows(page, "#subtitle", "my_walk · revision 1 of 2");
        await type(page, "Label of revision 1", "approved");
        await page.getByText("1 · approved").waitFor();
        await button(page, "Restore revision 1").click();
        await shows(page, "#subtitle", "my_walk · revision 3");
        near((await daemon.call("GET", "/rails/my_walk/info")).length_m, 4, 1e-9);
      });
    },
  ));

test("sets", (t) =>
  withDaemon([line("push", -6)], async ({ daemon, open }) => {
    const page = await open("", { panel: "Shots" });
    const remove = async () => {
      await button(page, "Remove the set").click();
      await button(page, "Remove it").click();
      await becomes(() => seesWall(page), false);
    };
    const dismiss = () => button(page, "Close").first().click();

    await t.test("one that needs another file, or has no scene, is refused", async () => {
      for (const [change, text] of [
        [(gltf) => void (gltf.buffers[0].uri = "wall.bin"), "It refers to “wall.bin”"],
        [(gltf) => void (gltf.scenes[0].nodes = []), "no scene"],
      ]) {
        await Promise.all([notice(page, text), drop(page, magentaWall(change))]);
        await dismiss();
      }
      assert.equal(await seesWall(page), false);
    });

    await t.test("compressed ones load, and a removal can be undone", async () => {
      for (const wall of compressedWalls(daemon.data)) {
        await drop(page, wall);
        await becomes(() => seesWall(page), true);
        await remove();
        await page.getByRole("alert").getByRole("button", { name: "Undo" }).click();
        await becomes(() => seesWall(page), true);
        await remove();
        await dismiss();
      }
    });

    await t.test("its animation follows the playhead both ways", async () => {
      await drop(page, risingWall());
      for (const time_s of [3, 0.5, 2.5]) {
        await daemon.call("POST", "/playbacks/push/seek", { time_s });
        await becomes(() => seesWall(page), time_s > 2);
      }
    });
  }));
