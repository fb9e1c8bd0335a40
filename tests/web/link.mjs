// A link to the daemon on loopback that can be slow, deaf or cut.
import { once } from "node:events";
import { connect, createServer } from "node:net";

/** Runs `body` with a link to `port`. While it is `deaf` no answer comes back, and while it is `down` nothing connects. */
export async function withLink(port, body, delayMs = 0) {
  const sockets = [];
  const link = {
    deaf: false,
    down: false,
    cut: () => sockets.splice(0).forEach((socket) => socket.destroy()),
  };
  const server = createServer((near) => {
    if (link.down) return near.destroy();
    const far = connect(port, "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.push(from.setNoDelay());
      from.on("data", (bytes) => (from === far && link.deaf) || setTimeout(() => to.write(bytes), delayMs));
      from.on("close", () => setTimeout(() => to.end(), delayMs));
      from.on("error", () => to.destroy());
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  link.port = server.address().port;
  /** `request` reaches the daemon, as `arrived` waits to see, but the link ends before its answer. */
  link.loseAnswer = async (request, arrived) => {
    link.deaf = true;
    await request();
    await arrived();
    link.down = true;
    link.cut();
    link.deaf = false;
  };
  try {
    return await body(link);
  } finally {
    server.close();
    link.cut();
  }
}
