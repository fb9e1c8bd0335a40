/** Undefined if blank, and NaN if it is no number. "1,5" is 1.5, but "1,000" could be either, so it is none. */
export function typedNumber(typed: string): number | undefined {
  const text = typed.trim().replace("−", "-");
  if (text === "") return undefined;
  const number = /^[+-]?[1-9]\d{0,2},\d{3}$/.test(text) ? NaN : Number(text.replace(",", "."));
  return Number.isFinite(number) ? number : NaN;
}
