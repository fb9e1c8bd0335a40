// Given a daemon with tokens and TLS: its address, a control token and its certificate's file.
import { CamrailError, connect, follow, load, timecodeAt, timeOf } from "camrail";
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

const [address, token, certificate] = process.argv.slice(2);
const secured = { token, ca: readFileSync(certificate) };
const bundle = readFileSync("cutscene.json", "utf8");

async function eventually(get) {
  for (let tries = 0; tries < 6000; tries++, await sleep(10)) if (get()) return get();
  assert.fail(`never: ${get}`);
}

test("a refusal names the field, and the module carries on", async () => {
  await assert.rejects(
    load({
      points: [
        [0, 0],
        [1, NaN],
      ],
    }),
    { field: "points[1].position.y" },
  );
  await assert.rejects(load(bundle, { limitBytes: 1000 }), { reason: "LIMIT_EXCEEDED" });
  const move = await load(bundle);
  assert.throws(() => move.sample({ distance_m: 1 }), /a sequence has no distance/);
  assert.deepEqual(move.markersCrossed(99, -1), move.markers.reverse());
  assert.equal(timeOf(timecodeAt(2.5, 24, "01:00:00:00"), 24), 3602.5);
  move.free();
  assert.throws(() => move.sample({ time_s: 1 }), CamrailError);
});

test("a rail that makes the memory grow leaves earlier moves whole", async () => {
  const small = await load({
    points: [
      [0, 0],
      [0, 10],
    ],
  });
  const before = small.sample({ time_s: 4, space: "gltf" });
  const points = Array.from({ length: 20000 }, (_, i) => ({
    position: [i, Math.sin(i)],
    marker: i < 100 ? `m${i}` : "",
  }));
  assert.equal((await load({ points })).markers.length, 100);
  assert.deepEqual(small.sample({ time_s: 4, space: "gltf" }), before);
  assert.deepEqual(small.positionAt(before.distance_m, "gltf"), before.position);
});

test("the client stores a bundle, and a follower has the daemon's frame", async (t) => {
  const client = await connect(address, secured);
  const follower = await follow(address, "showreel", { ...secured, space: "unity" });
  t.after(() => [client, follower].forEach((each) => each.close()));
  await eventually(() => follower.status.link === "no_playback");
  assert.equal((await client.put(bundle)).rails.length, 3);
  await assert.rejects(client.seek("showreel", { marker: "none" }), { field: "commands[0].seek.marker" });
  await client.play("showreel", { from_start: true });
  await eventually(() => follower.frameAt()?.origin === "local");
  assert.equal(follower.state.mode, "playing");

  const subscription = await client.call("watch_frames", { playback: "showreel", space: "unity" });
  const pushed = await new Promise((resolve) => (client.onmessage = resolve));
  assert.equal(pushed.subscription, subscription);
  const own = follower.frameAtTick(Number(pushed.frame.tick));
  assert.deepEqual([own.orientation, own.timecode], [pushed.frame.orientation, pushed.frame.timecode]);
});

test("of several addresses, those that hang up or say nothing are passed over", async (t) => {
  const servers = [(socket) => socket.destroy(), (socket) => socket.resume()].map((greet) =>
    createServer(greet).listen(0, "127.0.0.1"),
  );
  t.after(() => servers.forEach((server) => server.close()));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const [dead, silent] = servers.map((server) => `127.0.0.1:${server.address().port}`);
  const all = `tls://${dead} , ${silent},${address}`;
  const client = await connect(all, { ...secured, timeout_s: 4 });
  const follower = await follow(all, "showreel", secured);
  t.after(() => [client, follower].forEach((each) => each.close()));
  await client.put(bundle);
  await eventually(() => follower.frameAt());
  await assert.rejects(
    connect(`tcp://${dead},${silent}`, { timeout_s: 0.4 }),
    new RegExp(`${dead}.*; .*${silent}`),
  );
  await assert.rejects(connect(`${address},${dead}`, { ...secured, token: "x".repeat(32) }), {
    reason: "BAD_TOKEN",
  });
});

test("a wrong token, certificate or address is named", async () => {
  await assert.rejects(connect(address, { ...secured, token: "x".repeat(32) }), { reason: "BAD_TOKEN" });
  await assert.rejects(connect(address, { token }), /certificate/);
  await assert.rejects(follow("grpc://127.0.0.1:1", "a"), /tcp:\/\/HOST:PORT/);
});
