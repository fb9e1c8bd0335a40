// The page on a cluster of one etcd member and two nodes, in Chromium.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { withLink } from "./link.mjs";
import {
  becomes,
  button,
  Daemon,
  eventually,
  field,
  pageModules,
  shows,
  timeOf,
  withDaemon,
} from "./support.mjs";

const line = {
  name: "line",
  points: [
    [0, 0, 1],
    [0, 500, 1],
  ],
  timing: { duration_s: 500 },
};

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

async function startEtcd() {
  const data = mkdtempSync(join(tmpdir(), "camrail-etcd-"));
  const [client, peer] = (await freePorts(2)).map((port) => `http://127.0.0.1:${port}`);
  const flags = {
    "data-dir": data,
    "listen-client-urls": client,
    "advertise-client-urls": client,
    "listen-peer-urls": peer,
    "initial-advertise-peer-urls": peer,
    "initial-cluster": `default=${peer}`,
  };
  const etcd = spawn(
    "etcd",
    Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`),
    { stdio: "ignore" },
  );
  const exited = once(etcd, "exit");
  const stop = async () => {
    etcd.kill("SIGKILL");
    await exited;
    rmSync(data, { recursive: true, force: true });
  };
  const healthy = async () => (await (await fetch(`${client}/health`)).json()).health;
  return { url: client.replace("http", "etcd"), ready: becomes(healthy, "true"), stop };
}

/** Gives etcd, and a daemon that has yet to start. Both end with the test. */
async function prepare(t) {
  const etcd = await startEtcd();
  const other = new Daemon();
  t.after(async () => {
    if (other.process) await other.kill();
    rmSync(other.data, { recursive: true });
    await etcd.stop();
  });
  await etcd.ready;
  return { etcd, other };
}

const joining = ({ url }, name) => ["--cluster", `${url}/test`, "--node", name];
const clusterOf = (daemon) => daemon.call("POST", "/calls/get_cluster", {});
const card = (name, part) => `#node-list [data-node="${name}"] ${part}`;

test("a page moves only to nodes that are safe for its token, those that are up first", async () => {
  const { otherOrigins } = await pageModules("./api/nodes");
  const nodes = Object.entries({
    a: "https://a:1",
    b: "https://b:1",
    c: "https://c:1",
    d: "http://d:1",
    e: "https://127.0.0.1:1",
    f: "",
    g: "https://g:1",
  }).map(([name, http]) => ({ name, http, state: name === "c" ? "down" : "up" }));
  const hosts = (origin) => otherOrigins({ node: "b", nodes }, origin).map((each) => new URL(each).hostname);
  assert.deepEqual(hosts("https://b:1"), ["g", "a", "c"]);
  assert.deepEqual(hosts("http://localhost:1"), ["d", "127.0.0.1", "g", "a", "c"]);
});

test("the page shows the nodes, moves on when its own dies, and says when there is no quorum", async (t) => {
  const { etcd, other } = await prepare(t);
  const feed = createSocket("udp4").bind(0, "127.0.0.1");
  t.after(() => feed.close());

  const body = async ({ daemon, open }) => {
    await becomes(async () => (await clusterOf(daemon)).leader, "a");
    other.tokens = daemon.tokens;
    for (const [role, token] of Object.entries(other.tokens))
      writeFileSync(join(other.data, `${role}.token`), token);
    other.options.push(...joining(etcd, "b"));
    await other.start();
    await daemon.call("PUT", "/rails/line", line);
    const output = {
      name: "feed",
      playback: "line",
      destination: `freed://127.0.0.1:${feed.address().port}`,
    };
    await daemon.call("POST", "/calls/add_output", { output });
    await daemon.call("POST", "/calls/command", { playback: "line", commands: [{ play: {} }] });
    await becomes(async () => (await clusterOf(daemon)).nodes.length, 2);

    const page = await open("#rail=line");
    let loads = 0;
    page.on("load", () => loads++);
    await field(page, "Token").fill(daemon.tokens.control);
    await page.keyboard.press("Enter");
    await shows(page, "#node", "on a");
    await button(page, "Cluster").click();
    await shows(page, card("a", ".role"), "Leader · serves this page");
    await shows(page, card("a", ".sends"), "Sends feed");
    await shows(page, card("b", ".role"), "Standby");
    await shows(page, card("b", ".lag"), "None");
    await shows(page, "#trouble", "");

    await daemon.kill();
    await shows(page, "#node", "on b");
    await shows(page, card("a", ".light"), "Down");
    await shows(page, card("b", ".role"), "Leader · serves this page");
    await shows(page, card("b", ".sends"), "Sends feed");
    await shows(page, "#trouble", "1 node out of service");
    const timeS = await timeOf(page);
    await eventually(async () => assert.ok((await timeOf(page)) > timeS));
    await button(page, "Outputs").click();
    await shows(page, "#output-list .sender", "Sent by b");

    // The limits are checked by a plain HTTP request.
    const checked = page.waitForResponse(`http://127.0.0.1:${other.port}/v1/calls/check_rail`);
    await other.call("PUT", "/rails/line", { ...line, limits: { speed_mps: 0.5 } });
    assert.ok((await (await checked).json()).breach_count > 0);
    assert.deepEqual([loads, await page.locator(".notice").count()], [0, 0]);

    await button(page, "Cluster").click();
    await etcd.stop();
    await page.locator("#trouble", { hasText: "No quorum" }).waitFor();
  };
  await withDaemon([], body, { tokens: true, options: joining(etcd, "a"), peers: [other] });
});

test("the page leaves a node that is cut off, though that still answers", async (t) => {
  const { etcd, other } = await prepare(t);

  const body = async ({ daemon, open }, link) => {
    other.options.push(...joining(etcd, "b"));
    await other.start();
    await becomes(async () => (await clusterOf(daemon)).nodes.length, 2);
    const page = await open("#rail=line");
    await shows(page, "#node", "on a");

    link.down = true;
    link.cut();
    await shows(page, "#node", "on b");
    await shows(page, "#trouble", "1 node out of service");
    await other.call("POST", "/calls/command", { playback: "line", commands: [{ seek: { time_s: 7 } }] });
    await becomes(() => timeOf(page), 7);
    assert.equal((await clusterOf(daemon)).nodes[0].state, "cut_off");
  };
  await withLink(new URL(etcd.url).port, (link) => {
    const options = joining({ url: `etcd://127.0.0.1:${link.port}` }, "a");
    return withDaemon([line], (show) => body(show, link), { options, peers: [other] });
  });
});
