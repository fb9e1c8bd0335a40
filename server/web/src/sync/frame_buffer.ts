import { MathUtils, Quaternion } from "three";
import type { Frame, Quat, Vec3 } from "../api/types";

const KEPT_MS = 3000;
const NUMBERS = [
  "bank_deg",
  "speed_mps",
  "focal_length_mm",
  "focus_distance_m",
  "f_stop",
  "vertical_fov_deg",
] as const;
const VECTORS = ["position", "tangent", "up", "right"] as const;

export function mix(a: Vec3, b: Vec3, share: number): Vec3 {
  return [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share];
}

/** Whether two frames show the same thing, whatever their ticks. */
export function sameShot(a: Frame, b: Frame): boolean {
  const shown = (frame: Frame) => JSON.stringify({ ...frame, tick: 0, server_time_ns: 0, cut: 0 });
  return shown(a) === shown(b);
}

/** Labels and the head's angles stay those of `a`. Equal frames give exactly that frame. */
function between(a: Frame, b: Frame, share: number, durationS: number): Frame {
  const frame = { ...a };
  for (const key of NUMBERS) frame[key] += (b[key] - a[key]) * share;
  for (const key of VECTORS) frame[key] = mix(a[key], b[key], share);
  if (a.orientation.some((part, i) => part !== b.orientation[i])) {
    const turned = new Quaternion(...a.orientation).slerp(new Quaternion(...b.orientation), share);
    frame.orientation = turned.toArray() as Quat;
  }
  // A closed rail's seam is no cut, but its time starts again there.
  const seam = Math.abs(b.time_s - a.time_s) > durationS / 2;
  if (!seam) frame.time_s += (b.time_s - a.time_s) * share;
  return frame;
}

/** The daemon's frames by the server time that they show, and the camera at any time between them. */
export class FrameBuffer {
  private entries: { atMs: number; frame: Frame }[] = [];

  /** Replaces whatever was held from `atMs` on. */
  push(atMs: number, frame: Frame): void {
    this.entries = this.entries.filter((entry) => entry.atMs < atMs && entry.atMs > atMs - KEPT_MS);
    this.entries.push({ atMs, frame });
  }

  /**
   * Frames are made ahead of time, so those from `changeMs` on know nothing of a change then. This replaces
   * them, to lead from that instant to `next`, the first frame that does.
   */
  revise(changeMs: number, next: Frame, durationS: number): void {
    const shown = this.at(changeMs, durationS);
    this.push(changeMs, shown && shown.cut === next.cut ? shown : next);
  }

  /** Holds the earlier frame up to a cut, and the nearest one beyond either end. */
  at(timeMs: number, durationS: number): Frame | undefined {
    const later = this.entries.findIndex((entry) => entry.atMs > timeMs);
    const a = this.entries.at(later < 0 ? -1 : Math.max(later - 1, 0));
    const b = this.entries[later];
    if (!a || !b || a === b || a.frame.cut !== b.frame.cut) return a?.frame;
    return between(a.frame, b.frame, MathUtils.inverseLerp(a.atMs, b.atMs, timeMs), durationS);
  }
}
