import { effect, signal, untracked, type ReadonlySignal } from "@preact/signals";
import type { Connection } from "../api/connection";

/** For what no subscription tells of. Calls `ask` at once and then at intervals, while it is `shown` in a visible tab. */
export function poll(
  connection: Connection,
  shown: ReadonlySignal<boolean>,
  everyMs: number,
  ask: () => void,
): void {
  const hidden = signal(document.hidden);
  document.addEventListener("visibilitychange", () => (hidden.value = document.hidden));
  effect(() => {
    if (!shown.value || hidden.value || !connection.session.value) return undefined;
    untracked(ask);
    const timer = setInterval(ask, everyMs);
    return () => clearInterval(timer);
  });
}
