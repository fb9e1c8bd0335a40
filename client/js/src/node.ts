import { readFile } from "node:fs/promises";
import net from "node:net";
import tls from "node:tls";

import { type Channel, type Listener, platform, type Trust, wasmUrl } from "./platform.js";

export * from "./api.js";

function openTcp(url: URL, listener: Listener, { ca }: Trust): Channel {
  const to = { host: url.hostname.replace(/^\[|\]$/g, ""), port: Number(url.port) };
  const opened = () => listener.opened();
  const socket =
    url.protocol === "tls:"
      ? tls.connect(
          { ...to, ca: ca && Buffer.from(ca), servername: net.isIP(to.host) ? undefined : to.host },
          opened,
        )
      : net.connect(to, opened);
  let cause = "the daemon closed it";
  const closed = () => listener.closed(cause);
  socket.setNoDelay(true);
  socket.on("data", (bytes: Uint8Array) => listener.received(bytes));
  socket.on("error", (error: Error) => (cause = error.message));
  socket.on("close", closed);
  return {
    stream: true,
    send: (bytes) => void socket.write(bytes),
    close: () => void socket.off("close", closed).destroy(),
  };
}

platform.wasm = async () => new Uint8Array(await readFile(wasmUrl));
platform.openers.set("tcp:", openTcp).set("tls:", openTcp);
