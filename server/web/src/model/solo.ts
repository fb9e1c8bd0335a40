import { computed, effect, signal, untracked, type ReadonlySignal } from "@preact/signals";
import { MathUtils } from "three";
import type { Connection } from "../api/connection";
import { newestOnly } from "../api/pacing";
import type { Frame, FrameRate } from "../api/types";
import { FRAMES_A_SECOND } from "../sync/look_ahead";
import type { Follower } from "../sync/follower";
import { reportRead } from "./notices";
import type { Source } from "./source";

/** Frames are fetched this many at a time, and one such stretch ahead. */
const STRETCH = 64;
const STRETCHES_KEPT = 32;

/** What a playback's frames are counted and labelled by. */
export interface Counting {
  frame_rate: FrameRate;
  start_timecode?: string;
}

export const perSecond = ({ numerator = 0, denominator }: FrameRate) => numerator / (denominator || 1);

export function countingOf(follower: Follower): ReadonlySignal<Counting> {
  const text = computed(() => {
    const { frame_rate = { numerator: FRAMES_A_SECOND, denominator: 1 }, start_timecode } =
      follower.state.value?.settings ?? {};
    return JSON.stringify({ frame_rate, start_timecode });
  });
  return computed(() => JSON.parse(text.value) as Counting);
}

/** A playhead of this page's own. It shows the daemon's frames, and changes nothing there. */
export class Solo {
  readonly on = signal(false);
  readonly timeS = signal(0);
  /** 0 while paused. */
  readonly rate = signal(0);
  readonly frame = signal<Frame | undefined>(undefined);

  private stretches = new Map<number, Frame[] | undefined>();
  private lastMs?: number;

  constructor(
    private readonly connection: Connection,
    private readonly source: Source,
    private readonly counting: ReadonlySignal<Counting>,
  ) {
    computed(() => [source.track.value, counting.value]).subscribe(
      () => (this.stretches = new Map<number, Frame[]>()),
    );
    const run = newestOnly(reportRead("That frame cannot be shown"));
    effect(() => {
      if (!this.on.value || !source.track.value) this.frame.value = undefined;
      if (!this.on.value || !source.track.value || this.rate.value !== 0 || !connection.session.value) return;
      const [timeS, labels, { info }] = [this.timeS.value, counting.value, source.track.value];
      const show = async () => {
        const [frame] = await this.sample([timeS], labels);
        if (this.on.peek() && this.rate.peek() === 0 && source.track.peek()?.info.name === info.name)
          this.frame.value = frame;
      };
      untracked(() => run(show));
    });
  }

  /** The frames of the revision that is shown. */
  async sample(timesS: number[], labels = this.counting.peek()): Promise<Frame[]> {
    const info = this.source.track.peek()?.info;
    if (!info) return [];
    const playheads = timesS.map((timeS) => ({ time_s: Math.min(timeS, info.duration_s), ...labels }));
    const request = { rail: info.name, revision: info.revision, space: "gltf" as const, playheads };
    return (await this.connection.request("sample_batch", request)).frames;
  }

  seek(timeS: number): void {
    this.rate.value = 0;
    this.timeS.value = MathUtils.clamp(timeS, 0, this.source.track.peek()?.info.duration_s ?? Infinity);
  }

  /** From an end, it starts again at the other. */
  play(rate: number): void {
    const durationS = this.source.track.peek()?.info.duration_s ?? 0;
    if (rate > 0 ? this.timeS.peek() >= durationS : this.timeS.peek() <= 0)
      this.timeS.value = rate > 0 ? 0 : durationS;
    this.lastMs = undefined;
    this.rate.value = rate;
  }

  pause(): void {
    if (this.rate.peek() !== 0) this.seek(this.frame.peek()?.time_s ?? this.timeS.peek());
  }

  /** Call once for each frame of the display. It waits for frames that have not come. */
  advance(localMs: number): void {
    const rate = this.rate.peek();
    const durationS = this.source.track.peek()?.info.duration_s;
    if (!this.on.peek() || rate === 0 || durationS === undefined) return;
    const timeS = this.timeS.peek() + (rate * (localMs - (this.lastMs ?? localMs))) / 1000;
    this.lastMs = localMs;
    if (timeS < 0 || timeS > durationS) {
      this.seek(timeS);
      return;
    }
    const number = Math.floor(timeS * perSecond(this.counting.peek().frame_rate) + 1e-6);
    const stretch = Math.floor(number / STRETCH);
    const frame = this.fetched(stretch)?.[number % STRETCH];
    this.fetched(Math.max(stretch + Math.sign(rate), 0));
    if (!frame) return;
    this.timeS.value = timeS;
    this.frame.value = frame;
  }

  private fetched(stretch: number): Frame[] | undefined {
    const { stretches } = this;
    if (stretches.has(stretch)) return stretches.get(stretch);
    if (stretches.size >= STRETCHES_KEPT) stretches.delete(stretches.keys().next().value ?? 0);
    stretches.set(stretch, undefined);
    const fps = perSecond(this.counting.peek().frame_rate);
    this.sample(Array.from({ length: STRETCH }, (_, i) => (stretch * STRETCH + i) / fps)).then(
      (frames) => stretches.set(stretch, frames),
      (error: unknown) => {
        stretches.delete(stretch);
        this.pause();
        reportRead("It cannot be played")(error);
      },
    );
    return undefined;
  }
}
