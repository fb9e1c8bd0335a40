import type { Quaternion, Vec3 } from "./messages.gen.js";
import { CamrailError, type Native } from "./native.js";

export type Space = "blender" | "gltf" | "unity" | "unreal";

const SPACES = [undefined, "blender", "gltf", "unity", "unreal"] as const;
const ORIGINS = ["local", "daemon", "stale"] as const;
// In the order of camrail_frame.
const VECTORS = ["position", "orientation", "tangent", "up", "right"] as const;
const NUMBERS = [
  "time_s",
  "distance_m",
  "fraction",
  "parameter",
  "bank_deg",
  "roll_deg",
  "curvature_per_m",
  "speed_mps",
  "derivative_length_m",
  "pan_deg",
  "tilt_deg",
  "camera_roll_deg",
  "focal_length_mm",
  "focus_distance_m",
  "f_stop",
  "sensor_width_mm",
  "sensor_height_mm",
  "horizontal_fov_deg",
  "vertical_fov_deg",
  "shot_time_s",
  "shot_weight",
] as const;
const COUNTS_AT = 296;
export const FRAME_BYTES = 448;

/** The camera at one instant. camrail.h describes each field. */
export interface Frame extends Record<(typeof NUMBERS)[number], number> {
  position: Vec3;
  orientation: Quaternion;
  tangent: Vec3;
  up: Vec3;
  right: Vec3;
  frame_number: number;
  tick: number;
  server_time_ns: bigint;
  cut: number;
  revision: number;
  /** From 0, or -1 on a rail. */
  shot: number;
  space: Space;
  origin: (typeof ORIGINS)[number];
  restarts: number;
  timecode: string;
}

export function spaceNumber(space: Space | undefined): number {
  const number = SPACES.indexOf(space);
  if (number >= 0) return number;
  throw new CamrailError(
    `space is "${String(space)}"; it must be one of blender, gltf, unity, unreal`,
    "INVALID_FIELD",
    "space",
  );
}

/** Into `target` and its arrays, if there is one. */
export function readFrame(native: Native, address: number, target?: Frame): Frame {
  const frame =
    target ??
    ({
      position: [0, 0, 0],
      orientation: [0, 0, 0, 1],
      tangent: [0, 0, 0],
      up: [0, 0, 0],
      right: [0, 0, 0],
    } as Frame);
  const { view } = native;
  let at = address;
  for (const key of VECTORS) {
    const vector = frame[key];
    for (let i = 0; i < vector.length; i++, at += 8) vector[i] = view.getFloat64(at, true);
  }
  for (const key of NUMBERS) {
    frame[key] = view.getFloat64(at, true);
    at += 8;
  }
  const count = (offset: number) =>
    view.getInt32(at + offset + 4, true) * 2 ** 32 + view.getUint32(at + offset, true);
  frame.frame_number = count(0);
  frame.tick = count(8);
  frame.server_time_ns = view.getBigInt64(at + 16, true);
  frame.cut = count(24);
  frame.revision = count(32);
  frame.shot = view.getInt32(at + 40, true);
  frame.space = SPACES[view.getInt32(at + 44, true)] ?? "blender";
  frame.origin = ORIGINS[view.getInt32(at + 48, true)] ?? "stale";
  frame.restarts = view.getUint32(at + 52, true);
  frame.timecode = view.getUint8(at + 56) === 0 ? "" : native.text(at + 56);
  return frame;
}

/** Its camera and its space; what it lacks is zero. */
export function writeCamera(native: Native, address: number, frame: Partial<Frame>): void {
  native.bytes(address, FRAME_BYTES).fill(0);
  const vectors = VECTORS.flatMap((key) => frame[key] ?? (key === "orientation" ? [0, 0, 0, 0] : [0, 0, 0]));
  native.doubles.set([...vectors, ...NUMBERS.map((key) => frame[key] ?? 0)], address / 8);
  native.view.setInt32(address + COUNTS_AT + 44, spaceNumber(frame.space), true);
}
