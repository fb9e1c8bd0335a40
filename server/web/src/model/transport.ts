import { batch, computed, effect, signal, untracked, type ReadonlySignal } from "@preact/signals";
import { isRefusal, type Connection } from "../api/connection";
import { newestOnly } from "../api/pacing";
import type { Command, Int64 } from "../api/types";
import type { Follower } from "../sync/follower";
import type { Control } from "./control";
import { reportAs, tell } from "./notices";
import type { Route } from "./route";
import { perSecond, type Counting, type Solo } from "./solo";
import type { Source } from "./source";

const FASTEST_SHUTTLE = 8;

const refused = reportAs("The playback did not change");

/** Works the shared playhead or, while the page watches alone, its own. A page that may not do the first does the second. */
export class Transport {
  /** Within the source, though a run-up may start beyond its ends. */
  readonly timeS = computed(() => {
    if (this.solo.on.value) return this.solo.timeS.value;
    const timeS = this.follower.frame.value?.time_s ?? 0;
    return Math.max(Math.min(timeS, this.follower.state.value?.duration_s ?? Infinity), 0);
  });
  /** Whether house time alone moves the shared playhead. */
  readonly chasing = computed(() => Boolean(this.follower.state.value?.settings.chase_timecode));
  /** As it was last typed, for the next roll. */
  readonly runUp = signal("");
  readonly framesASecond = computed(() => perSecond(this.counting.value.frame_rate));
  /** Signed, and 0 at rest. */
  readonly rate = computed(() => {
    const state = this.follower.state.value;
    if (this.solo.on.value) return this.solo.rate.value;
    const rolling = this.follower.fresh.value && (state?.mode === "playing" || state?.mode === "pre_roll");
    if (!rolling) return 0;
    return this.chasing.value ? 1 : (state.shuttle_rate ?? state.settings.rate ?? 1);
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
    else this.send([{ play: {} }]).catch(refused);
  }

  pause(): void {
    if (this.alone()) this.solo.pause();
    else this.cut();
  }

  /** Plays the shared playback from its start, at once or on a house frame. Rejects with a `Refusal`. */
  roll(run_up_s?: number, at_timecode?: string): Promise<void> {
    return this.send([{ play: { from_start: true, run_up_s } }], at_timecode);
  }

  /** Pauses the shared playback. */
  cut(): void {
    this.send([{ pause: {} }]).catch(refused);
  }

  /** Calls off a command that waits. */
  cancel(id: Int64): void {
    this.connection.request("cancel", { playback: this.follower.state.peek()?.name, id }).catch(refused);
  }

  /** Plays one way, and twice as fast each time after that. */
  shuttle(direction: 1 | -1): void {
    const now = this.rate.peek();
    const rate = direction * (now * direction > 0 ? Math.min(2 * Math.abs(now), FASTEST_SHUTTLE) : 1);
    if (this.alone()) this.solo.play(rate);
    else this.send([{ play: { rate } }]).catch(refused);
  }

  step(frames: number): void {
    const fps = this.framesASecond.peek();
    const from =
      frames < 0 ? Math.ceil(this.timeS.peek() * fps - 1e-6) : Math.floor(this.timeS.peek() * fps + 1e-6);
    if (this.alone()) this.solo.seek((from + frames) / fps);
    else this.send([{ step: { frames, frame_rate: this.counting.peek().frame_rate } }]).catch(refused);
  }

  /** Pauses there. Any number of calls may come while one is under way; the last is the one that counts. */
  seek(time_s: number): void {
    if (this.alone()) this.solo.seek(time_s);
    else this.scrub(() => this.send([{ pause: {} }, { seek: { time_s } }]));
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
    return this.send([{ configure: { set: values, reset } }]);
  }

  /** The in and the out point. */
  mark(values: { in_s?: number; out_s?: number }): void {
    if (this.control.mayRun.peek()) this.configure(values).catch(refused);
  }

  private alone(): boolean {
    if (this.solo.on.peek()) return true;
    const mayRun = this.control.mayRun.peek();
    if (mayRun && !this.chasing.peek()) return false;
    this.leave();
    if (mayRun) {
      tell({
        title: "You are now watching alone",
        reason: "The playback goes on chasing house time. To move it, turn the chase off under Stage.",
        calm: true,
      });
    }
    return true;
  }

  /** A command whose answer is lost is not sent again. The state that comes with the next connection tells. */
  private async send(commands: Command[], at_timecode?: string): Promise<void> {
    const playback = this.follower.state.peek()?.name;
    if (playback === undefined) return;
    try {
      await this.connection.request("command", { playback, commands, at_timecode });
    } catch (error) {
      if (!isRefusal(error, "UNANSWERED")) throw error;
      await this.connection.reconnected();
    }
  }
}
