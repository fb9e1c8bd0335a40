// From a form's values to an output's settings. The daemon fills in what is left out.
import { Refusal } from "../api/connection";
import type { Request } from "../api/types";
import type { Value } from "./fields";
import { typedNumber } from "./typed";

type Values = Partial<Record<string, Value>>;

const text = (value: Value) => (value === undefined ? undefined : String(value).trim());

/** A whole address that was pasted as the host wins over the other two fields. */
function destination(values: Values): string {
  const host = text(values.destination) ?? "";
  if (host.includes("://")) return host;
  const bareIpv6 = /^[^[/]*:.*:/.test(host);
  const port = values.port === undefined ? "" : `:${String(values.port)}`;
  return `${text(values.protocol) ?? "freed"}://${bareIpv6 ? `[${host}]` : host}${port}`;
}

/** One point a line. A comma between two digits is never a separator. */
function lensPoints(values: Values, field: "zoom" | "focus", key: string): object[] {
  return String(values[field] ?? "")
    .split("\n")
    .flatMap((line, index) => {
      const words = line.split(/[\s;]|,(?!\d)/).filter(Boolean);
      if (words.length === 0) return [];
      const [value, count] = words.map(typedNumber);
      if (words.length === 2 && Number.isFinite(value) && Number.isInteger(count))
        return [{ [key]: value, count }];
      const message = `Line ${index + 1} of the ${field} points must be a number and a whole count, such as 24.5 1000`;
      throw new Refusal({ reason: "INVALID_ARGUMENT", field, message });
    });
}

/** Throws a `Refusal` for a line that is not a lens point. */
export function draftOutput(playback: string, values: Values): NonNullable<Request<"add_output">["output"]> {
  const number = (key: string) => values[key] as number | undefined;
  return {
    playback,
    name: text(values.name),
    destination: destination(values),
    rate: text(values.rate)?.replace(",", "."),
    [values.delay_unit === "ms" ? "delay_ms" : "delay_frames"]: number("delay"),
    camera_id: number("camera_id"),
    source_id: text(values.source_id),
    offset_m: [number("offset_m.x") ?? 0, number("offset_m.y") ?? 0, number("offset_m.z") ?? 0],
    yaw_deg: number("yaw_deg"),
    zoom: lensPoints(values, "zoom", "focal_length_mm"),
    focus: lensPoints(values, "focus", "focus_distance_m"),
  };
}
