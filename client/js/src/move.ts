// Rails and cutscenes, with no daemon.

import { type Frame, FRAME_BYTES, readFrame, type Space, spaceNumber, writeCamera } from "./frame.js";
import type { Bundle, Rail, Vec3 } from "./messages.gen.js";
import type { Input } from "./client.js";
import { CamrailError, type Native, running, start, toBytes, toJson } from "./native.js";

export type Playhead = (
  | { time_s: number }
  | { distance_m: number }
  | { fraction: number }
  | { parameter: number }
) & { space?: Space };

export interface Marker {
  name: string;
  time_s: number;
  distance_m: number;
}

const KINDS = ["distance_m", "fraction", "time_s", "parameter"] as const;
const MARKER_BYTES = 24;
const unreachable = new FinalizationRegistry<number>((handle) => running().c.camrail_move_free(handle));

/** A baked rail or cutscene. */
export class Move {
  readonly name: string;
  readonly duration_s: number;
  /** 0 for a sequence. */
  readonly length_m: number;
  readonly #native: Native;
  #handle: number;

  /** Use `load`. */
  constructor(native: Native, handle: number) {
    this.#native = native;
    this.#handle = handle;
    this.name = native.text(native.c.camrail_move_name(handle));
    this.duration_s = native.c.camrail_move_duration_s(handle);
    this.length_m = native.c.camrail_move_length_m(handle);
    unreachable.register(this, handle, this);
  }

  /** Give it a frame from before as `target`, and it makes no new one. */
  sample(playhead: Playhead, target?: Frame): Frame {
    const native = this.#native;
    const values = playhead as Partial<Record<(typeof KINDS)[number], number>>;
    const [kind, other] = KINDS.filter((key) => values[key] !== undefined);
    if (!kind || other) throw new CamrailError("give one of time_s, distance_m, fraction and parameter");
    native.check(
      native.c.camrail_move_sample(
        this.#handle,
        KINDS.indexOf(kind) + 1,
        values[kind] ?? NaN,
        spaceNumber(playhead.space),
        native.scratch,
      ),
    );
    return readFrame(native, native.scratch, target);
  }

  /** The position alone, which is many times faster. */
  positionAt(distance_m: number, space?: Space, target: Vec3 = [0, 0, 0]): Vec3 {
    const native = this.#native;
    native.check(
      native.c.camrail_move_position(this.#handle, distance_m, spaceNumber(space), native.scratch),
    );
    const { doubles } = native;
    const at = native.scratch >>> 3;
    for (let i = 0; i < 3; i++) target[i] = doubles[at + i] ?? NaN;
    return target;
  }

  /** The distance of the nearest point. With the answer before as a hint, it follows the rail. */
  nearest([x, y, z]: Readonly<Vec3>, { space, hint_m }: { space?: Space; hint_m?: number } = {}): number {
    const native = this.#native;
    const at = native.scratch;
    native.doubles.set([x, y, z, hint_m ?? 0], at / 8);
    native.check(
      native.c.camrail_move_nearest(
        this.#handle,
        at,
        spaceNumber(space),
        hint_m === undefined ? 0 : at + 24,
        at + 32,
      ),
    );
    return native.view.getFloat64(at + 32, true);
  }

  /** In order of time. */
  get markers(): Marker[] {
    return this.#markers((room, capacity) =>
      this.#native.c.camrail_move_markers(this.#handle, room, capacity),
    );
  }

  /** Those met after `from_s` and up to `to_s`, either way and round any laps; at most 65,536. */
  markersCrossed(from_s: number, to_s: number): Marker[] {
    return this.#markers((room, capacity) =>
      this.#native.c.camrail_move_markers_crossed(this.#handle, from_s, to_s, room, capacity),
    );
  }

  /** Frees its memory now, and not when it is collected. */
  free(): void {
    unreachable.unregister(this);
    this.#native.c.camrail_move_free(this.#handle);
    this.#handle = 0;
  }

  #markers(write: (room: number, capacity: number) => number): Marker[] {
    const native = this.#native;
    const read = (room: number, count: number) =>
      Array.from({ length: count }, (_, i) => ({
        name: native.text(native.view.getUint32(room + i * MARKER_BYTES + 16, true)),
        time_s: native.view.getFloat64(room + i * MARKER_BYTES, true),
        distance_m: native.view.getFloat64(room + i * MARKER_BYTES + 8, true),
      }));
    const [few, most] = [64, 65536];
    const count = write(native.scratch, few);
    if (count < few) return read(native.scratch, count);
    return native.lending((lend) => {
      const room = lend(new Uint8Array(most * MARKER_BYTES));
      return read(room, write(room, most));
    });
  }
}

export type FileSource = string | Uint8Array | ArrayBuffer | Input<Rail> | Input<Bundle>;

export function fileBytes(source: FileSource): Uint8Array {
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  return toBytes(typeof source === "string" || source instanceof Uint8Array ? source : toJson(source));
}

/** Bakes a rail or a bundle, from its file's text or bytes, or from an object. */
export async function load(source: FileSource, { limitBytes = 2 ** 30 } = {}): Promise<Move> {
  const native = await start();
  const bytes = fileBytes(source);
  const limit = Math.min(limitBytes, 2 ** 31 - 1);
  return new Move(
    native,
    native.lending((lend) =>
      native.attempt(native.c.camrail_move_load_within, lend(bytes), bytes.length, limit),
    ),
  );
}

/**
 * The camera `weight` (0 to 1) of the way from one to another in the same space. To ease in from a scene's own
 * camera, give its position, its orientation and any of its lens.
 */
export function blend(
  from: Pick<Frame, "position" | "orientation"> & Partial<Frame>,
  to: Frame,
  weight: number,
): Frame {
  const native = running();
  const [first, second] = [native.scratch, native.scratch + FRAME_BYTES];
  writeCamera(native, first, from);
  writeCamera(native, second, to);
  native.check(native.c.camrail_frame_blend(first, second, weight, first));
  const { frame_number, tick, server_time_ns, cut, revision, shot, origin, restarts, timecode } = to;
  return {
    ...readFrame(native, first),
    frame_number,
    tick,
    server_time_ns,
    cut,
    revision,
    shot,
    origin,
    restarts,
    timecode,
  };
}

/** `start` is the label of time 0, and is drop-frame with ";" before its frames. Await `load` first. */
export function timecodeAt(time_s: number, rate: number | string, start?: string): string {
  const native = running();
  native.lending((lend) =>
    native.attempt(native.c.camrail_timecode_label, lend(String(rate)), lend(start), time_s, native.scratch),
  );
  return native.text(native.scratch);
}

/** The reverse of `timecodeAt`. */
export function timeOf(timecode: string, rate: number | string, start?: string): number {
  const native = running();
  native.lending((lend) =>
    native.attempt(
      native.c.camrail_timecode_time,
      lend(String(rate)),
      lend(start),
      lend(timecode),
      native.scratch,
    ),
  );
  return native.view.getFloat64(native.scratch, true);
}
