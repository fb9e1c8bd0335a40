import { batch, computed, effect, untracked, type ReadonlySignal } from "@preact/signals";
import { isRefusal, type Connection } from "../api/connection";
import { newestOnly } from "../api/pacing";
import type { Command } from "../api/types";
import type { Follower } from "../sync/follower";
import type { Control } from "./control";
import { reportAs } from "./notices";
import type { Route } from "./route";
import { perSecond, type Counting, type Solo } from "./solo";
import type { Source } from "./source";

const FASTEST_SHUTTLE = 8;

const refused = reportAs("The playback did not change");

/** Works the shared playhead or, while the page watches alone, its own. A page that may not do the first does the second. */
export class Transport {
  readonly timeS = computed(() =>
    this.solo.on.value ? this.solo.timeS.value : (this.follower.frame.value?.time_s ?? 0),
  );
  readonly framesASecond = computed(() => perSecond(this.counting.value.frame_rate));
  /** Signed, and 0 at rest. */
  readonly rate = computed(() => {
    const state = this.follower.state.value;
    if (this.solo.on.value) return this.solo.rate.value;
    const rolling = this.follower.fresh.value && (state?.mode === "playing" || state?.mode === "pre_roll");
    return rolling ? (state.shuttle_rate ?? state.settings.rate ?? 1) : 0;
  });

  private readonly scrub = newestOnly(refused);

  constructor(
    private readonly connection: Connection,
    private readonly follower: Follower,
    private readonly control: Control,
    private readonly source: Source,
    private readonly solo: Solo,
    private readonly route: Route,
    private readonly counting: ReadonlySignal<Counting>,
  ) {
    effect(() => {
      const [timeS, revision] = [route.timeS.value, route.revision.value, route.playback.value] as const;
      untracked(() => {
        if (timeS === undefined && revision === undefined) solo.on.value = false;
        else this.leave(timeS);
      });
    });
  }

  /** Watches alone, from here or from `timeS`. */
  leave(timeS = this.timeS.peek()): void {
    batch(() => {
      this.solo.rate.value = 0;
      this.solo.timeS.value = timeS;
      this.solo.on.value = true;
    });
  }

  rejoin(): void {
    this.route.show({});
    this.solo.on.value = false;
  }

  toggle(): void {
    if (this.rate.peek() !== 0) this.pause();
    else if (this.alone()) this.solo.play(1);
    else this.send({ play: {} }).catch(refused);
  }

  pause(): void {
    if (this.alone()) this.solo.pause();
    else this.send({ pause: {} }).catch(refused);
  }

  /** Plays one way, and twice as fast each time after that. */
  shuttle(direction: 1 | -1): void {
    const now = this.rate.peek();
    const rate = direction * (now * direction > 0 ? Math.min(2 * Math.abs(now), FASTEST_SHUTTLE) : 1);
    if (this.alone()) this.solo.play(rate);
    else this.send({ play: { rate } }).catch(refused);
  }

  step(frames: number): void {
    const fps = this.framesASecond.peek();
    const from =
      frames < 0 ? Math.ceil(this.timeS.peek() * fps - 1e-6) : Math.floor(this.timeS.peek() * fps + 1e-6);
    if (this.alone()) this.solo.seek((from + frames) / fps);
    else this.send({ step: { frames, frame_rate: this.counting.peek().frame_rate } }).catch(refused);
  }

  /** Pauses there. Any number of calls may come while one is under way; the last is the one that counts. */
  seek(time_s: number): void {
    if (this.alone()) this.solo.seek(time_s);
    else this.scrub(() => this.send({ pause: {} }, { seek: { time_s } }));
  }

  /** Goes to the first frame of the next marker or shot that way, or else to the end. */
  skip(direction: 1 | -1): void {
    const info = this.source.track.peek()?.info;
    if (!info) return;
    const fps = this.framesASecond.peek();
    const onFrames = this.follower.state.peek()?.settings.frame_rate !== undefined;
    const stops = [
      ...info.markers.map((marker) => marker.time_s),
      ...("shot_starts_s" in info ? info.shot_starts_s : []),
    ]
      .map((timeS) => (onFrames ? Math.ceil(timeS * fps - 1e-6) / fps : timeS))
      .filter((timeS) => (timeS - this.timeS.peek()) * direction > 0.51 / fps);
    this.seek(direction > 0 ? Math.min(info.duration_s, ...stops) : Math.max(0, ...stops));
  }

  /** Sets one of the shared playback's settings, or with no value resets it. Rejects with a `Refusal`. */
  configure(values: Record<string, unknown>): Promise<void> {
    const reset = Object.keys(values).filter((key) => values[key] === undefined);
    return this.send({ configure: { set: values, reset } });
  }

  /** The in and the out point. */
  mark(values: { in_s?: number; out_s?: number }): void {
    if (this.control.mayRun.peek()) this.configure(values).catch(refused);
  }

  private alone(): boolean {
    if (!this.solo.on.peek() && !this.control.mayRun.peek()) this.leave();
    return this.solo.on.peek();
  }

  /** A command whose answer is lost is not sent again. The state that comes with the next connection tells. */
  private async send(...commands: Command[]): Promise<void> {
    const playback = this.follower.state.peek()?.name;
    if (playback === undefined) return;
    try {
      await this.connection.request("command", { playback, commands });
    } catch (error) {
      if (!isRefusal(error, "UNANSWERED")) throw error;
      await this.connection.reconnected();
    }
  }
}
