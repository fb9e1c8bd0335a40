import { effect, signal, type ReadonlySignal } from "@preact/signals";
import { callAside } from "../api/http";
import type { Breach } from "../api/types";
import { brief } from "./format";
import { reportRead } from "./notices";
import type { Source } from "./source";
import type { Token } from "./token";

const QUANTITIES: Partial<Record<Breach["quantity"], [name: string, unit: string]>> = {
  speed_mps: ["Speed", "m/s"],
  accel_mps2: ["Acceleration", "m/s²"],
  turn_rate_dps: ["Turn rate", "°/s"],
};

export function describeBreach({ quantity, value, limit }: Breach): string {
  const [name, unit] = QUANTITIES[quantity] ?? [quantity, ""];
  return `${name} ${value === undefined ? "has no bound" : `reaches ${brief(value)}`}; the limit is ${brief(limit)} ${unit}`;
}

/** Where the revision that is shown passes its limits. Undefined if it has none, or until it has been checked. */
export function watchBreaches(source: Source, token: Token): ReadonlySignal<Breach[] | undefined> {
  const breaches = signal<Breach[] | undefined>(undefined);
  effect(() => {
    const doc = source.doc.value;
    breaches.value = undefined;
    if (!doc || (doc.isRail && !doc.settings.limits)) return undefined;
    const checking = new AbortController();
    callAside(
      "check_rail",
      { rail: doc.name, revision: doc.revision },
      token.text.peek(),
      checking.signal,
    ).then(
      (checked) => (breaches.value = checking.signal.aborted ? breaches.peek() : checked.breaches),
      (error: unknown) => checking.signal.aborted || reportRead("The limits could not be checked")(error),
    );
    return () => checking.abort();
  });
  return breaches;
}
