// The daemon's refusals, in the page's own words.
import { Refusal } from "../api/connection";
import type { Field } from "./fields";
import { IMPORT_FIELDS, MORE_OUTPUT_FIELDS, OUTPUT_FIELDS, PLAYBACK_FIELDS } from "./form_fields";
import { POINT_FIELDS, RAIL_FIELDS, shotFields } from "./rail_fields";
import { CHASE_FROM } from "./stage_fields";

const ENTRY_FIELDS = { points: Object.values(POINT_FIELDS).flat(), shots: shotFields([]) };
const OTHER_FIELDS = [
  ...Object.values(RAIL_FIELDS).flat(),
  ...PLAYBACK_FIELDS,
  ...OUTPUT_FIELDS,
  ...MORE_OUTPUT_FIELDS,
  ...IMPORT_FIELDS,
  CHASE_FROM,
];
/** Where a request holds what a form has. */
const WRAPPERS = /^(\w+\.)?(commands\[\d+]\.(configure\.set|play)|output|note|amendments\[\d+]\.to\.\w+)\./;
/** Text in quotes, a path, or a number with too many digits. */
const PARTS = /"(?:[^"\\]|\\.)*"|[a-z]\w*(?:\[\d+]|\.[a-z]\w*)*|\d+\.\d{4,}(?![\de])/g;

export const ownPath = (path: string) => path.replace(WRAPPERS, "");

export function labelOf(whole: string, fields: Field[] = []): string | undefined {
  const [, list, index, path = ""] = /^(?:(points|shots)\[(\d+)]\.?)?(.*)$/.exec(ownPath(whole)) ?? [];
  const known = list
    ? ENTRY_FIELDS[list as "points" | "shots"]
    : [...fields, ...OTHER_FIELDS, ...ENTRY_FIELDS.points];
  const label =
    known.find((field) => field.path === path)?.label ??
    known.find((field) => field.path === `${path}.x`)?.label.slice(0, -2);
  if (!list) return label === "" ? undefined : label;
  const entry = list === "points" ? `point ${index ?? ""}` : `shot ${Number(index) + 1}`;
  return path ? `${label?.length ? label : path} of ${entry}` : entry;
}

/** `fields` are those of the form that it came from, whose labels count first. */
export function worded(error: unknown, fields: Field[] = []): string {
  if (!(error instanceof Refusal)) return error instanceof Error ? error.message : String(error);
  const text = error.message.replace(PARTS, (part, at: number) => {
    if (/^\d/.test(part)) return String(Number(Number(part).toPrecision(4)));
    const isPath = !part.startsWith('"') && (/[_.[]/.test(part) || (at === 0 && part === error.field));
    return (isPath ? labelOf(part, fields) : undefined) ?? part;
  });
  return text.charAt(0).toUpperCase() + text.slice(1);
}
