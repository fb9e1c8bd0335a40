import { signal } from "@preact/signals";
import { isLost, isRefusal } from "../api/connection";
import { worded } from "./wording";

const PASSING_MS = 8000;

export interface Notice {
  title: string;
  reason: string;
  /** Each closes it. A notice that has these stays until one is chosen. */
  actions?: Record<string, (() => unknown) | undefined>;
  /** It tells of no failure. */
  calm?: boolean;
}

export const notices = signal<Notice[]>([]);

export function dismiss(notice: Notice): void {
  notices.value = notices.peek().filter((other) => other !== notice);
}

/** A passing notice replaces the last one with its title. */
export function tell(notice: Notice): void {
  notices.value = [
    ...notices.peek().filter((other) => other.actions ?? other.title !== notice.title),
    notice,
  ];
  if (!notice.actions) setTimeout(() => dismiss(notice), PASSING_MS);
}

/** A handler that tells the user what failed and why. */
export function reportAs(title: string): (error: unknown) => void {
  return (error) => tell({ title, reason: worded(error) });
}

/** For a read. One that met a lost link, a newer revision or a deletion will be made again, so that is no news. */
export function reportRead(title: string): (error: unknown) => void {
  return (error) => {
    const repeated =
      isLost(error) ||
      isRefusal(error, "REVISION_CONFLICT", "EDIT_CONFLICT", "RAIL_NOT_FOUND", "SEQUENCE_NOT_FOUND");
    if (!repeated) reportAs(title)(error);
  };
}
