// Adding, deleting and moving a rail's points.
import { MathUtils } from "three";
import type { Int64, Vec3 } from "../api/types";
import { mix } from "../sync/frame_buffer";
import { stride, type Draft, type Values } from "./document";
import { roundedS, shiftTimes } from "./timing_edits";

export const placeOf = (values: Values): Vec3 => values.position ?? [0, 0, 0];

/** Sets only the axes that differ, so that somebody else's change to another one stays. */
export function setVector(draft: Draft, id: Int64, path: string, to: Vec3): void {
  ["x", "y", "z"].forEach((axis, i) => draft.set(id, `${path}.${axis}`, to[i]));
}

/** A cubic Bezier point takes its handles along. */
export function movePoint(draft: Draft, index: number, to: Vec3): void {
  const { items, settings } = draft.doc;
  const from = placeOf(draft.item(index).values);
  setVector(draft, draft.item(index).id, "position", to);
  if (settings.curve !== "bezier" || index % 3 !== 0) return;
  for (const handle of [items[index - 1] ?? (settings.closed ? items.at(-1) : undefined), items[index + 1]]) {
    if (!handle) continue;
    const moved = placeOf(handle.values).map((at, i) =>
      Number((at + (to[i] ?? 0) - (from[i] ?? 0)).toFixed(6)),
    );
    setVector(draft, handle.id, "position", moved as Vec3);
  }
}

/** Adds a segment after point `index`: within the next gap, or on past an open rail's end. Returns its point. */
export function addPoint(draft: Draft, index: number): Int64 {
  const { items, settings } = draft.doc;
  const step = stride(draft.doc);
  const count = items.length;
  const anchor = index - (index % step);
  const { time_s = 0, hold_s = 0 } = draft.item(anchor).values;
  const place = (at: number) => placeOf(draft.item(at % count).values);
  let first = count;
  let added: (k: number) => Values;
  if (anchor < count - 1 || (settings.closed && count > 1)) {
    first = anchor + (step > 1 ? 2 : 1);
    const [a, b] = [place(first - 1), place(first)];
    const nextS = draft.item(first % count).values.time_s ?? 0;
    const timed = settings.curve === "timed" ? { time_s: (time_s + hold_s + nextS) / 2 } : {};
    added = (k) => ({ position: mix(a, b, k / (step + 1)), ...timed });
  } else {
    const last = place(anchor);
    // A still camera sets off along X.
    const before: Vec3 = anchor > 0 ? place(anchor - 1) : [last[0] - 1, last[1], last[2]];
    // A rail with arrival times needs one at its end.
    const endS = roundedS(time_s + hold_s + (anchor > 0 ? (time_s * step) / anchor : 1));
    const timed = draft.item(anchor).values.time_s === undefined ? {} : { time_s: endS };
    added = (k) => ({ position: mix(before, last, 1 + k), ...(k === step ? timed : {}) });
  }
  for (let k = 1; k <= step; ++k) draft.insert(first + k - 1, added(k));
  return draft.item(Math.ceil(first / step) * step).id;
}

/** A Bezier point goes with its handles. On a timed rail, the others keep their pace. */
export function deletePoint(draft: Draft, index: number): void {
  const { items } = draft.doc;
  const step = stride(draft.doc);
  if (items.length <= step) throw new Error("A rail needs at least one point");
  const timed = items.at(-1)?.values.time_s !== undefined;
  const anchor = Math.round(index / step) * step;
  const first = MathUtils.clamp(anchor - (step > 1 ? 1 : 0), 0, items.length - step);
  for (let k = 0; k < step; ++k) draft.remove(first);
  if (!timed) return;
  const end = draft.item(items.length - 1);
  draft.set(end.id, "time_s", end.values.time_s ?? roundedS(end.timeS));
  if (first > 0) return;
  const start = draft.item(0);
  shiftTimes(draft, 0, -(start.values.time_s ?? roundedS(start.timeS)));
}

/** Clears a key from every point. */
export function clearKey(draft: Draft, key: keyof Values): void {
  for (const { id, values } of draft.doc.items.slice()) {
    if (values[key] !== undefined) draft.set(id, key, undefined);
  }
}
