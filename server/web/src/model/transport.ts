import type { Connection } from "../api/connection";
import { newestOnly } from "../api/pacing";
import type { PlaybackSettings } from "../api/types";
import type { Follower } from "../sync/follower";
import { FRAMES_A_SECOND } from "../sync/look_ahead";
import { report } from "./notices";
import type { Source } from "./source";

const FASTEST_SHUTTLE = 8;

const refused = (error: unknown) => report("The playback did not change", error);

/** Commands to the playback that the page follows. A refusal becomes a notice. */
export class Transport {
  private readonly scrub = newestOnly(refused);
  /** The rate that this page's shuttle set, and the playback's own to go back to. */
  private shuttled?: { playback: string; rate: number; before: number };

  constructor(
    private readonly connection: Connection,
    private readonly follower: Follower,
    private readonly source: Source,
  ) {}

  get framesASecond(): number {
    const rate = this.follower.state.value?.settings.frame_rate;
    return rate ? rate.numerator / (rate.denominator || 1) : FRAMES_A_SECOND;
  }

  /** The source's own unless pinned, as a state's may be from before an edit that waited for the lead. */
  get durationS(): number {
    const state = this.follower.state.value;
    return (state?.settings.pinned_revision ? state : this.source.entry.value)?.duration_s ?? 0;
  }

  get rolling(): boolean {
    const mode = this.follower.state.value?.mode;
    return mode === "playing" || mode === "pre_roll";
  }

  toggle(): void {
    if (this.rolling) this.pause();
    else this.send([...this.leaveShuttle(), { play: {} }]).catch(refused);
  }

  pause(): void {
    this.send([{ pause: {} }, ...this.leaveShuttle()]).catch(refused);
  }

  /** Plays one way, and twice as fast each time after that. */
  shuttle(direction: 1 | -1): void {
    const state = this.follower.state.peek();
    if (!state) return;
    const now = state.settings.rate ?? 1;
    const speed = this.rolling && now * direction > 0 ? Math.min(2 * Math.abs(now), FASTEST_SHUTTLE) : 1;
    const rate = direction * speed;
    this.shuttled = { playback: state.name, rate, before: this.ownShuttle()?.before ?? now };
    this.send([{ configure: { set: { rate } } }, { play: {} }]).catch(refused);
  }

  step(frames: number): void {
    const frame_rate = this.follower.state.peek()?.settings.frame_rate ?? FRAMES_A_SECOND;
    this.send([{ step: { frames, frame_rate } }]).catch(refused);
  }

  /** Pauses there. Any number of calls may come while one is under way; the last is the one that counts. */
  seek(time_s: number): void {
    this.scrub(() => this.send([{ pause: {} }, { seek: { time_s } }]));
  }

  /** Goes to the next marker or shot that way, or else to the end. */
  skip(direction: 1 | -1): void {
    const nowS = this.follower.frame.peek()?.time_s ?? 0;
    const stops = [
      ...(this.source.track.peek()?.info.markers.map((marker) => marker.time_s) ?? []),
      ...(this.source.sequence.peek()?.info.shot_starts_s ?? []),
    ].filter((timeS) => (timeS - nowS) * direction > 0.51 / this.framesASecond);
    this.seek(direction > 0 ? Math.min(this.durationS, ...stops) : Math.max(0, ...stops));
  }

  seekEnd(): void {
    this.seek(this.durationS);
  }

  mark(point: "in_s" | "out_s"): void {
    this.configure({ [point]: this.follower.frame.peek()?.time_s });
  }

  configure(set: Partial<Record<keyof PlaybackSettings, unknown>>, reset: string[] = []): void {
    this.send([{ configure: { set, reset } }]).catch(refused);
  }

  /** Takes control, from whoever has it, or releases it. */
  control(take: boolean): void {
    const state = this.follower.state.peek();
    if (!state) return;
    const playback = state.name;
    const answer = take
      ? this.connection.request("take_control", { playback, takeover: state.controller !== undefined })
      : this.connection.request("release_control", { playback });
    answer.catch(refused);
  }

  private ownShuttle(): { before: number } | undefined {
    const state = this.follower.state.peek();
    const own = this.shuttled?.playback === state?.name && this.shuttled?.rate === state?.settings.rate;
    return own ? this.shuttled : undefined;
  }

  private leaveShuttle(): object[] {
    const rate = this.ownShuttle()?.before;
    return rate === undefined ? [] : [{ configure: { set: { rate } } }];
  }

  private async send(commands: object[]): Promise<void> {
    const playback = this.follower.state.peek()?.name;
    if (playback !== undefined) await this.connection.request("command", { playback, commands });
  }
}
