import type { ClockAnswer, Int64 } from "../api/types";

const WINDOW_MS = 30_000;
/** Between two ordinary crystals. It loosens a probe's bounds as they age. */
const DRIFT = 100e-6;
/** Bounds that cross by more than a browser's timer is coarse show that a clock has stepped. */
const STEP_MS = 5;
const SLEW_RATE = 0.05;
const LARGEST_SLEW_MS = 250;

/** A double holds milliseconds from the Unix epoch to a quarter of a microsecond. */
export function milliseconds(ns: Int64): number {
  return Number(ns) / 1e6;
}

/** Server time less local time was within these at `atMs`. */
interface Bounds {
  atMs: number;
  least: number;
  most: number;
}

/**
 * Server time as a function of local time. Delay only adds, so each direction's quickest probe bounds the
 * offset from one side; the estimate slews to the middle of the two. It reads no clock itself.
 */
export class ServerClock {
  private probes: Bounds[] = [];
  private band: Bounds = { atMs: 0, least: 0, most: 0 };
  /** What was left to slew at `band.atMs`. */
  private errorMs = 0;

  /** False until the first probe, and the other answers mean nothing. */
  get ready(): boolean {
    return this.probes.length > 0;
  }

  add(sentMs: number, answer: ClockAnswer, receivedMs: number): void {
    const before = this.ready ? this.offsetMs(receivedMs) : Infinity;
    const probe = {
      atMs: receivedMs,
      least: milliseconds(answer.server_send_ns) - receivedMs,
      most: milliseconds(answer.server_receive_ns) - sentMs,
    };
    this.probes = [...this.probes.filter(({ atMs }) => receivedMs - atMs < WINDOW_MS), probe];
    this.band = this.envelopes(receivedMs);
    if (this.band.least - this.band.most > STEP_MS) {
      this.probes = [probe];
      this.band = probe;
    }
    const errorMs = before - this.middleMs;
    this.errorMs = Math.abs(errorMs) > LARGEST_SLEW_MS ? 0 : errorMs;
  }

  serverMs(localMs: number): number {
    return localMs + this.offsetMs(localMs);
  }

  /** The most that `serverMs` can be wrong by. */
  uncertaintyMs(localMs: number): number {
    const { atMs, least, most } = this.band;
    return Math.abs(most - least) / 2 + Math.abs(this.slewMs(localMs)) + DRIFT * Math.abs(localMs - atMs);
  }

  private get middleMs(): number {
    return (this.band.least + this.band.most) / 2;
  }

  private offsetMs(localMs: number): number {
    return this.middleMs + this.slewMs(localMs);
  }

  private slewMs(localMs: number): number {
    const doneMs = SLEW_RATE * Math.max(localMs - this.band.atMs, 0);
    return Math.sign(this.errorMs) * Math.max(Math.abs(this.errorMs) - doneMs, 0);
  }

  private envelopes(atMs: number): Bounds {
    return {
      atMs,
      least: Math.max(...this.probes.map((probe) => probe.least - DRIFT * (atMs - probe.atMs))),
      most: Math.min(...this.probes.map((probe) => probe.most + DRIFT * (atMs - probe.atMs))),
    };
  }
}
