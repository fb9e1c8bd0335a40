// libcamrail as WebAssembly. camrail.h says what each function does.

import { platform } from "./platform.js";

/** A refusal. `reason` is a stable word, such as "RAIL_NOT_FOUND", and `field` the path at fault. */
export class CamrailError extends Error {
  override name = "CamrailError";

  constructor(
    message: string,
    readonly reason = "INVALID_FIELD",
    readonly field = "",
  ) {
    super(message);
  }
}

type Narrow = (...values: (number | bigint)[]) => number;
type Wide = (...values: (number | bigint)[]) => bigint;
type Conversion = "request_from_json" | "answer_to_json" | "file_to_plain_json";
type MoveCall =
  | "load_within"
  | "free"
  | "name"
  | "duration_s"
  | "length_m"
  | "sample"
  | "position"
  | "nearest"
  | "markers"
  | "markers_crossed";
type FollowerCall =
  | "new"
  | "free"
  | "frame_at"
  | "frame_at_server_time"
  | "frame_at_tick"
  | "get_status"
  | "state"
  | "opened"
  | "receive"
  | "work";
type OtherCall = "free" | "result_text" | "frame_blend" | "timecode_label" | "timecode_time";
type Exports = Record<
  `camrail_${Conversion | OtherCall | `move_${MoveCall}` | `follower_${FollowerCall}`}`,
  Narrow
> &
  Record<"camrail_follower_poll" | "camrail_follower_closed", Wide> &
  Record<"malloc" | "_initialize", Narrow> & { memory: WebAssembly.Memory };

const ERROR_BYTES = 1024;
const encoder = new TextEncoder();
const decoder = new TextDecoder();

export class Native {
  /** Room for any one result, and for an error. */
  readonly scratch: number;
  readonly #error: number;
  #view = new DataView(new ArrayBuffer(0));
  #doubles = new Float64Array(0);

  constructor(readonly c: Exports) {
    c._initialize();
    this.scratch = c.malloc(2048);
    this.#error = c.malloc(ERROR_BYTES);
  }

  /** The memory as it is now. A view from before any call may be empty, as growing replaces it. */
  get doubles(): Float64Array {
    if (this.#doubles.length === 0) this.#doubles = new Float64Array(this.c.memory.buffer);
    return this.#doubles;
  }

  get view(): DataView {
    if (this.#view.buffer !== this.doubles.buffer) this.#view = new DataView(this.c.memory.buffer);
    return this.#view;
  }

  bytes(address: number, size?: number): Uint8Array {
    return new Uint8Array(this.c.memory.buffer, address, size);
  }

  text(address: number): string {
    const rest = this.bytes(address);
    return rest[0] === 0 ? "" : decoder.decode(rest.subarray(0, rest.indexOf(0)));
  }

  errorAt(address: number): CamrailError {
    return new CamrailError(this.text(address + 192), this.text(address), this.text(address + 32));
  }

  check(result: number): void {
    if (result !== 0) throw new CamrailError(this.text(this.c.camrail_result_text(result)));
  }

  /** Calls a function whose last argument is an error. */
  attempt(call: Narrow, ...values: number[]): number {
    const result = call(...values, this.#error);
    if (result === 0) throw this.errorAt(this.#error);
    return result;
  }

  /** `use` may copy values in, each with a zero byte after it, for as long as it runs. Undefined gives NULL. */
  lending<Result>(use: (lend: (value: string | Uint8Array | undefined) => number) => Result): Result {
    const lent: number[] = [];
    try {
      return use((value) => {
        if (value === undefined) return 0;
        const bytes = toBytes(value);
        const address = this.c.malloc(bytes.length + 1);
        if (address === 0) throw new CamrailError("there is no more memory", "LIMIT_EXCEEDED");
        lent.push(address);
        this.bytes(address).set(bytes);
        this.bytes(address)[bytes.length] = 0;
        return address;
      });
    } finally {
      for (const address of lent) this.c.camrail_free(address);
    }
  }

  /** Copies and frees what a function handed over, whose size it left in `scratch`. */
  take(address: number): Uint8Array {
    const bytes = this.bytes(address, this.view.getUint32(this.scratch, true)).slice();
    this.c.camrail_free(address);
    return bytes;
  }

  convert(conversion: Conversion, input: string | Uint8Array): Uint8Array {
    const bytes = toBytes(input);
    return this.lending((lend) =>
      this.take(this.attempt(this.c[`camrail_${conversion}`], lend(bytes), bytes.length, this.scratch)),
    );
  }

  parse(conversion: Conversion, input: string | Uint8Array): unknown {
    return JSON.parse(decoder.decode(this.convert(conversion, input)));
  }
}

export function toBytes(value: string | Uint8Array): Uint8Array {
  return typeof value === "string" ? encoder.encode(value) : value;
}

/** It takes a bigint too, and keeps a number that JSON would turn into null for the reader to refuse. */
export function toJson(message: unknown): string {
  return JSON.stringify(message, (_, value: unknown) =>
    typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value))
      ? String(value)
      : value,
  );
}

let started: Promise<Native> | undefined;
let ready: Native | undefined;

async function instantiate(): Promise<Native> {
  const module = await WebAssembly.compile(await platform.wasm());
  // The C++ library names a few system calls, which nothing here needs.
  const imports: Record<string, Record<string, () => number>> = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module))
    (imports[from] ??= {})[name] = () => 0;
  return (ready = new Native((await WebAssembly.instantiate(module, imports)).exports as Exports));
}

export function start(): Promise<Native> {
  return (started ??= instantiate().catch((error: unknown) => {
    started = undefined;
    throw error;
  }));
}

export function running(): Native {
  if (!ready) throw new Error("await load, follow or connect first");
  return ready;
}
