// From what was typed to an output's settings. The daemon checks the values, and fills in what is left out.
import { Refusal } from "../api/connection";
import { typedNumber } from "./typed";

/** The text of each field that applies to the chosen protocol. */
export type Draft = Partial<Record<string, string>>;

function destination({ protocol = "", host = "", port = "" }: Draft): string {
  const name = host.trim();
  const bareIpv6 = /^[^[/]*:.*:/.test(name);
  return `${protocol}://${bareIpv6 ? `[${name}]` : name}${port.trim() && `:${port.trim()}`}`;
}

/** One point a line. A comma between two digits is never a separator: it may be a decimal or a thousands mark. */
function lensPoints(draft: Draft, field: "zoom" | "focus", key: string): object[] {
  return (draft[field] ?? "").split("\n").flatMap((line, index) => {
    const words = line.split(/[\s;]|,(?!\d)/).filter(Boolean);
    if (words.length === 0) return [];
    const [value, count] = words.map(typedNumber);
    if (words.length === 2 && typeof value === "number" && typeof count === "number")
      return [{ [key]: value, count }];
    const message = `Line ${index + 1} of the ${field} points must be two numbers with a space between, such as 24.5 1000`;
    throw new Refusal({ reason: "INVALID_ARGUMENT", field, message });
  });
}

/** Throws a `Refusal` for a line that is not a lens point. */
export function draftOutput(playback: string, draft: Draft): object {
  const text = (key: string) => draft[key]?.trim() || undefined;
  const number = (key: string) => typedNumber(draft[key] ?? "");
  return {
    playback,
    name: text("name"),
    destination: destination(draft),
    rate: text("rate"),
    [draft.delay_unit === "ms" ? "delay_ms" : "delay_frames"]: number("delay"),
    camera_id: number("camera_id"),
    source_id: text("source_id"),
    offset_m: ["x", "y", "z"].map((axis) => number(axis) ?? 0),
    yaw_deg: number("yaw_deg"),
    zoom: lensPoints(draft, "zoom", "focal_length_mm"),
    focus: lensPoints(draft, "focus", "focus_distance_m"),
  };
}
