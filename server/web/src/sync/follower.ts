import { batch, effect, signal, type ReadonlySignal } from "@preact/signals";
import type { Connection } from "../api/connection";
import type { Frame, PlaybackState } from "../api/types";
import { milliseconds, ServerClock } from "./clock";
import { FrameBuffer, sameShot } from "./frame_buffer";
import { FRAMES_A_SECOND, LookAhead } from "./look_ahead";

const PROBE_INTERVAL_MS = 250;
const RESUBSCRIBE_MS = 1000;

/** Follows one playback on the daemon's clock. */
export class Follower {
  readonly state = signal<PlaybackState | undefined>(undefined);
  /** The camera as of the last `advance`. It changes only when it looks different. */
  readonly frame = signal<Frame | undefined>(undefined);
  /** Whether `state` came on this connection. */
  readonly fresh = signal(false);
  /** Whether the daemon has said that there is no such playback. */
  readonly missing = signal(false);
  readonly link = signal<{ uncertaintyMs: number; offsetMs: number } | undefined>(undefined);

  private clock = new ServerClock();
  private buffer = new FrameBuffer();
  /** When a change that no frame has shown yet takes effect. */
  private changeMs = Infinity;
  private readonly lookAhead = new LookAhead();
  private readonly attempt = signal(0);

  constructor(
    private readonly connection: Connection,
    playback: ReadonlySignal<string | undefined>,
  ) {
    connection.session.subscribe((session) => {
      this.clock = new ServerClock();
      this.link.value = undefined;
      this.fresh.value = false;
      if (session) this.probe();
    });
    setInterval(() => this.probe(), PROBE_INTERVAL_MS);
    playback.subscribe(() => {
      this.state.value = this.frame.value = undefined;
      this.missing.value = false;
    });
    effect(() => {
      this.buffer = new FrameBuffer();
      if (!connection.session.value || playback.value === undefined) return undefined;
      return this.watch(playback.value, this.attempt.value);
    });
  }

  /** Call once for each frame of the display. */
  advance(localMs: number): void {
    if (!this.clock.ready) return;
    const frame = this.buffer.at(this.clock.serverMs(localMs), this.durationS);
    const shown = this.frame.peek();
    if (frame && !(shown && sameShot(frame, shown))) this.frame.value = frame;
  }

  /** Undefined until the clock has been probed. */
  serverMs(localMs: number): number | undefined {
    return this.clock.ready ? this.clock.serverMs(localMs) : undefined;
  }

  private get durationS(): number {
    return this.state.peek()?.duration_s ?? Infinity;
  }

  private probe(): void {
    const { clock } = this;
    const sentMs = performance.now();
    this.connection.request("sync_clock", {}).then(
      (answer) => {
        const nowMs = performance.now();
        clock.add(sentMs, answer, nowMs);
        this.link.value = { uncertaintyMs: clock.uncertaintyMs(nowMs), offsetMs: this.lookAhead.offsetMs };
      },
      () => undefined,
    );
  }

  private watch(playback: string, attempt: number): () => void {
    let timer: number | undefined;
    const ended = (reason: string) => {
      this.fresh.value = false;
      if (reason === "DELETED" || reason.endsWith("NOT_FOUND")) {
        this.buffer = new FrameBuffer();
        this.state.value = this.frame.value = undefined;
        this.missing.value = true;
      }
      timer ??= setTimeout(() => (this.attempt.value = attempt + 1), RESUBSCRIBE_MS);
    };
    const stopStates = this.connection.subscribe(
      "watch_playback",
      { playback },
      ({ state }) => {
        if (!state) return;
        this.changeMs = Math.min(this.changeMs, milliseconds(state.effective_ns));
        batch(() => {
          this.state.value = state;
          this.fresh.value = true;
          this.missing.value = false;
        });
      },
      ended,
    );
    const stopFrames = this.watchFrames(playback, ended);
    return () => {
      clearTimeout(timer);
      stopStates();
      stopFrames();
    };
  }

  /** Each change of the look-ahead takes a new subscription, and the old one runs until that delivers. */
  private watchFrames(playback: string, ended: (reason: string) => void): () => void {
    const stops: (() => void)[] = [];
    const subscribe = () => {
      const { offsetMs, window } = this.lookAhead;
      const request = { playback, rate: FRAMES_A_SECOND, space: "gltf", offset_s: offsetMs / 1000, window };
      const stop = this.connection.subscribe(
        "watch_frames",
        request,
        ({ frame, subscription }) => {
          if (!frame?.tick || !frame.server_time_ns) return;
          this.connection.acknowledge(subscription, frame.tick);
          for (const older of stops.splice(0, stops.indexOf(stop))) older();
          if (!this.clock.ready) return;
          const tickMs = milliseconds(frame.server_time_ns);
          const nowMs = this.clock.serverMs(performance.now());
          this.take(frame, tickMs + offsetMs, nowMs);
          if (this.lookAhead.note(nowMs - tickMs)) subscribe();
        },
        ended,
      );
      stops.push(stop);
    };
    subscribe();
    return () => stops.forEach((stop) => stop());
  }

  private take(frame: Frame, atMs: number, nowMs: number): void {
    if (atMs >= this.changeMs) {
      this.buffer.revise(Math.max(this.changeMs, nowMs), frame, this.durationS);
      this.changeMs = Infinity;
    }
    this.buffer.push(atMs, frame);
  }
}
