import { connect, type Frame, load } from "camrail";

const frame: Frame = (await load({ points: [[0, 0], { position: [1, 2, 3] }] })).sample({ time_s: 1 });
const client = await connect("tcp://127.0.0.1:7450");
const { rails } = await client.call("list_rails");
await client.configure("a", { frame_rate: 24, pinned_revision: 3, loop: "ping_pong" });
console.log(frame.position[2] + frame.focal_length_mm + (rails[0]?.length_m ?? 0));

// @ts-expect-error There is no such call.
await client.call("list_trains");
// @ts-expect-error There is no such space.
(await load("")).sample({ time_s: 1, space: "godot" });
// @ts-expect-error There is no such field.
await client.call("get_rail", { nmae: "a" });
