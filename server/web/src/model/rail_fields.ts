// Every key of the rail file and the sequence file. An empty field leaves its key out.
import type { Int64 } from "../api/types";
import { OWN, type Doc, type Draft, type Values } from "./document";
import { axes, FRAME_RATES, SPACES, type Field, type Value } from "./fields";
import { clearKey } from "./point_edits";
import { AIM_KEYS, isTimed, setArrival, setHold, stretchTimes, timeByArrivals } from "./timing_edits";

/** The keys that any point has. */
export type KeysUsed = ReadonlySet<string>;

export interface DocField extends Field {
  /** What cannot stand beside it and goes when it is set: keys of its own entry, "rail.KEY" or "points.KEY". */
  replaces?: string[];
  /** Why it has no effect, if it has none. */
  overridden?: (doc: Doc, used: KeysUsed) => string | false | undefined;
}

const OPTICS = [0.001, 1e6] as const;
const FOCUS = [0.001, 1e9] as const;
const TIME = [0, 1e9] as const;
const POSITIVE = [1e-9, 1e9] as const;

const aimKey = (...own: string[]) => [...AIM_KEYS.filter((key) => !own.includes(key)), "rail.aim"];
const ALL_AIM_KEYS = AIM_KEYS.map((key) => `points.${key}`);
const byKeys = (key: string) => (_: Doc, used: KeysUsed) => used.has(key) && "The points’ keys override it";
const byArrivals = (_: Doc, used: KeysUsed) => used.has("time_s") && "Arrival times override it";
const onlyFor =
  (...curves: string[]) =>
  ({ settings }: Doc) =>
    !curves.includes(settings.curve ?? "catmull_rom") && "This curve ignores it";
const byAim = ({ settings }: Doc, used: KeysUsed) =>
  (settings.aim?.look_at ?? settings.aim?.look_ahead_m ?? AIM_KEYS.some((key) => used.has(key))) !== false &&
  !used.has("look_along") &&
  "The aim overrides it";
const byNoBank = (doc: Doc, used: KeysUsed) =>
  byAim(doc, used) || (doc.settings.bank?.gain === 0 && "The gain is 0");
const byOrientation = (_: Doc, used: KeysUsed) =>
  AIM_KEYS.every((key) => used.has(key) === (key === "orientation")) && "Orientation keys override it";

export const POINT_FIELDS: Record<string, DocField[]> = {
  Place: [
    ...axes({ label: "", path: "position", required: true }),
    { label: "Arrive at", path: "time_s", unit: "s", range: TIME },
    { label: "Hold", path: "hold_s", unit: "s", range: TIME },
    { label: "Marker", path: "marker", kind: "text", longest: 128, columns: 1 },
    { label: "Pan", path: "pan_deg", unit: "°", replaces: aimKey("pan_deg", "tilt_deg") },
    { label: "Tilt", path: "tilt_deg", unit: "°", replaces: aimKey("pan_deg", "tilt_deg") },
    { label: "Roll", path: "roll_deg", unit: "°", overridden: byOrientation },
    { label: "Focal key", path: "focal_length_mm", unit: "mm", range: OPTICS },
    {
      label: "Focus key",
      path: "focus_distance_m",
      unit: "m",
      range: FOCUS,
      replaces: ["rail.lens.focus_on_target"],
    },
    { label: "Stop key", path: "f_stop", range: OPTICS },
  ],
  "Other aim keys": [
    ...axes({ label: "Look at", path: "look_at", replaces: aimKey("look_at") }),
    ...axes({ label: "Quaternion", path: "orientation", replaces: aimKey("orientation") }, "xyzw"),
    { label: "Look along", path: "look_along", kind: "switch", replaces: aimKey("look_along") },
  ],
  Tangents: [
    ...axes({ label: "Tangent", path: "tangent" }),
    ...axes({ label: "Leaving", path: "tangent_out" }),
  ],
};

const TITLE: DocField = { label: "Title", path: "title", kind: "text", longest: 1024 };

export const RAIL_FIELDS: Record<string, DocField[]> = {
  Timing: [
    {
      label: "Duration",
      path: "timing.duration_s",
      unit: "s",
      range: POSITIVE,
      replaces: ["timing.speed_mps"],
    },
    {
      label: "Mean speed",
      path: "timing.speed_mps",
      unit: "m/s",
      range: POSITIVE,
      replaces: ["timing.duration_s"],
      overridden: byArrivals,
    },
    {
      label: "Ramp in",
      path: "timing.ramp_in_s",
      unit: "s",
      range: TIME,
      replaces: ["timing.ease"],
      overridden: byArrivals,
    },
    {
      label: "Ease",
      path: "timing.ease",
      kind: [
        ["linear", "None"],
        ["ease_in", "In"],
        ["ease_out", "Out"],
        ["ease_in_out", "In and out"],
        ["smootherstep", "Smootherstep"],
      ],
      replaces: ["timing.ramp_in_s", "timing.ramp_out_s"],
      overridden: byArrivals,
    },
    {
      label: "Ramp out",
      path: "timing.ramp_out_s",
      unit: "s",
      range: TIME,
      replaces: ["timing.ease"],
      overridden: byArrivals,
    },
    {
      label: "Aim and lens keys",
      path: "keys",
      columns: 3,
      kind: [
        ["", "Default: eased"],
        ["travel", "With the travel"],
        ["steady", "Steady"],
        ["eased", "Eased"],
      ],
    },
  ],
  Curve: [
    TITLE,
    {
      label: "Kind",
      path: "curve",
      kind: [
        ["catmull_rom", "Catmull-Rom"],
        ["natural", "Natural"],
        ["bspline", "B-spline"],
        ["hermite", "Hermite"],
        ["bezier", "Bezier"],
        ["quadratic_bezier", "Quadratic Bezier"],
        ["linear", "Linear"],
        ["timed", "Timed (a take)"],
      ],
    },
    {
      label: "Tension",
      path: "tension",
      hint: "0.5",
      range: [0, 1],
      overridden: onlyFor("catmull_rom", "hermite"),
    },
    {
      label: "Frame",
      path: "frame",
      kind: [
        ["level", "Level horizon"],
        ["rmf", "Least rotation"],
        ["frenet", "Frenet"],
      ],
    },
    {
      label: "Knot spacing",
      path: "alpha",
      hint: "0.5",
      range: [0, 1],
      overridden: onlyFor("catmull_rom", "hermite", "natural"),
    },
    { label: "Axes", path: "space", kind: SPACES },
    { label: "Closed", path: "closed", kind: "switch" },
  ],
  Aim: [
    ...axes({ label: "Target", path: "aim.look_at", replaces: ["aim.look_ahead_m", ...ALL_AIM_KEYS] }),
    {
      label: "Look ahead",
      path: "aim.look_ahead_m",
      unit: "m",
      range: [0.001, 1e7],
      replaces: ["aim.look_at", ...ALL_AIM_KEYS],
    },
  ],
  Lens: [
    {
      label: "Focal length",
      path: "lens.focal_length_mm",
      unit: "mm",
      hint: "35",
      range: OPTICS,
      overridden: byKeys("focal_length_mm"),
    },
    {
      label: "Focus",
      path: "lens.focus_distance_m",
      unit: "m",
      hint: "10",
      range: FOCUS,
      overridden: (doc, used) =>
        doc.settings.lens?.focus_on_target
          ? "Focus on target overrides it"
          : byKeys("focus_distance_m")(doc, used),
    },
    { label: "Stop", path: "lens.f_stop", hint: "2.8", range: OPTICS, overridden: byKeys("f_stop") },
    { label: "Sensor width", path: "lens.sensor_width_mm", unit: "mm", hint: "36", range: OPTICS },
    { label: "Sensor height", path: "lens.sensor_height_mm", unit: "mm", hint: "20.25", range: OPTICS },
    { label: "Keep size", path: "lens.keep_size", kind: "switch" },
    {
      label: "Focus on target",
      path: "lens.focus_on_target",
      kind: "switch",
      replaces: ["points.focus_distance_m"],
    },
  ],
  Bank: [
    { label: "Gain", path: "bank.gain", hint: "1", overridden: byAim },
    { label: "Most lean", path: "bank.max_deg", unit: "°", hint: "30", overridden: byNoBank },
    { label: "Smoothing", path: "bank.smoothing_s", unit: "s", hint: "1", overridden: byNoBank },
    { label: "As if at", path: "bank.speed_mps", unit: "m/s", overridden: byNoBank },
  ],
  Shake: [
    { label: "Movement", path: "shake.position_m", unit: "m", hint: "0" },
    { label: "Angle", path: "shake.angle_deg", unit: "°", hint: "0" },
    { label: "Frequency", path: "shake.frequency_hz", unit: "Hz", hint: "1" },
    { label: "Seed", path: "shake.seed", hint: "0", range: [0, 2 ** 32 - 1], whole: true },
  ],
  Limits: [
    { label: "Top speed", path: "limits.speed_mps", unit: "m/s", range: POSITIVE },
    { label: "Acceleration", path: "limits.accel_mps2", unit: "m/s²", range: POSITIVE },
    { label: "Turn rate", path: "limits.turn_rate_dps", unit: "°/s", range: POSITIVE },
  ],
  Timecode: [
    { label: "Shot at", path: "frame_rate", kind: [["", "No rate"], ...FRAME_RATES] },
    { label: "Starts at", path: "start_timecode", kind: "text", hint: "00:00:00:00" },
  ],
  Placement: [
    ...axes({ label: "Offset", path: "placement.offset", hint: "0" }),
    { label: "Turn by", path: "placement.yaw_deg", unit: "°", hint: "0" },
    { label: "Tilt by", path: "placement.tilt_deg", unit: "°", hint: "0" },
    { label: "Roll by", path: "placement.roll_deg", unit: "°", hint: "0" },
    { label: "Scale", path: "placement.scale", hint: "1", range: [1e-6, 1e6] },
  ],
};

export const SEQUENCE_FIELDS: DocField[] = [
  TITLE,
  { label: "Axes", path: "space", kind: [["", "Its first rail’s"], ...SPACES] },
];

export function shotFields(rails: string[]): DocField[] {
  const choices = rails.map((name) => [name, name] as const);
  return [
    { label: "Rail", path: "rail", kind: [["", "–"], ...choices], required: true, replaces: ["revision"] },
    { label: "Held revision", path: "revision", hint: "Latest", range: [1, 1e15], whole: true },
    { label: "In", path: "in_s", unit: "s", hint: "0", range: TIME },
    { label: "Out", path: "out_s", unit: "s", hint: "End", range: TIME },
    { label: "Blend", path: "blend_s", unit: "s", hint: "Cut", range: TIME },
    { label: "Looks at", path: "target", kind: [["", "Its own aim"], ...choices] },
    { label: "Speed", path: "rate", unit: "×", hint: "1", range: [0.001, 1000] },
    ...axes({ label: "Aim off", path: "target_offset", hint: "0" }),
  ];
}

function clear(draft: Draft, id: Int64, path: string): void {
  if (path.startsWith("points.")) clearKey(draft, path.slice("points.".length) as keyof Values);
  else if (path.startsWith("rail.")) draft.set(OWN, path.slice("rail.".length), undefined);
  else draft.set(id, path, undefined);
}

/** Sets a field, with whatever else must change for the rail to stay valid. */
export function setField(draft: Draft, id: Int64, field: DocField, value: Value, durationS: number): void {
  const { path } = field;
  const number = typeof value === "number" ? value : undefined;
  if (path === "time_s" && number !== undefined) {
    setArrival(draft, id, number, durationS);
    return;
  }
  if (path === "hold_s") {
    setHold(draft, id, number);
    return;
  }
  if (path === "timing.duration_s" && number && isTimed(draft.doc)) {
    stretchTimes(draft, number / durationS);
    return;
  }
  if (value !== undefined) for (const other of field.replaces ?? []) clear(draft, id, other);
  if (path === "target" && value === undefined) clear(draft, id, "target_offset");
  if (path === "curve" && value === "timed") timeByArrivals(draft, durationS);
  if (path === "curve" && value !== draft.doc.settings.curve) {
    clearKey(draft, "tangent");
    clearKey(draft, "tangent_out");
  }
  const vector = value === undefined ? /^(.*)\.[xyzw]$/.exec(path)?.[1] : undefined;
  // An empty axis of an offset is 0. That of a place or a direction takes the whole key away.
  if (vector?.endsWith("offset")) draft.set(id, path, 0);
  else draft.set(id, vector ?? path, value);
}
