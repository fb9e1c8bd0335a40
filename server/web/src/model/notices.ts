import { signal } from "@preact/signals-core";
import { Refusal } from "../api/connection";

const PASSING_MS = 8000;

export interface Notice {
  title: string;
  reason: string;
  /** A notice that holds an edit stays until that is applied or discarded. */
  retry?: () => void;
}

export const notices = signal<Notice[]>([]);

export function dismiss(notice: Notice): void {
  notices.value = notices.peek().filter((other) => other !== notice);
}

/** Tells the user what failed and why. A passing notice replaces the last one with its title. */
export function report(title: string, error: unknown, retry?: () => void): void {
  const notice = { title, reason: error instanceof Error ? error.message : String(error), retry };
  notices.value = [...notices.peek().filter((other) => other.retry ?? other.title !== title), notice];
  if (!retry) setTimeout(() => dismiss(notice), PASSING_MS);
}

/** For a read. One that met a lost link or a newer revision will be made again, so that is no news. */
export function reportRead(title: string): (error: unknown) => void {
  return (error) => {
    const repeated =
      error instanceof Refusal && ["CONNECTION_FAILED", "REVISION_CONFLICT"].includes(error.reason);
    if (!repeated) report(title, error);
  };
}
