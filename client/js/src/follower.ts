// A playback's camera at any instant, in step with every other follower.

import { type Door, doors } from "./door.js";
import { type Frame, readFrame, type Space, spaceNumber } from "./frame.js";
import type { PlaybackState, ServerMessage } from "./messages.gen.js";
import { type CamrailError, type Native, start } from "./native.js";
import type { Channel, Trust } from "./platform.js";

/** camrail.h describes each. */
export interface FollowerOptions extends Trust {
  space?: Space;
  rate?: number | string;
  offset_s?: number;
  offset_m?: number;
  name?: string;
  token?: string;
  silence_timeout_s?: number;
}

const LINKS = ["connecting", "connected", "reconnecting", "no_playback"] as const;

export interface FollowerStatus {
  link: (typeof LINKS)[number];
  /** Why it is not connected. */
  error: CamrailError | undefined;
  loading: boolean;
  /** Why it needs the daemon's frames; empty if it does not. */
  fallback_cause: string;
  restarts: number;
  /** Both are undefined until the clock is known. */
  round_trip_ns: number | undefined;
  clock_uncertainty_ns: number | undefined;
}

const inNs = (ms = performance.now()) => BigInt(Math.round(ms * 1e6));

/** Follows a playback in the background, through any outage, until it is closed. A frame is null until there is one. */
export class Follower {
  readonly #native: Native;
  readonly #doors: Door[];
  readonly #patienceMs: number;
  /** One for each door that has been lost in this round of them. */
  #pausesMs: number[] = [];
  #handle: number;
  #channel: Channel | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** Use `follow`. */
  constructor(native: Native, address: string, playback: string, options: FollowerOptions) {
    const { offset_s = 0, offset_m = 0, silence_timeout_s = 2, name = "javascript follower" } = options;
    this.#native = native;
    this.#doors = doors(address, options);
    this.#patienceMs = silence_timeout_s * 1000;
    this.#handle = native.lending((lend) => {
      const words = [
        spaceNumber(options.space),
        0,
        lend(name),
        lend(options.token),
        lend(options.rate?.toString()),
      ];
      const raw = new Uint8Array(128);
      new Float64Array(raw.buffer).set([offset_s, offset_m, silence_timeout_s]);
      new Uint32Array(raw.buffer, 40).set(words);
      return native.attempt(native.c.camrail_follower_new, lend(playback), lend(raw));
    });
    this.#connect();
  }

  /** The camera at a time of `performance.now()`, such as an animation frame's; by default, now. */
  frameAt(ms?: number, target?: Frame): Frame | null {
    return this.#frame(
      this.#native.c.camrail_follower_frame_at(this.#handle, inNs(ms), this.#native.scratch),
      target,
    );
  }

  frameAtServerTime(server_ns: bigint, target?: Frame): Frame | null {
    return this.#frame(
      this.#native.c.camrail_follower_frame_at_server_time(this.#handle, server_ns, this.#native.scratch),
      target,
    );
  }

  /** Every follower with the same options gets the same bits for a tick. */
  frameAtTick(tick: number, target?: Frame): Frame | null {
    return this.#frame(
      this.#native.c.camrail_follower_frame_at_tick(this.#handle, BigInt(tick), this.#native.scratch),
      target,
    );
  }

  get status(): FollowerStatus {
    const native = this.#native;
    const at = native.scratch;
    if (native.c.camrail_follower_get_status(this.#handle, inNs(), at) !== 0)
      throw new Error("the follower is closed");
    const { view } = native;
    const ns = (offset: number) =>
      view.getBigInt64(at, true) < 0 ? undefined : Number(view.getBigInt64(at + offset, true));
    return {
      link: LINKS[view.getInt32(at + 16, true)] ?? "reconnecting",
      error: view.getUint8(at + 40) === 0 ? undefined : native.errorAt(at + 40),
      loading: view.getInt32(at + 20, true) !== 0,
      fallback_cause: native.text(at + 1064),
      restarts: view.getUint32(at + 24, true),
      round_trip_ns: ns(0),
      clock_uncertainty_ns: ns(8),
    };
  }

  /** The playback as the daemon last described it. */
  get state(): PlaybackState | undefined {
    const native = this.#native;
    const address = native.c.camrail_follower_state(this.#handle, native.scratch);
    return address === 0
      ? undefined
      : (native.parse("answer_to_json", native.take(address)) as ServerMessage).state;
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#channel?.close();
    this.#native.c.camrail_follower_free(this.#handle);
    this.#handle = 0;
  }

  #frame(result: number, target: Frame | undefined): Frame | null {
    return result === 0 ? readFrame(this.#native, this.#native.scratch, target) : null;
  }

  #after(ms: number, action: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, Math.ceil(ms));
  }

  #connect(): void {
    const native = this.#native;
    const channel = (this.#channel = this.#doors[this.#pausesMs.length]?.open({
      opened: () => {
        native.c.camrail_follower_opened(this.#handle, channel?.stream ? 0 : 1, inNs());
        this.#poll();
      },
      received: (bytes) => {
        const now = inNs();
        native.lending((lend) =>
          native.c.camrail_follower_receive(this.#handle, lend(bytes), bytes.length, now),
        );
        native.c.camrail_follower_work(this.#handle);
        this.#poll();
      },
      closed: (cause) => this.#lost(cause),
    }));
    this.#after(this.#patienceMs, () => this.#lost("timed out connecting"));
  }

  #poll(): void {
    const native = this.#native;
    const at = native.scratch;
    for (;;) {
      const waitNs = native.c.camrail_follower_poll(this.#handle, inNs(), at, at + 4);
      if (waitNs < 0) {
        this.#lost();
        return;
      }
      const size = native.view.getUint32(at + 4, true);
      if (size === 0) {
        this.#after(Number(waitNs) / 1e6, () => this.#poll());
        return;
      }
      this.#channel?.send(native.bytes(native.view.getUint32(at, true), size).slice());
    }
  }

  #lost(cause?: string): void {
    this.#channel?.close();
    const roundIsOver = this.#pausesMs.length + 1 === this.#doors.length;
    // Callers may give up at an error before the first frame, so the first round counts as one attempt.
    const untold = cause !== undefined && !roundIsOver && this.status.link === "connecting";
    const waitNs = untold
      ? Infinity
      : this.#native.lending((lend) => this.#native.c.camrail_follower_closed(this.#handle, lend(cause)));
    this.#pausesMs.push(Number(waitNs) / 1e6);
    // The least of a round's pauses is long only if no address served.
    this.#after(roundIsOver ? Math.min(...this.#pausesMs.splice(0)) : 0, () => this.#connect());
  }
}

/**
 * `address` is ws://HOST:PORT or wss:// in a browser, and tcp://HOST:PORT or tls:// in Node. It does not wait
 * for the daemon. Of several, with commas between, it moves to the next whenever it loses one.
 */
export async function follow(
  address: string,
  playback: string,
  options: FollowerOptions = {},
): Promise<Follower> {
  return new Follower(await start(), address, playback, options);
}
