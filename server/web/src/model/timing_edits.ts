// Edits of when the camera is where, and of where its keys are.
import type { Int64, Vec3 } from "../api/types";
import { OWN, stride, type Doc, type Draft, type Values } from "./document";

/** A longer rail gets times only at its ends. */
const MOST_PINNED = 200;

export const AIM_KEYS = ["look_at", "orientation", "pan_deg", "tilt_deg", "look_along"] as const;

/** The keys on each lane of the timeline. */
export const LANES = {
  Aim: AIM_KEYS,
  Lens: ["focal_length_mm", "focus_distance_m", "f_stop"],
  Roll: ["roll_deg"],
} as const satisfies Record<string, readonly (keyof Values)[]>;
export type Lane = keyof typeof LANES;

export const roundedS = (timeS: number) => Number(timeS.toFixed(3));
export const isTimed = (doc: Doc) => doc.items.some(({ values }) => values.time_s !== undefined);

function mapTimes(draft: Draft, first: number, map: (timeS: number) => number): void {
  for (const { id, values } of draft.doc.items.slice(first)) {
    if (values.time_s !== undefined) draft.set(id, "time_s", Number(map(values.time_s).toFixed(9)) + 0);
  }
}

export function shiftTimes(draft: Draft, first: number, byS: number): void {
  mapTimes(draft, first, (timeS) => timeS + byS);
}

/** Retimes a rail that has arrival times, evenly. */
export function stretchTimes(draft: Draft, factor: number): void {
  mapTimes(draft, 0, (timeS) => timeS * factor);
  for (const { id, values } of draft.doc.items.slice()) {
    if (values.hold_s) draft.set(id, "hold_s", values.hold_s * factor);
  }
}

/** Gives a rail that has none the arrival times that it keeps now, in place of its `timing`. */
export function timeByArrivals(draft: Draft, durationS: number): void {
  const { items, settings } = draft.doc;
  if (isTimed(draft.doc)) return;
  draft.set(OWN, "timing", undefined);
  let latestS = -1;
  items.slice().forEach(({ id, timeS }, index) => {
    const pinned = items.length <= MOST_PINNED || index === 0 || index === items.length - 1;
    if (!pinned || index % stride(draft.doc) !== 0 || roundedS(timeS) <= latestS) return;
    draft.set(id, "time_s", (latestS = roundedS(timeS)));
  });
  // A lap is timed by its first point again.
  const { position } = draft.item(0).values;
  if (settings.closed && String(position) !== String(items.at(-1)?.values.position))
    draft.insert(items.length, { position, time_s: roundedS(durationS) });
}

/** Later points that it would overtake move with it. */
export function setArrival(draft: Draft, id: Int64, timeS: number, durationS: number): void {
  timeByArrivals(draft, durationS);
  const index = draft.indexOf(id);
  const { values, timeS: storedS } = draft.item(index);
  const next = draft.doc.items.find((item, i) => i > index && item.values.time_s !== undefined);
  draft.set(id, "time_s", timeS);
  if (timeS + (values.hold_s ?? 0) >= (next?.values.time_s ?? Infinity))
    shiftTimes(draft, index + 1, roundedS(timeS - (values.time_s ?? storedS)));
}

/** What follows keeps its pace. */
export function setHold(draft: Draft, id: Int64, holdS: number | undefined): void {
  const index = draft.indexOf(id);
  const byS = (holdS ?? 0) - (draft.item(index).values.hold_s ?? 0);
  draft.set(id, "hold_s", holdS === 0 ? undefined : holdS);
  shiftTimes(draft, index + 1, byS);
}

/** Moves a lane's keys from one point to another, whose own they replace. */
export function moveKeys(draft: Draft, lane: Lane, from: Int64, to: Int64): void {
  const { values } = draft.item(draft.indexOf(from));
  for (const key of LANES[lane]) {
    if (values[key] !== undefined || lane === "Aim") draft.set(to, key, values[key]);
    draft.set(from, key, undefined);
  }
}

/** Adds a point where the camera is at that time, to carry keys. */
export function addCarrier(draft: Draft, timeS: number, position: Vec3): Int64 {
  const { items } = draft.doc;
  const later = items.findIndex((item) => item.timeS > timeS);
  const values = { position, ...(isTimed(draft.doc) && { time_s: timeS }) };
  return draft.insert(later < 0 ? items.length : later, values);
}
