// Given the address of the three.js example, and that of a daemon's WebSocket.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { createRequire } from "node:module";

const [site, server] = process.argv.slice(2);
const { chromium } = createRequire(import.meta.url)("playwright-core");
const browser = await chromium.launch({
  executablePath: execSync("command -v chromium", { encoding: "utf8" }).trim(),
  args: ["--enable-unsafe-swiftshader", "--disable-background-networking"],
});
try {
  const page = await browser.newPage();
  page.on("pageerror", (error) => assert.fail(error));
  const shows = (pattern) => page.locator("output", { hasText: pattern }).waitFor();
  await page.goto(site);
  await shows(/^00:00:\d\d:\d\d$/);

  await page.goto(`${site}?server=${server}&playback=dolly`);
  const pictures = [];
  for (const time_s of [2, 9]) {
    await page.evaluate(
      async ([address, to]) => {
        const client = await (await import("camrail")).connect(address);
        await client.seek("dolly", to);
        client.close();
      },
      [server, { time_s }],
    );
    await shows(`00:00:0${time_s}:00`);
    pictures.push(await page.screenshot({ clip: { x: 0, y: 50, width: 1280, height: 670 } }));
  }
  assert.notDeepEqual(pictures[0], pictures[1]);

  await page.goto(`${site}?server=${server}&playback=missing`);
  await shows('"missing"');
} finally {
  await browser.close();
}
