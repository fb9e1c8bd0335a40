import { effect, signal, type ReadonlySignal } from "@preact/signals";
import type { Connection } from "../api/connection";
import { newestOnly } from "../api/pacing";
import type { HouseTime } from "../api/types";
import { milliseconds } from "../sync/clock";
import type { Follower } from "../sync/follower";
import { reportRead } from "./notices";
import { poll } from "./polling";
import { perSecond } from "./solo";
import { labelAfter } from "./timecode";

const POLL_MS = 250;

/** Counts on from one answer of the daemon's. Undefined if there is no house time. */
export function houseLabelAt(house: HouseTime, serverMs: number): string | undefined {
  if (!house.rate || !house.timecode) return undefined;
  const seconds = (house.speed * (serverMs - milliseconds(house.frame_start_ns))) / 1000;
  return labelAfter(house.timecode, Math.floor(seconds * perSecond(house.rate)), house.rate);
}

/** The stage's timecode. It is known only while it is shown and the daemon is there. */
export class House {
  readonly time = signal<HouseTime | undefined>(undefined);
  /** As of the last `advance`. */
  readonly label = signal<string | undefined>(undefined);
  /** Whether there is house time, as the daemon last said. It outlasts `time`, so that no control comes and goes. */
  readonly exists = signal<boolean | undefined>(undefined);

  constructor(
    connection: Connection,
    private readonly follower: Follower,
    shown: ReadonlySignal<boolean>,
  ) {
    const run = newestOnly(reportRead("House time could not be read"));
    const load = async () => {
      const time = await connection.request("get_house_time", {});
      this.exists.value = time.source !== "unspecified";
      if (shown.peek()) this.time.value = time;
    };
    poll(connection, shown, POLL_MS, () => run(load));
    effect(() => {
      if (!shown.value || !connection.session.value) this.time.value = undefined;
    });
  }

  /** Call once for each frame of the display. */
  advance(localMs: number): void {
    const [time, serverMs] = [this.time.peek(), this.follower.serverMs(localMs)];
    this.label.value = time && serverMs !== undefined ? houseLabelAt(time, serverMs) : undefined;
  }
}
