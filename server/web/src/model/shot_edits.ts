// Edits of a sequence's shots.
import { MathUtils } from "three";
import type { Draft, Values } from "./document";
import { roundedS } from "./timing_edits";

const SHORTEST_S = 0.01;

/** The duration of a rail, by name. */
export type Durations = (rail: string | undefined) => number;

export function lengthOf({ rail, in_s = 0, out_s, rate = 1 }: Values, durations: Durations): number {
  return Math.max((out_s ?? durations(rail)) - in_s, 0) / rate;
}

/** The first shot has nothing to blend from. */
function mendStart(draft: Draft): void {
  draft.set(draft.item(0).id, "blend_s", undefined);
}

export function moveShot(draft: Draft, from: number, to: number): void {
  const { id, values } = draft.item(from);
  if (from === to) return;
  draft.remove(from);
  draft.insert(to, values, id);
  mendStart(draft);
}

export function deleteShot(draft: Draft, index: number): void {
  if (draft.doc.items.length === 1) throw new Error("A sequence needs at least one shot");
  draft.remove(index);
  mendStart(draft);
}

/** `byS` is in the sequence's time. */
export function trimShot(
  draft: Draft,
  index: number,
  end: "in_s" | "out_s",
  byS: number,
  durations: Durations,
): void {
  const { id, values } = draft.item(index);
  const wholeS = durations(values.rail);
  const { in_s = 0, out_s = wholeS, rate = 1 } = values;
  const [fromS, least, most] =
    end === "in_s" ? [in_s, 0, out_s - SHORTEST_S] : [out_s, in_s + SHORTEST_S, wholeS];
  const timeS = MathUtils.clamp(roundedS(fromS + byS * rate), least, most);
  draft.set(id, end, timeS === (end === "in_s" ? 0 : wholeS) ? undefined : timeS);
}

/** It takes no more than the two shots have free of their other blends. */
export function setBlend(draft: Draft, index: number, blendS: number, durations: Durations): void {
  const [before, own] = [draft.item(index - 1).values, draft.item(index).values];
  const roomS = Math.min(
    lengthOf(before, durations) - (before.blend_s ?? 0),
    lengthOf(own, durations) - (draft.doc.items[index + 1]?.values.blend_s ?? 0),
  );
  draft.set(draft.item(index).id, "blend_s", MathUtils.clamp(roundedS(blendS), 0, roomS) || undefined);
}
