// Phones and tablets, in Chromium's touch emulation.
import assert from "node:assert/strict";
import { test } from "node:test";
import { button, eventually, field, shows, withDaemon } from "./support.mjs";

const SCREENS = [
  [412, 785],
  [390, 664],
  [360, 640],
  [844, 390],
  [932, 430],
  [768, 1024],
  [1024, 768],
];
const points = Array.from({ length: 6 }, (_, i) => ({
  position: [i * i, -9, 1],
  marker: `a long name ${i}`,
}));

/** The controls that a tap on their middle would miss. They are found and tried in one step, as the page may change. */
function covered(page, within) {
  return page.evaluate(
    (selector) =>
      [...document.querySelectorAll(selector)]
        .filter((node) => {
          if (!node.checkVisibility({ visibilityProperty: true })) return false;
          node.scrollIntoView({ block: "nearest" });
          const { x, y, width, height } = node.getBoundingClientRect();
          return (
            width * height > 0 && !node.contains(document.elementFromPoint(x + width / 2, y + height / 2))
          );
        })
        .map((node) => node.ariaLabel ?? node.textContent),
    `${within} :is(button, input, select, summary, a)`,
  );
}

test("the picture comes first, and every control can be tapped", async (t) => {
  const body = async ({ open }) => {
    const page = await open("", { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true });
    for (const [width, height] of SCREENS) {
      await t.test(`${width} by ${height}`, async () => {
        await page.setViewportSize({ width, height });
        await eventually(async () => {
          const gate = await page.locator("#gate").boundingBox();
          assert.ok(
            width < height ? gate.width > width - 1 : gate.height > (height < 500 ? 0.7 : 0.5) * height,
            JSON.stringify(gate),
          );
        });
        assert.deepEqual(await covered(page, ":is(header, main, #transport)"), []);
        const labels = await page
          .locator(".mark, .marker")
          .evaluateAll((nodes) => nodes.map((node) => node.getBoundingClientRect().toJSON()));
        labels
          .slice(1)
          .forEach(({ x, y }, i) =>
            assert.ok(y !== labels[i].y || x >= labels[i].right - 0.5, "two labels overlap"),
          );
        for (const panel of ["Edit", "Review", "Playback", "Outputs", "Stage", "Shots"]) {
          await button(page, panel).tap();
          if (panel === "Stage") await field(page, "At house timecode").waitFor();
          assert.deepEqual(await covered(page, ":is(aside, #transport)"), [], panel);
        }
        await page.getByRole("link", { name: "push" }).tap();
        await page.locator("aside").waitFor({ state: "detached" });
      });
    }
    await button(page, "Play").tap();
    await shows(page, "#mode", "Playing");
  };
  await withDaemon([{ name: "push", points }], body, { options: ["--house-fps", "25"] });
});
