// The fields of the stage.
import { axes, FRAME_RATES, SPACES, type Field } from "./fields";
import { EXPORT_FORMATS } from "./form_fields";

export const SLATE: Field = {
  label: "Slate",
  path: "slate",
  kind: "text",
  longest: 128,
  hint: "With one, each roll is logged",
};

export const ROLL_FIELDS: Field[] = [
  { label: "Run-up", path: "run_up_s", unit: "s", hint: "0", range: [0, 60] },
  { label: "At house timecode", path: "at_timecode", kind: "text", hint: "At once", columns: 2 },
];

export const CHASE: Field = { label: "Chase", path: "chase", kind: "switch" };
export const CHASE_FROM: Field = { label: "Time 0 at", path: "chase_timecode", kind: "text", columns: 2 };

export interface NudgeField extends Field {
  path: "pan_deg" | "tilt_deg" | "roll_deg" | `offset_${"x" | "y" | "z"}_m` | "zoom" | "look_at_share";
  /** The value that does nothing. */
  rest: number;
  /** Of its slider, which covers less than can be typed. */
  travel: readonly [least: number, most: number];
  step: number;
  /** Its travel and step count doublings. */
  doubles?: boolean;
}

const ANGLE = { unit: "°", range: [-3600, 3600], rest: 0, travel: [-30, 30], step: 0.1 } as const;
const OFFSET = { unit: "m", range: [-10_000, 10_000], rest: 0, travel: [-2, 2], step: 0.01 } as const;

export const NUDGE_FIELDS: NudgeField[] = [
  { label: "Pan", path: "pan_deg", ...ANGLE },
  { label: "Tilt", path: "tilt_deg", ...ANGLE },
  { label: "Roll", path: "roll_deg", ...ANGLE },
  { label: "Offset X", path: "offset_x_m", ...OFFSET },
  { label: "Offset Y", path: "offset_y_m", ...OFFSET },
  { label: "Offset Z", path: "offset_z_m", ...OFFSET },
  {
    label: "Zoom",
    path: "zoom",
    unit: "×",
    range: [0.01, 100],
    rest: 1,
    travel: [-1, 1],
    step: 0.01,
    doubles: true,
  },
];
export const LOOK_SHARE: NudgeField = {
  label: "Look at",
  path: "look_at_share",
  range: [0, 1],
  rest: 0,
  travel: [0, 1],
  step: 0.01,
};
export const LOOK_POINT = axes<Field>({ label: "Look at", path: "look_at", hint: "0" });
export const GLIDE: Field = { label: "Glide", path: "glide_s", unit: "s", hint: "0.25", range: [0, 60] };

export const TAKE_FILE_FIELDS: Field[] = [
  { label: "Download as", path: "format", kind: [...EXPORT_FORMATS, ["json", "A rail"]], columns: 1 },
  { label: "At rate", path: "frame_rate", kind: [["", "As sent"], ...FRAME_RATES], columns: 1 },
  { label: "With axes", path: "space", kind: [["", "Usual"], ...SPACES], columns: 1 },
];
