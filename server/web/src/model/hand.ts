import { computed, signal, type ReadonlySignal } from "@preact/signals";
import type { Connection } from "../api/connection";
import { newestOnly } from "../api/pacing";
import type { Nudge, PlaybackState, Vec3 } from "../api/types";
import { reportAs } from "./notices";

/** The state that tells of a nudge may come a little after its answer. Until then a slider must not spring back. */
const ECHO_MS = 500;

interface Change {
  playback: string;
  nudge: Nudge;
  clear: boolean;
}

function merged(earlier: Change | undefined, later: Change): Change {
  if (later.clear || earlier?.playback !== later.playback) return later;
  return { ...earlier, nudge: { ...earlier.nudge, ...later.nudge } };
}

/**
 * The operator's hand on the playback that is followed. One request is in flight, and all that is set meanwhile goes
 * in the next. Like a command, none waits for a lost link: it would move a live camera long after it was meant to.
 */
export class Hand {
  /** Everyone's nudges, with this page's newest over them. */
  readonly nudge = computed((): Nudge => {
    const state = this.state.value;
    const own = this.own.value?.playback === state?.name ? this.own.value : undefined;
    return { ...(own?.clear ? undefined : state?.nudge), ...own?.nudge };
  });
  /** The point that is looked at, or else the one that this page last chose. */
  readonly point = computed(() => this.nudge.value.look_at ?? this.chosen.value);
  /** Undefined for the daemon's default. */
  readonly glideS = signal<number | undefined>(undefined);

  private readonly chosen = signal<Vec3>([0, 0, 0]);
  private readonly own = signal<Change | undefined>(undefined);
  private readonly run = newestOnly(reportAs("The camera was not nudged"));
  private unsent?: Change;
  private echoTimer?: number;

  constructor(
    private readonly connection: Pick<Connection, "request">,
    private readonly state: ReadonlySignal<PlaybackState | undefined>,
  ) {}

  set(nudge: Nudge): void {
    this.change(nudge, false);
  }

  /** With no share the point is only noted, so that the camera does not swing to one that is half typed. */
  look(share: number, point = this.point.peek()): void {
    this.chosen.value = point;
    if (share > 0 || this.nudge.peek().look_at) this.set({ look_at: point, look_at_share: share });
  }

  clear(): void {
    this.change({}, true);
  }

  private change(nudge: Nudge, clear: boolean): void {
    const playback = this.state.peek()?.name;
    if (playback === undefined) return;
    clearTimeout(this.echoTimer);
    this.own.value = merged(this.own.peek(), { playback, nudge, clear });
    this.unsent = merged(this.unsent, { playback, nudge, clear });
    this.run(() => this.send());
  }

  private async send(): Promise<void> {
    const answer = this.connection.request("nudge", { ...this.unsent, glide_s: this.glideS.peek() });
    this.unsent = undefined;
    await answer.finally(() => {
      if (!this.unsent) this.echoTimer = setTimeout(() => (this.own.value = undefined), ECHO_MS);
    });
  }
}
