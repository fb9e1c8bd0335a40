/** Undefined if blank. What is not a number goes as it was typed, and the daemon says what is wrong with it. */
export function typedNumber(typed: string): number | string | undefined {
  const text = typed.trim();
  const number = Number(text.replace("−", "-"));
  return text === "" ? undefined : Number.isFinite(number) ? number : text;
}
