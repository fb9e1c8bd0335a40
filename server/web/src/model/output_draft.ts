// Between a form's values and an output's settings. The daemon fills in what is left out.
import { Refusal } from "../api/connection";
import type { OutputStatus, Request } from "../api/types";
import type { Value } from "./fields";
import { exactRate } from "./format";
import { typedNumber } from "./typed";

type Values = Partial<Record<string, Value>>;
type Output = OutputStatus["output"];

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
    timecode: values.timecode === "house" ? "house" : undefined,
  };
}

/** The values of a form that would make this output. */
export function outputValues(output: Output): Values {
  const [, protocol, host, port] = /^(\w+):\/\/(.*?)(?::(\d+))?$/.exec(output.destination) ?? [];
  const [x, y, z] = output.offset_m ?? [];
  return {
    playback: output.playback,
    protocol,
    destination: host,
    port,
    rate: exactRate(output.rate),
    timecode: output.timecode === "house" ? "house" : undefined,
    delay: output.delay_ms ?? output.delay_frames,
    delay_unit: output.delay_ms === undefined ? undefined : "ms",
    camera_id: output.camera_id,
    source_id: output.source_id || undefined,
    "offset_m.x": x || undefined,
    "offset_m.y": y || undefined,
    "offset_m.z": z || undefined,
    yaw_deg: output.yaw_deg || undefined,
    zoom: output.zoom.map(({ focal_length_mm, count }) => `${focal_length_mm} ${count}`).join("\n"),
    focus: output.focus.map(({ focus_distance_m, count }) => `${focus_distance_m} ${count}`).join("\n"),
  };
}

/** Names only the fields that differ from `opened`, so that what others have changed since then stays. */
export function draftChange(opened: Output, values: Values): Request<"set_output"> & { fields: string[] } {
  const drafted = (some: Values): Record<string, unknown> => draftOutput(text(some.playback) ?? "", some);
  const [before, after] = [drafted(outputValues(opened)), drafted(values)];
  const fields = Object.keys({ ...before, ...after }).filter(
    (key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]),
  );
  return {
    output: { ...Object.fromEntries(fields.map((key) => [key, after[key]])), name: opened.name },
    fields,
  };
}
