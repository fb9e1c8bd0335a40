// Editing rails and the set, in Chromium.
import assert from "node:assert/strict";
import { test } from "node:test";
import { becomes, eventually, shows, withDaemon } from "./support.mjs";
import { drop, magentaWall, seesWall } from "./wall.mjs";

/** In centimetres and placed, so that a drag must be converted both ways. */
const crane = {
  name: "crane",
  space: "unreal",
  curve: "linear",
  points: [[0, 0, 100], { position: [400, 300, 150], marker: "top" }, [800, -100, 100]],
  placement: { offset: [-900, 200, 0], yaw_deg: 40, scale: 1.5 },
};

const handle = (page, index) => page.getByRole("button", { name: `Point ${index}`, exact: true });
const field = (page, name) => page.getByRole("textbox", { name, exact: true });

async function centre(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

/** Drags point 1 by some pixels, and keeps hold of it. */
async function pull(page, right, down) {
  await handle(page, 1).hover();
  const [x, y] = await centre(handle(page, 1));
  await page.mouse.down();
  await page.mouse.move(x + right, y + down, { steps: 3 });
  await page.getByText("previewing a move").waitFor();
  return [x + right, y + down];
}

function arrives(locator, [x, y]) {
  return eventually(async () => {
    const [atX, atY] = await centre(locator);
    assert.ok(Math.hypot(atX - x, atY - y) < 2, `it is at ${atX}, ${atY}, not ${x}, ${y}`);
  });
}

async function type(page, name, text) {
  await field(page, name).fill(text);
  await page.keyboard.press("Enter");
}

test("a panel that narrows the orbit view does not crop the rail", () =>
  withDaemon([crane], async ({ open }) => {
    const page = await open("", { viewport: { width: 1000, height: 800 } });
    await page.getByRole("button", { name: "Outputs" }).click();
    await eventually(async () => {
      const { x, width } = await page.locator("#orbit").boundingBox();
      for (const index of [0, 1, 2]) {
        const [at] = await centre(handle(page, index));
        assert.ok(at > x && at < x + width, `point ${index} is out of view`);
      }
    });
  }));

test("a drag is previewed, becomes one revision, appears in the other page, and can be undone", () =>
  withDaemon([crane], async ({ daemon, open }) => {
    const [one, other] = [await open(), await open()];
    const stored = () => daemon.call("GET", "/rails/crane");
    const to = await pull(one, 30, 25);
    assert.equal((await daemon.call("GET", "/rails/crane/info")).revision, "1");
    await one.mouse.up();
    await shows(other, "#subtitle", "crane · revision 2");
    // Both pages are fitted alike, so the point is under the same pixel; and so is the daemon's marker.
    await arrives(handle(other, 1), to);
    const translate = (locator) =>
      locator.evaluate((node) => node.style.translate.match(/[\d.]+/g).map(Number));
    await eventually(async () => {
      const [point, marker] = [
        await translate(handle(other, 1)),
        await translate(other.locator(".marker-label")),
      ];
      assert.ok(Math.hypot(point[0] - marker[0], point[1] - marker[1]) < 0.1);
    });
    const moved = await stored();
    assert.equal(moved.points[1].position[2], 150);

    await one.keyboard.press("Control+z");
    await shows(other, "#subtitle", "crane · revision 3");
    assert.deepEqual(await stored(), crane);
    await one.getByRole("button", { name: "Redo" }).click();
    await becomes(stored, moved);
  }));

test("a conflict shows its reason, and the drag can be applied again on top of the other's edit", () =>
  withDaemon([crane], async ({ daemon, open }) => {
    const page = await open();
    const to = await pull(page, -30, 20);
    const theirs = { ...crane, title: "Theirs", points: [[-100, 0, 100], ...crane.points] };
    await daemon.call("PUT", "/rails/crane", theirs);
    await shows(page, "#title", "Theirs");
    await page.mouse.up();
    assert.match(await page.getByRole("alert").textContent(), /Move point 1: someone else.*revision/);
    assert.deepEqual(await daemon.call("GET", "/rails/crane"), theirs);

    await page.getByRole("button", { name: "Apply again" }).click();
    await shows(page, "#subtitle", "crane · revision 3");
    await arrives(handle(page, 2), to);
    const { title, points } = await daemon.call("GET", "/rails/crane");
    assert.deepEqual(
      [title, points.slice(0, 2), points[2].marker],
      ["Theirs", theirs.points.slice(0, 2), "top"],
    );
  }));

test("a rail is created, edited and undone step by step, and a refusal keeps what was typed", () =>
  withDaemon([], async ({ daemon, open }) => {
    const page = await open();
    const stored = () => daemon.call("GET", "/rails/prise-é");
    await page.getByRole("button", { name: "New rail" }).click();
    await type(page, "Name of the new rail", "prise-é");
    await handle(page, 1).click();
    const first = await stored();

    await page.getByRole("button", { name: "Add point" }).click();
    await becomes(() => page.getByLabel("Selected point").inputValue(), "2");
    await type(page, "Roll", "12");
    await type(page, "Focal length", "50");
    await type(page, "Mean speed", "2");
    await type(page, "Gain", "0.25");
    await page.getByLabel("Kind").selectOption("natural");
    await handle(page, 0).click();
    await page.keyboard.press("Delete");
    await becomes(stored, {
      name: "prise-é",
      curve: "natural",
      keys: "travel",
      points: [first.points[1], { position: [-3, -7, 1.5], roll_deg: 12 }, ...first.points.slice(2)],
      bank: { gain: 0.25 },
      timing: { speed_mps: 2, ease: "ease_in_out" },
      lens: { focal_length_mm: 50 },
    });
    await shows(page, "#readouts dd >> nth=0", "50.0mm");

    await type(page, "Tension", "7");
    await page.getByRole("alert").getByText("tension must be from 0 to 1, not 7").waitFor();
    assert.equal(await field(page, "Tension").inputValue(), "7");
    await page.getByRole("button", { name: "Discard" }).click();
    assert.equal(await field(page, "Tension").inputValue(), "");

    for (let i = 0; i < 7; ++i) await page.keyboard.press("Control+z");
    await becomes(stored, first);
  }));

test("a dropped GLB is the set in the other page too, and one that needs another file is refused", () =>
  withDaemon(
    [
      {
        name: "push",
        points: [
          [0, -6, 1],
          [0, -3, 1],
        ],
      },
    ],
    async ({ open }) => {
      const [one, other] = [await open(), await open()];
      const requests = [];
      one.on("request", (request) => requests.push(request.url()));
      const refusal = one.getByRole("alert").getByText("It refers to “wall.bin”");
      await Promise.all([refusal.waitFor(), drop(one, magentaWall({ uri: "wall.bin" }))]);
      assert.deepEqual(requests, []);
      assert.equal(await seesWall(other), false);

      await drop(one, magentaWall());
      await becomes(() => seesWall(other), true);
      await one.getByRole("button", { name: "Remove" }).click();
      await becomes(() => seesWall(other), false);
    },
  ));
