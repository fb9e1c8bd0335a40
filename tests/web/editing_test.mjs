// Editing beside others and over bad links, in Chromium.
import assert from "node:assert/strict";
import { test } from "node:test";
import { withLink } from "./link.mjs";
import {
  becomes,
  button,
  centre,
  eventually,
  field,
  notice,
  pull,
  shows,
  type,
  withDaemon,
} from "./support.mjs";

/** In centimetres and placed, so that a drag must be converted both ways. */
const crane = {
  name: "crane",
  space: "unreal",
  curve: "linear",
  points: [[0, 0, 100], { position: [400, 300, 150], marker: "top" }, [800, -100, 100]],
  placement: { offset: [-900, 200, 0], yaw_deg: 40, scale: 1.5 },
};

const zigzag = { name: "zigzag", points: [0, 1, 2, 3, 4, 5].map((i) => [3 * i, 2 * (i % 2), 1]) };
const handle = (page, index) => button(page, `Point ${index}`);

function arrives(locator, [x, y]) {
  return eventually(async () => {
    const [atX, atY] = await centre(locator);
    assert.ok(Math.hypot(atX - x, atY - y) < 2, `it is at ${atX}, ${atY}, not ${x}, ${y}`);
  });
}

/** Another editor of the zigzag. */
function other(daemon) {
  const points = async () => (await daemon.call("GET", "/rails/zigzag")).points;
  const edit = async (...edits) => {
    const expected_revision = (await daemon.call("GET", "/rails/zigzag/info")).revision;
    return (await daemon.call("POST", "/rails/zigzag/edit", { expected_revision, edits })).revision;
  };
  return { points, edit };
}

test("a drag is previewed, becomes one revision, shows in the other page with its owner, and can be undone", () =>
  withDaemon([crane], async ({ daemon, open }) => {
    const [one, two] = [await open(), await open()];
    const stored = () => daemon.call("GET", "/rails/crane");
    const to = await pull(handle(one, 1), 30, 25);
    await one.getByText("previewing a move").waitFor();
    assert.equal((await daemon.call("GET", "/rails/crane/info")).revision, "1");
    await one.mouse.up();
    await shows(two, "#subtitle", "crane · revision 2");
    // Both pages are fitted alike, so the point is under the same pixel; and so is the daemon's marker.
    await arrives(handle(two, 1), to);
    const translate = (locator) =>
      locator.evaluate((node) => node.style.translate.match(/[\d.]+/g).map(Number));
    const [point, marker] = [await translate(handle(two, 1)), await translate(two.locator(".marker-label"))];
    assert.ok(Math.hypot(point[0] - marker[0], point[1] - marker[1]) < 0.1);
    await handle(two, 1)
      .getByText(/^Viewer \d+$/)
      .waitFor();
    const moved = await stored();
    assert.equal(moved.points[1].position[2], 150);

    await one.keyboard.press("Control+z");
    await becomes(stored, crane);
    await button(one, "Redo").click();
    await becomes(stored, moved);
  }));

test("beside another editor", (t) =>
  withDaemon([zigzag], async ({ daemon, open }) => {
    const page = await open("", { panel: "Edit" });
    const { points, edit } = other(daemon);
    const theirs = async (...edits) => shows(page, "#subtitle", `zigzag · revision ${await edit(...edits)}`);

    await t.test("a typed value goes to the point that was chosen", async () => {
      await handle(page, 3).click();
      await field(page, "Z").fill("1,5");
      await theirs({ index: 1, insert: [1, -1, 1] });
      await page.keyboard.press("Enter");
      await becomes(
        async () => (await points()).slice(3, 5),
        [
          [6, 0, 1],
          [9, 2, 1.5],
        ],
      );
      assert.equal(await field(page, "Selected point").inputValue(), "4");
    });

    await t.test("a drag keeps its point, and their height", async () => {
      await pull(handle(page, 4), 20, 20);
      await edit(
        { index: 4, replace: [9, 2, 3] },
        { index: 1, remove: {} },
        { index: 5, insert: [13, 0, 1] },
      );
      await page.mouse.up();
      await eventually(async () => assert.notEqual((await points())[3][0], 9));
      const after = await points();
      assert.deepEqual([after[2], after[3][2], after[4]], [[6, 0, 1], 3, [12, 0, 1]]);
    });

    await t.test("undo takes back only this page's edit, and a step that fails stays", async () => {
      await theirs({ index: 0, replace: [0, 0, 2] });
      await button(page, "Undo").click();
      await becomes(
        async () => (await points()).slice(0, 4),
        [
          [0, 0, 2],
          [3, 2, 1],
          [6, 0, 1],
          [9, 2, 3],
        ],
      );
      await button(page, "Undo").click();
      await notice(page, "Someone else has changed that since");
      await button(page, "Close").click();
      await theirs({ index: 3, replace: [9, 2, 1.5] });
      await button(page, "Undo").click();
      await becomes(async () => (await points())[3], [9, 2, 1]);
    });

    await t.test("a conflict shows both sides", async () => {
      await field(page, "Marker").fill("mine");
      await theirs({ index: 3, replace: { position: [9, 2, 1], marker: "theirs" } });
      await page.keyboard.press("Enter");
      await notice(page, "Theirs is “theirs”, and yours is “mine”.");
      assert.equal((await points())[3].marker, "theirs");
      await button(page, "Use mine").click();
      await becomes(async () => (await points())[3].marker, "mine");
    });

    await t.test(
      "a value that was typed and not entered goes with a drag, where handles overlap",
      async () => {
        await theirs({ index: 4, insert: [9.01, 2, 1] });
        await field(page, "Roll").fill("5");
        await pull(handle(page, 3), -20, 10);
        await page.mouse.up();
        await eventually(async () => assert.notEqual((await points())[3].position[0], 9));
        assert.deepEqual([(await points())[3].roll_deg, (await points())[4]], [5, [9.01, 2, 1]]);
      },
    );

    await t.test("a refusal is by its field, and what was typed outlasts the rail", async () => {
      await page.getByText("Curve", { exact: true }).click();
      await type(page, "Tension", "7");
      await notice(page, "Tension must be a number from 0 to 1");
      assert.equal(await field(page, "Tension").inputValue(), "7");
      await field(page, "Title").fill("Last words");
      await daemon.call("DELETE", "/rails/zigzag");
      await notice(page, "Title “Last words” was not stored");
      await shows(page, "#title", "There is no “zigzag” here");
    });
  }));

test("a request whose answer is lost shows as waiting, and then as what happened", () =>
  withDaemon([zigzag], ({ daemon, open }) =>
    withLink(daemon.port, async (link) => {
      const page = await open("", { port: link.port, panel: "Outputs" });
      const count = async (path, list) => (await daemon.call("GET", path))[list].length;
      const through = async (request, arrived) => {
        await link.loseAnswer(request, arrived);
        await shows(page, "#busy", "1 change waiting for the daemon");
        await shows(page, "#mode", "No connection");
        link.down = false;
        await shows(page, "#busy", "");
        await page.locator("#mode", { hasText: /Paused|Playing/ }).waitFor();
      };
      await through(
        () => button(page, "Add point").click(),
        () => becomes(() => count("/rails/zigzag", "points"), 7),
      );
      await page.locator("#output-form").getByLabel("Host").fill("freed://127.0.0.1:9");
      await page.getByText("Nothing is being sent.").waitFor();
      await through(
        () => button(page, "Start sending").click(),
        () => becomes(() => count("/outputs", "outputs"), 1),
      );
      await page.locator("#output-list li").waitFor();
      await through(
        () => button(page, "Play").click(),
        () => becomes(async () => (await daemon.call("GET", "/playbacks/zigzag")).mode, "playing"),
      );
      assert.deepEqual([await count("/rails/zigzag", "points"), await count("/outputs", "outputs")], [7, 1]);
      assert.equal(await page.locator(".notice, .refusal").count(), 0);
    }),
  ));

test("a field says what overrides it, and Back stores what was typed", () =>
  withDaemon(
    [{ ...zigzag, aim: { look_at: [0, 9, 0] }, lens: { focus_on_target: true } }, crane],
    async ({ daemon, open }) => {
      const page = await open("#rail=crane", { panel: "Edit" });
      await page.evaluate(() => (location.hash = "#rail=zigzag"));
      await shows(page, "#subtitle", "zigzag · revision 1");
      for (const [section, note] of [
        ["Lens", "Focus on target overrides it"],
        ["Bank", "The aim overrides it"],
      ]) {
        await page.locator("summary", { hasText: section }).click();
        await page.getByText(note).first().waitFor();
      }
      await field(page, "Duration").fill("9");
      await page.goBack();
      await becomes(async () => (await daemon.call("GET", "/rails/zigzag")).timing, { duration_s: 9 });
    },
  ));

test("on 100,000 points, the handles can be told apart and any point can be edited", () =>
  withDaemon(
    [
      {
        name: "long",
        bank: { gain: 0 },
        points: Array.from({ length: 100_000 }, (_, i) => [
          i / 100,
          Math.round(1e4 * Math.sin(i / 5000)) / 100,
          2,
        ]),
      },
    ],
    async ({ daemon, open }) => {
      const page = await open("", { panel: "Edit" });
      await type(page, "Selected point", "76543");
      await handle(page, 76543).waitFor();
      assert.ok((await page.locator(".handle").count()) < 60);
      await type(page, "Marker", "here");
      await shows(page, "#subtitle", "long · revision 2");
      assert.ok(
        Math.abs((await daemon.call("GET", "/rails/long/frame?marker=here")).position[0] - 765.43) < 1e-6,
      );
    },
  ));
