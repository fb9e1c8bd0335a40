// Counting in SMPTE labels. A ";" before the frames means drop-frame.
import type { FrameRate } from "../api/types";

const MINUTES_A_DAY = 1440;

/** The label some whole frames after a valid one, or before it. It wraps at midnight. */
export function labelAfter(label: string, frames: number, { numerator = 0, denominator }: FrameRate): string {
  const aSecond = Math.ceil(numerator / (denominator || 1));
  const dropped = label.includes(";") ? aSecond / 15 : 0;
  // The first minute of every ten is whole, and the other nine lack their first labels.
  const framesIn = (minutes: number) =>
    60 * aSecond * minutes - dropped * (minutes - Math.floor(minutes / 10));
  const [hh = 0, mm = 0, ss = 0, ff = 0] = label.split(/[:;]/).map(Number);
  const [ten, day] = [framesIn(10), framesIn(MINUTES_A_DAY)];
  const count = (((framesIn(60 * hh + mm) + ss * aSecond + ff + frames) % day) + day) % day;
  const minutes =
    10 * Math.floor(count / ten) +
    Math.floor(Math.max((count % ten) - dropped, 0) / (60 * aSecond - dropped));
  const inMinute = count - framesIn(minutes);
  const clock = [minutes / 60, minutes % 60, inMinute / aSecond].map((part) =>
    String(Math.floor(part)).padStart(2, "0"),
  );
  const frame = String(inMinute % aSecond).padStart(aSecond > 100 ? 3 : 2, "0");
  return `${clock.join(":")}${dropped ? ";" : ":"}${frame}`;
}
