// Previews a second while a point is dragged on the page, beside the same on a short rail and the browser's own
// frames. CAMRAIL names the daemon's program.
import { centre, withDaemon } from "../web/support.mjs";

const DRAG_MS = 5000;

const spiral = (count) => ({
  name: `spiral${count}`,
  points: Array.from({ length: count }, (_, i) => [
    20 * Math.cos(i / 20),
    20 * Math.sin(i / 20),
    1 + i / 100,
  ]),
});

/** Runs in the page, so that the pointer moves as often as a mouse's would. */
async function drag([x, y, ms]) {
  const { send } = WebSocket.prototype;
  let [previews, frames] = [0, 0];
  // The next is asked for only once the last has been answered.
  WebSocket.prototype.send = function (data) {
    previews += String(data).includes("preview_rail") ? 1 : 0;
    send.call(this, data);
  };
  const count = () => requestAnimationFrame(() => (++frames, count()));
  count();
  const handle = document.querySelector(".handle[aria-pressed=true]");
  const timer = setInterval(() => {
    const clientX = x + 30 * Math.sin(performance.now() / 300);
    handle.dispatchEvent(
      new PointerEvent("pointermove", { pointerId: 1, clientX, clientY: y, bubbles: true }),
    );
  }, 8);
  await new Promise((done) => setTimeout(done, ms));
  clearInterval(timer);
  return { previews: (1000 * previews) / ms, frames: (1000 * frames) / ms };
}

const rails = [10, 1000].map(spiral);
await withDaemon(rails, async ({ open }) => {
  for (const { name } of rails) {
    const page = await open(`#${name}`);
    const [x, y] = await centre(page.locator(".handle").first());
    await page.mouse.move(x, y);
    await page.mouse.down();
    const { previews, frames } = await page.evaluate(drag, [x, y, DRAG_MS]);
    console.log(`${name}: ${previews} previews and ${frames} frames a second`);
    await page.close();
  }
});
