import type { FrameRate } from "../api/types";

/** With a true minus sign, and none on a zero. */
export function fixed(value: number, digits: number): string {
  return (Number(value.toFixed(digits)) + 0).toFixed(digits).replace("-", "−");
}

/** To three figures, or a whole number if that has more, with no trailing zeros. */
export function brief(value: number): string {
  return String(Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3)));
}

/** As it is spoken: 30000/1001 is 29.97. */
export function spokenRate({ numerator = 0, denominator = 1 }: FrameRate): string {
  return String(Number((numerator / (denominator || 1)).toFixed(3)));
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/** As a request takes it. */
export function exactRate({ numerator = 0, denominator = 1 }: FrameRate): string {
  return denominator > 1 ? `${numerator}/${denominator}` : String(numerator);
}
