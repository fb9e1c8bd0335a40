// What the inspector edits. Paths are keys of the rail file; an empty field leaves its key out.

export interface Field {
  label: string;
  path: string;
  /** Default: a number. A list is of choices, and its first is what leaving the key out means. */
  kind?: "text" | "lines" | "switch" | [value: string, label: string][];
  unit?: string;
  /** What an empty field means. */
  hint?: string;
  /** Keys that cannot stand beside this one, and go when it is set. */
  replaces?: string[];
}

export const POINT_FIELDS: Field[] = [
  { label: "X", path: "position.0" },
  { label: "Y", path: "position.1" },
  { label: "Z", path: "position.2" },
  { label: "Pan key", path: "pan_deg", unit: "°", replaces: ["look_at", "orientation", "look_along"] },
  { label: "Tilt key", path: "tilt_deg", unit: "°", replaces: ["look_at", "orientation", "look_along"] },
  { label: "Roll", path: "roll_deg", unit: "°" },
  {
    label: "Look along",
    path: "look_along",
    kind: "switch",
    replaces: ["look_at", "orientation", "pan_deg", "tilt_deg"],
  },
  { label: "Arrive at", path: "time_s", unit: "s" },
  { label: "Hold", path: "hold_s", unit: "s" },
  { label: "Focal key", path: "focal_length_mm", unit: "mm" },
  { label: "Focus key", path: "focus_distance_m", unit: "m" },
  { label: "Stop key", path: "f_stop" },
  { label: "Marker", path: "marker", kind: "text" },
];

export const RAIL_SECTIONS: Record<string, Field[]> = {
  Curve: [
    { label: "Title", path: "title", kind: "text" },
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
    { label: "Tension", path: "tension", hint: "0.5" },
    {
      label: "Frame",
      path: "frame",
      kind: [
        ["level", "Level horizon"],
        ["rmf", "Least rotation"],
        ["frenet", "Frenet"],
      ],
    },
    { label: "Closed", path: "closed", kind: "switch" },
  ],
  Lens: [
    { label: "Focal length", path: "lens.focal_length_mm", unit: "mm", hint: "35" },
    { label: "Focus", path: "lens.focus_distance_m", unit: "m", hint: "10" },
    { label: "Stop", path: "lens.f_stop", hint: "2.8" },
    { label: "Sensor width", path: "lens.sensor_width_mm", unit: "mm", hint: "36" },
    { label: "Sensor height", path: "lens.sensor_height_mm", unit: "mm", hint: "20.25" },
    { label: "Keep size", path: "lens.keep_size", kind: "switch" },
  ],
  Timing: [
    { label: "Duration", path: "timing.duration_s", unit: "s", replaces: ["timing.speed_mps"] },
    { label: "Mean speed", path: "timing.speed_mps", unit: "m/s", replaces: ["timing.duration_s"] },
    { label: "Ramp in", path: "timing.ramp_in_s", unit: "s", replaces: ["timing.ease"] },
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
    },
    { label: "Ramp out", path: "timing.ramp_out_s", unit: "s", replaces: ["timing.ease"] },
    {
      label: "Aim and lens keys",
      path: "keys",
      kind: [
        ["eased", "Eased"],
        ["steady", "Steady"],
        ["travel", "With the travel"],
      ],
    },
  ],
  Bank: [
    { label: "Gain", path: "bank.gain", hint: "1" },
    { label: "Limit", path: "bank.max_deg", unit: "°", hint: "30" },
    { label: "Smoothing", path: "bank.smoothing_s", unit: "s", hint: "1" },
  ],
  Shake: [
    { label: "Movement", path: "shake.position_m", unit: "m", hint: "0" },
    { label: "Angle", path: "shake.angle_deg", unit: "°", hint: "0" },
    { label: "Frequency", path: "shake.frequency_hz", unit: "Hz", hint: "1" },
    { label: "Seed", path: "shake.seed", hint: "0" },
  ],
};
