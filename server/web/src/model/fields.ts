// What a field is, and how its text becomes a value. The tables are in rail_fields.ts and form_fields.ts.
import { typedNumber } from "./typed";

export type Value = string | number | boolean | undefined;
export type Choice = readonly [value: string, label: string];

export interface Field {
  label: string;
  /** Its key in the schema. */
  path: string;
  /** Default: a number. A list is of choices, and its first is what leaving the key out means. */
  kind?: "text" | "lines" | "switch" | readonly Choice[];
  unit?: string;
  /** What an empty field means. */
  hint?: string;
  range?: readonly [least: number, most: number];
  whole?: boolean;
  required?: boolean;
  /** Of text, in bytes. */
  longest?: number;
  /** How many of a form's three columns it takes. */
  columns?: number;
}

const spelt = (number: number) => number.toLocaleString("en", { maximumFractionDigits: 9 }).replace("-", "−");

function numberIn(field: Field, text: string): number | undefined {
  const { label, unit = "", range: [least, most] = [-Infinity, Infinity], whole } = field;
  const number = typedNumber(unit && text.trim().endsWith(unit) ? text.trim().slice(0, -unit.length) : text);
  if (number === undefined || (number >= least && number <= most && (!whole || Number.isInteger(number))))
    return number;
  const within = field.range ? ` from ${spelt(least)} to ${spelt(most)}${unit && ` ${unit}`}` : "";
  const comma = Number.isNaN(number) && text.includes(",") ? ", with no comma between thousands" : "";
  throw new Error(`${label} must be a ${whole ? "whole " : ""}number${within}${comma}`);
}

/** Throws an error that names the field and its rule. */
export function valueOf(field: Field, text: string): Value {
  const { label, kind, longest = Infinity } = field;
  if (field.required && text.trim() === "") throw new Error(`${label} cannot be empty`);
  if (kind === undefined) return numberIn(field, text);
  if (kind === "switch") return text === "true" || undefined;
  if (typeof kind !== "string") return text === kind[0]?.[0] ? undefined : text || undefined;
  if (new TextEncoder().encode(text).length > longest)
    throw new Error(`${label} may have up to ${longest} bytes`);
  return text.trim() === "" ? undefined : text;
}

export function textOf({ kind }: Field, value: unknown): string {
  if (typeof value === "number") return String(Number(value.toPrecision(10)));
  if (typeof value === "string" || typeof value === "boolean") return String(value);
  return typeof kind === "object" ? (kind[0]?.[0] ?? "") : "";
}

/** One number for each axis of a vector. */
export function axes<F extends Field>(field: F, letters = "xyz"): F[] {
  return Array.from(letters, (axis) => ({
    ...field,
    label: `${field.label} ${axis.toUpperCase()}`.trim(),
    path: `${field.path}.${axis}`,
  }));
}

export const FRAME_RATES: Choice[] = [
  ["24000/1001", "23.976 fps"],
  ["24", "24 fps"],
  ["25", "25 fps"],
  ["30000/1001", "29.97 fps"],
  ["30", "30 fps"],
  ["48", "48 fps"],
  ["50", "50 fps"],
  ["60000/1001", "59.94 fps"],
  ["60", "60 fps"],
];

export const SPACES: Choice[] = [
  ["blender", "Blender: Z up, metres"],
  ["gltf", "glTF: Y up, metres"],
  ["unity", "Unity: Y up, metres"],
  ["unreal", "Unreal: Z up, centimetres"],
];
