import { MathUtils } from "three";
import type { Answer, Frame, RailInfo } from "../api/types";
import type { Entry } from "./library";

const SAMPLES_A_SEGMENT = 24;
const TICKS = 45;

/** What is drawn of a rail or a sequence: frames of the daemon's, in glTF's space. */
export interface Track {
  info: Entry;
  /** The rails of a sequence that these frames are of. */
  version?: Answer<"get_sequence">["version"];
  /** In order of time. */
  path: Frame[];
  /** At every multiple of `tickM`. A sequence has none. */
  ticks: Frame[];
  tickM: number;
  /** Where the first markers are. */
  markers: { name: string; frame: Frame }[];
  /** Set if this is an edit that is not stored yet: its camera at the playhead. */
  draft?: Frame;
}

/** The least of 1, 2 or 5 times a power of ten that is at least `least`. */
export function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((digit) => digit * power >= least) ?? 10);
}

/** From 0 to 1 in `count` steps. */
export function shares(count: number): number[] {
  return Array.from({ length: count + 1 }, (_, i) => i / count);
}

export function sampleCount(segments: number, least: number, most: number): number {
  return MathUtils.clamp(segments * SAMPLES_A_SEGMENT, least, most);
}

export function tickPlayheads(info: RailInfo): { tickM: number; playheads: { distance_m: number }[] } {
  if (info.length_m === 0) return { tickM: 0, playheads: [] };
  const tickM = roundStep(info.length_m / TICKS);
  const length = Math.floor(info.length_m / tickM) + 1;
  return { tickM, playheads: Array.from({ length }, (_, i) => ({ distance_m: i * tickM })) };
}

/** Whether a sequence cuts, with no blend, between two neighbouring frames. */
export function cutsBetween(a: Frame, b: Frame): boolean {
  return a.shot?.index !== b.shot?.index && b.shot?.weight === 1;
}

export function topSpeed(track: Track): number {
  return Math.max(...track.path.map((frame) => frame.speed_mps));
}
