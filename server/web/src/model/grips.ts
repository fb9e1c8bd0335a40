// What can be dragged in the orbit view.
import type { Vector3 } from "three";
import type { Int64, Vec3 } from "../api/types";
import { mix } from "../sync/frame_buffer";
import { OWN, stride, type Doc, type Draft, type Item } from "./document";
import { Placement } from "./placement";
import { movePoint, placeOf, setVector } from "./point_edits";

/** A longer rail offers this many spread along it, and those around the selected point. */
const SPREAD = 300;
const AROUND = 50;
const MOST_TARGETS = 20;

export interface Grip {
  /** It stays while the grip does. */
  key: string;
  label: string;
  kind: "point" | "off-curve" | "target" | "tangent";
  /** Of its point. */
  id: Int64;
  at: Vector3;
  /** A line joins it to this. */
  tiedTo?: Vector3;
  /** Moves it, in the scene, from where this grip has it. */
  move(draft: Draft, by: Vector3): void;
}

function offered(count: number, selected: number): number[] {
  const spread = Array.from({ length: Math.min(count, SPREAD) }, (_, i) =>
    count > SPREAD ? Math.round((i * (count - 1)) / (SPREAD - 1)) : i,
  );
  const around = Array.from({ length: selected < 0 ? 0 : 2 * AROUND + 1 }, (_, i) => selected - AROUND + i);
  return [...new Set([...spread, ...around])].filter((i) => i >= 0 && i < count).sort((a, b) => a - b);
}

/** Its own, or else a plain guess from its neighbours. */
function tangentOf({ items, settings }: Doc, item: Item, index: number): Vec3 {
  const [before, after] = [items[index - 1] ?? item, items[index + 1] ?? item];
  const span =
    settings.curve === "timed"
      ? after.timeS - before.timeS
      : Number(before !== item) + Number(after !== item);
  const guess = placeOf(after.values).map(
    (to, axis) => (to - (placeOf(before.values)[axis] ?? 0)) / (span || 1),
  );
  return item.values.tangent ?? (guess as Vec3);
}

/** As a Bezier's handles would lie: a third of the tangent, ahead and behind. */
function tangentGrips(doc: Doc, item: Item, index: number, placement: Placement): Grip[] {
  const place = placeOf(item.values);
  const arriving = tangentOf(doc, item, index);
  const leaving = item.values.tangent_out;
  const sides = [
    { side: "Arriving", path: "tangent", tangent: arriving, reach: -1 / 3 },
    {
      side: "Leaving",
      path: leaving ? "tangent_out" : "tangent",
      tangent: leaving ?? arriving,
      reach: 1 / 3,
    },
  ];
  return sides.map(({ side, path, tangent, reach }) => {
    const tip = place.map((at, axis) => at + reach * (tangent[axis] ?? 0)) as Vec3;
    return {
      key: `${item.id} ${side}`,
      label: `${side} tangent of point ${index}`,
      kind: "tangent",
      id: item.id,
      at: placement.toScene(tip),
      tiedTo: placement.toScene(place),
      move(draft, by) {
        const far = mix(place, placement.moved(tip, by), 1 / reach);
        draft.set(
          item.id,
          path,
          far.map((to, axis) => Number((to - (place[axis] ?? 0)).toFixed(3)) + 0),
        );
      },
    };
  });
}

export function gripsOf(doc: Doc, selected: number): Grip[] {
  if (!doc.isRail) return [];
  const { settings, items } = doc;
  const placement = new Placement(settings);
  const target = (id: Int64, label: string, path: string, place: Vec3, tiedTo?: Vector3): Grip => ({
    key: `${id} target`,
    label,
    kind: "target",
    id,
    at: placement.toScene(place),
    tiedTo,
    move: (draft, by) => setVector(draft, id, path, placement.moved(place, by)),
  });
  const indices = offered(items.length, selected);
  const fewTargets = indices.filter((index) => items[index]?.values.look_at).length <= MOST_TARGETS;
  const grips = indices.flatMap((index): Grip[] => {
    const item = items[index];
    if (!item) return [];
    const { id, values } = item;
    const at = placement.toScene(placeOf(values));
    const offCurve = stride(doc) > 1 || settings.curve === "bspline";
    const before = offCurve && items[index - 1];
    const point: Grip = {
      key: id,
      label: `Point ${index}`,
      kind: index % stride(doc) === 0 ? "point" : "off-curve",
      id,
      at,
      tiedTo: before ? placement.toScene(placeOf(before.values)) : undefined,
      move: (draft, by) => movePoint(draft, draft.indexOf(id), placement.moved(placeOf(values), by)),
    };
    const own = index === selected;
    return [
      point,
      ...(values.look_at && (own || fewTargets)
        ? [target(id, `Target of point ${index}`, "look_at", values.look_at, at)]
        : []),
      ...(own && (settings.curve === "hermite" || settings.curve === "timed")
        ? tangentGrips(doc, item, index, placement)
        : []),
    ];
  });
  return settings.aim?.look_at
    ? [...grips, target(OWN, "Target", "aim.look_at", settings.aim.look_at)]
    : grips;
}
