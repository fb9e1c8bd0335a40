// Edits are functions of a rail, so that one that met a conflict can be applied to a newer revision.
import { MathUtils } from "three";
import type { Point, PointEdit, Rail, Vec3 } from "../api/types";
import { mix } from "../sync/frame_buffer";

export interface Edit {
  /** What it does, as an order: "Move point 3". */
  label: string;
  /** Throws if the edit has lost its meaning. */
  on(rail: Rail): Rail | PointEdit[];
}

export function pointAt(rail: Rail, index: number): Point {
  const point = rail.points[index];
  if (!point) throw new Error(`The rail has no point ${index}`);
  return Array.isArray(point) ? { position: point } : point;
}

/** How many points a segment adds: more than one where some are Bezier handles. */
export function stride(rail: Rail): number {
  return rail.curve === "bezier" ? 3 : rail.curve === "quadratic_bezier" ? 2 : 1;
}

export function applied(rail: Rail, change: Rail | PointEdit[]): Rail {
  if (!Array.isArray(change)) return change;
  const points = [...rail.points];
  for (const edit of change) {
    if ("insert" in edit) points.splice(edit.index, 0, edit.insert);
    else if ("replace" in edit) points[edit.index] = edit.replace;
    else points.splice(edit.index, 1);
  }
  return { ...rail, points };
}

/** Where point `index` of `seen` is in `rail`, which may have gained or lost points since. */
function locate(seen: Rail, index: number, rail: Rail): number {
  if (rail.points.length === seen.points.length) return index;
  const place = String(pointAt(seen, index).position);
  const found = rail.points.findIndex((_, i) => String(pointAt(rail, i).position) === place);
  if (found < 0) throw new Error(`Point ${index} is no longer in the rail`);
  return found;
}

export function changePoint(label: string, seen: Rail, index: number, change: (point: Point) => Point): Edit {
  return {
    label,
    on(rail) {
      const at = locate(seen, index, rail);
      return [{ index: at, replace: change(pointAt(rail, at)) }];
    },
  };
}

/** The points of a new segment after point `index`: within the next gap, or on past an open rail's end. */
export function insertion(rail: Rail, index: number): { at: number; points: Point[] } {
  const step = stride(rail);
  const count = rail.points.length;
  const anchor = index - (index % step);
  const spread = (point: (k: number) => Point) => Array.from({ length: step }, (_, k) => point(k + 1));
  if (rail.closed || anchor < count - 1) {
    const from = anchor + (step > 1 ? 1 : 0);
    const [a, b] = [pointAt(rail, from).position, pointAt(rail, (from + 1) % count).position];
    const { time_s = 0, hold_s = 0 } = pointAt(rail, from);
    const next_s = pointAt(rail, (from + 1) % count).time_s ?? 0;
    const timed = rail.curve === "timed" ? { time_s: (time_s + hold_s + next_s) / 2 } : {};
    return { at: from + 1, points: spread((k) => ({ position: mix(a, b, k / (step + 1)), ...timed })) };
  }
  const last = pointAt(rail, anchor);
  // A still camera sets off along X.
  const [x, y, z] = last.position;
  const before: Vec3 = anchor > 0 ? pointAt(rail, anchor - 1).position : [x - 1, y, z];
  // A rail with arrival times needs one at its end.
  const timed = last.time_s === undefined ? {} : { time_s: anchor > 0 ? last.time_s * (1 + step / anchor) : 1 };
  const onward = (k: number) => ({
    position: mix(before, last.position, 1 + k),
    ...(k === step ? timed : {}),
  });
  return { at: count, points: spread(onward) };
}

export function addPoint(seen: Rail, index: number): Edit {
  return {
    label: `Add a point after point ${index}`,
    on(rail) {
      const { at, points } = insertion(rail, locate(seen, index, rail));
      return points.map((insert, k) => ({ index: at + k, insert }));
    },
  };
}

/** A Bezier point goes with its handles. */
export function deletePoint(seen: Rail, index: number): Edit {
  return {
    label: `Delete point ${index}`,
    on(rail) {
      const step = stride(rail);
      const anchor = Math.round(locate(seen, index, rail) / step) * step;
      const first = MathUtils.clamp(anchor - (step > 1 ? 1 : 0), 0, rail.points.length - step);
      return Array.from({ length: step }, () => ({ index: first, remove: {} }));
    },
  };
}

export function valueAt(root: object, path: string): unknown {
  return path
    .split(".")
    .reduce<unknown>((at, key) => (at as Record<string, unknown> | undefined)?.[key], root);
}

/** A copy with a new value at a path such as "bank.gain" or "position.0". JSON leaves out an undefined. */
export function withValue<T extends object>(root: T, path: string, value: unknown): T {
  const [key = "", ...rest] = path.split(".");
  const inner = rest.length > 0 ? withValue(valueAt(root, key) ?? {}, rest.join("."), value) : value;
  return Object.assign(Array.isArray(root) ? [...root] : { ...root }, { [key]: inner }) as T;
}

/** Only a Hermite or a timed rail may have tangents. */
export function withoutStrayTangents(rail: Rail): Rail {
  if (rail.curve === "hermite" || rail.curve === "timed") return rail;
  const strip = (point: Point) => ({ ...point, tangent: undefined, tangent_out: undefined });
  return { ...rail, points: rail.points.map((point) => (Array.isArray(point) ? point : strip(point))) };
}

/** A short move towards the middle of the default set. */
export function starterRail(name: string): Rail {
  const points: Vec3[] = [
    [-7, -12, 1.2],
    [-5, -8, 1.4],
    [-1, -6, 1.6],
    [0, -3, 1.6],
  ];
  return { name, points, keys: "travel", timing: { duration_s: 8, ease: "ease_in_out" } };
}
