// The fields of playbacks, outputs and files.
import { axes, FRAME_RATES, SPACES, type Choice, type Field } from "./fields";

export const NAME: Field = { label: "Name", path: "name", kind: "text", required: true, longest: 128 };
export const YOUR_NAME: Field = {
  label: "Your name",
  path: "client_name",
  kind: "text",
  longest: 128,
  hint: "What others see",
};
export const NOTE: Field = {
  label: "Note",
  path: "text",
  kind: "lines",
  required: true,
  longest: 1000,
  hint: "At this frame",
};
export const LABEL: Field = {
  label: "Label",
  path: "label",
  kind: "text",
  longest: 128,
  hint: "Keeps this revision for good",
};

export const PLAYBACK_FIELDS: Field[] = [
  { label: "In point", path: "in_s", unit: "s", hint: "0", range: [0, 1e9] },
  { label: "Out point", path: "out_s", unit: "s", hint: "End", range: [0, 1e9] },
  { label: "Rate", path: "rate", unit: "×", hint: "1", range: [-1000, 1000] },
  {
    label: "At the end",
    path: "loop",
    kind: [
      ["once", "Stop"],
      ["loop", "Loop"],
      ["ping_pong", "Ping-pong"],
    ],
  },
  { label: "Lead", path: "lead_s", unit: "s", hint: "0", range: [0, 10] },
  { label: "Frame rate", path: "frame_rate", kind: [["", "Free rate"], ...FRAME_RATES] },
  { label: "Pin revision", path: "pinned_revision", hint: "Latest", range: [1, 1e15], whole: true },
  { label: "Start timecode", path: "start_timecode", kind: "text", hint: "00:00:00:00" },
];

export interface OutputField extends Field {
  /** The one protocol that it belongs to. */
  only?: "freed" | "opentrackio";
}

export const OUTPUT_FIELDS: OutputField[] = [
  {
    label: "Protocol",
    path: "protocol",
    kind: [
      ["freed", "FreeD"],
      ["opentrackio", "OpenTrackIO"],
    ],
  },
  { label: "Rate, fps", path: "rate", kind: "text", columns: 1 },
  { label: "Host", path: "destination", kind: "text", hint: "Name or address", required: true, columns: 2 },
  { label: "Port", path: "port", range: [1, 65535], whole: true },
  {
    label: "Timecode",
    path: "timecode",
    kind: [
      ["playback", "The playback’s"],
      ["house", "House, on its frames"],
    ],
    columns: 3,
  },
];

export const OUTPUT_PLAYBACK: Field = { label: "Playback", path: "playback", kind: "text", required: true };

export const MORE_OUTPUT_FIELDS: OutputField[] = [
  { label: "Name", path: "name", kind: "text", hint: "The playback’s", longest: 128 },
  { label: "Delay", path: "delay", hint: "0" },
  {
    label: "Delay in",
    path: "delay_unit",
    kind: [
      ["frames", "Frames"],
      ["ms", "Milliseconds"],
    ],
  },
  ...axes({ label: "Offset", path: "offset_m", unit: "m", hint: "0" }),
  { label: "Yaw", path: "yaw_deg", unit: "°", hint: "0" },
  { label: "Camera id", path: "camera_id", hint: "1", range: [0, 255], whole: true, only: "freed" },
  { label: "Source number", path: "camera_id", hint: "1", range: [1, 200], whole: true, only: "opentrackio" },
  { label: "Source id", path: "source_id", kind: "text", hint: "A random UUID", only: "opentrackio" },
  {
    label: "Zoom points",
    path: "zoom",
    kind: "lines",
    hint: "mm and count, as\n24 0\n70 65535",
    only: "freed",
  },
  {
    label: "Focus points",
    path: "focus",
    kind: "lines",
    hint: "m and count, as\n0.5 0\n30 65535",
    only: "freed",
  },
];

export const IMPORT_FIELDS: Field[] = [
  {
    label: "The file’s axes",
    path: "space",
    kind: [["", "As it says"], ...SPACES, ["opencv", "OpenCV"], ["ned", "North, east, down"]],
    columns: 3,
  },
  {
    label: "Its camera’s axes",
    path: "camera",
    kind: [
      ["", "The usual"],
      ["opengl", "−Z, Y up"],
      ["optical", "+Z, Y down"],
      ["frd", "+X, Z down"],
      ["flu", "+X, Z up"],
      ["unity", "+Z, Y up"],
    ],
    columns: 3,
  },
  {
    label: "Its format",
    path: "format",
    kind: [
      ["", "As it says"],
      ["csv", "CSV"],
      ["chan", ".chan"],
      ["tum", "TUM"],
      ["kitti", "KITTI"],
      ["flair", "Flair"],
    ],
  },
  { label: "Its frame rate", path: "frame_rate", kind: [["", "As it says"], ...FRAME_RATES] },
  { label: "Simplify to", path: "simplify_m", unit: "m", hint: "Off", range: [1e-5, 1000] },
  { label: "Camera or object", path: "object", kind: "text", hint: "The only one" },
  { label: "Animation or take", path: "animation", kind: "text", hint: "All at once" },
  { label: "Columns", path: "columns", kind: "text", hint: "As its header, or as time,x,y,z" },
];

export const EXPORT_FORMATS: Choice[] = [
  ["csv", "CSV"],
  ["chan", ".chan"],
  ["fbx", "FBX"],
  ["usda", "USDA"],
  ["glb", "GLB"],
  ["gltf", "glTF"],
];

export const EXPORT_FIELDS: Field[] = [
  { label: "Format", path: "format", kind: [...EXPORT_FORMATS, ["json", "camrail’s own file"]], columns: 3 },
  { label: "Export rate", path: "frame_rate", kind: [["", "Its own"], ...FRAME_RATES], columns: 3 },
  { label: "Export axes", path: "space", kind: [["", "The usual"], ...SPACES], columns: 3 },
  { label: "Only the playback’s range, at its rate", path: "played", kind: "switch" },
];

export const VIDEO_FIELDS: Field[] = [
  {
    label: "Width",
    path: "width",
    kind: [
      ["1280", "1,280 px"],
      ["1920", "1,920 px"],
      ["640", "640 px"],
      ["320", "320 px"],
    ],
    columns: 1,
  },
  { label: "Burn in timecode", path: "timecode", kind: "switch" },
  { label: "Burn in lens", path: "lens", kind: "switch" },
];
