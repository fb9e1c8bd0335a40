export { type Client, type ClientOptions, connect, type Input } from "./client.js";
export { follow, type Follower, type FollowerOptions, type FollowerStatus } from "./follower.js";
export type { Frame, Space } from "./frame.js";
export type * as messages from "./messages.gen.js";
export { blend, load, type Marker, type Move, type Playhead, timecodeAt, timeOf } from "./move.js";
export { CamrailError } from "./native.js";
