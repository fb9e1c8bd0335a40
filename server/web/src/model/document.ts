// A rail or a sequence as the page edits it, and the changes that it makes to one.
import { randomId } from "../api/connection";
import type { FrameRate, Int64, Point, Rail, Request, Shot } from "../api/types";
import { exactRate } from "./format";

/** Of a point or a shot. */
export type Values = Point & Shot;
/** A sequence's are some of a rail's. */
export type Settings = Omit<Rail, "points">;

export interface Item {
  id: Int64;
  values: Values;
  /** When the camera arrives there, as last stored. */
  timeS: number;
}

export interface Doc {
  name: string;
  revision: Int64;
  isRail: boolean;
  settings: Settings;
  items: Item[];
}

/** The id of the settings. */
export const OWN: Int64 = "0";

/** An `Amendment` of one field or one entry. */
export interface Amendment {
  id: Int64;
  path?: string;
  from?: object;
  to?: object;
  after?: Int64;
  before?: Int64;
}

const AXES = ["x", "y", "z", "w"];
const keyIn = (holder: unknown, key: string) => (Array.isArray(holder) ? AXES.indexOf(key) : key);

export function valueAt(root: unknown, path: string): unknown {
  return path
    .split(".")
    .reduce((at, key) => (at as Record<string, unknown> | undefined)?.[keyIn(at, key)], root);
}

/** The same as a field holds it, where a frame rate is text. */
export function fieldValueAt(root: unknown, path: string): unknown {
  const value = valueAt(root, path);
  return path === "frame_rate" && typeof value === "object" ? exactRate(value as FrameRate) : value;
}

/** A copy with a new value at a path such as "bank.gain" or "position.z". JSON leaves out an undefined. */
export function withValue<T extends object>(root: T, path: string, value: unknown): T {
  const [key = "", next, ...rest] = path.split(".");
  let inner = value;
  if (next !== undefined) {
    const vector = key === "orientation" ? [0, 0, 0, 1] : [0, 0, 0];
    const holder = valueAt(root, key) ?? (AXES.includes(next) ? vector : {});
    inner = withValue(holder, [next, ...rest].join("."), value);
  }
  return Object.assign(Array.isArray(root) ? [...root] : { ...root }, { [keyIn(root, key)]: inner }) as T;
}

export function inverse(amendments: Amendment[]): Amendment[] {
  return amendments.map((each) => ({ ...each, from: each.to, to: each.from })).reverse();
}

export function onWire(isRail: boolean, amendments: Amendment[]): Request<"edit_rail">["amendments"] {
  return amendments.map(({ path, from, to, ...place }) => {
    const kind = place.id === OWN ? (isRail ? "rail" : "sequence") : isRail ? "point" : "shot";
    return { ...place, fields: path ? [path] : [], from: from && { [kind]: from }, to: to && { [kind]: to } };
  });
}

/** A copy of a document that notes each change made to it, with what was there before. */
export class Draft {
  readonly amendments: Amendment[] = [];
  readonly doc: Doc;
  private lastFound = 0;

  constructor(base: Doc) {
    this.doc = { ...base, items: base.items.slice() };
  }

  /** -1 if it is gone. Going through the items in order takes constant time for each. */
  indexOf(id: Int64): number {
    const { items } = this.doc;
    const near = [this.lastFound, this.lastFound + 1].find((index) => items[index]?.id === id);
    return (this.lastFound = near ?? items.findIndex((item) => item.id === id));
  }

  item(index: number): Item {
    const item = this.doc.items[index];
    if (!item) throw new Error(`That ${this.doc.isRail ? "point" : "shot"} has been deleted`);
    return item;
  }

  valuesOf(id: Int64): object {
    return id === OWN ? this.doc.settings : this.item(this.indexOf(id)).values;
  }

  set(id: Int64, path: string, value: unknown): void {
    const before = this.valuesOf(id);
    if (JSON.stringify(valueAt(before, path)) === JSON.stringify(value)) return;
    const after = withValue(before, path, value);
    const [outer = ""] = path.split(".");
    const part = (values: object) => ({ [outer]: valueAt(values, outer) });
    this.amendments.push({ id, path, from: part(before), to: part(after) });
    if (id === OWN) this.doc.settings = after;
    else this.doc.items[this.lastFound] = { ...this.item(this.lastFound), values: after };
  }

  /** It goes in at `index`. */
  insert(index: number, values: Values, id = randomId()): Int64 {
    const { items } = this.doc;
    const [after, before] = [items[index - 1], items[index]];
    this.amendments.push({ id, to: values, after: after?.id ?? OWN, before: before?.id ?? OWN });
    items.splice(index, 0, { id, values, timeS: values.time_s ?? after?.timeS ?? 0 });
    return id;
  }

  remove(index: number): void {
    const { items } = this.doc;
    const { id, values } = this.item(index);
    items.splice(index, 1);
    this.amendments.push({
      id,
      from: values,
      after: items[index - 1]?.id ?? OWN,
      before: items[index]?.id ?? OWN,
    });
  }

  /** Makes those changes over whatever is here now, as far as they still have a place. */
  replay(amendments: Amendment[]): this {
    for (const { id, path, to, after = OWN, before = OWN } of amendments) {
      const index = id === OWN ? 0 : this.indexOf(id);
      if (path) {
        if (index >= 0) this.set(id, path, valueAt(to, path));
      } else if (!to) {
        if (index >= 0) this.remove(index);
      } else if (index < 0) {
        const next = after === OWN ? 0 : this.indexOf(after) + 1;
        const place = next > 0 || after === OWN ? next : this.indexOf(before);
        this.insert(place < 0 ? this.doc.items.length : place, to, id);
      }
    }
    return this;
  }
}

/** How many points a segment adds: more than one where some are Bezier handles, which take no keys. */
export function stride({ settings }: Doc): number {
  return settings.curve === "bezier" ? 3 : settings.curve === "quadratic_bezier" ? 2 : 1;
}
