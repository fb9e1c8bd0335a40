// The daemon's calls.

import { type Door, doors } from "./door.js";
import type * as api from "./messages.gen.js";
import { fileBytes, type FileSource } from "./move.js";
import { CamrailError, type Native, start, toJson } from "./native.js";
import type { Channel, Trust } from "./platform.js";

/** A message as it may be given: any field may be left out, and an integer or a rate may be a plain number. */
export type Input<T> = T extends api.Int64
  ? api.Int64 | number | bigint
  : T extends api.Vec3
    ? readonly number[]
    : T extends api.FrameRate
      ? Partial<api.FrameRate> | number | string
      : T extends object
        ? { [Key in keyof T]?: Input<T[Key]> }
        : T;

export interface ClientOptions extends Trust {
  token?: string;
  /** What states and the status call this connection. */
  name?: string;
  /** For each call. Default 60. */
  timeout_s?: number;
}

type Answered = Promise<api.CommandResponse>;

const LONGEST_ANSWER_BYTES = 2 ** 28;
const USUAL_TIMEOUT_S = 60;
/** For all of several addresses together. */
const LONGEST_CONNECT_S = 10;
/** With these, another address would fare no better. */
const CALLERS_FAULTS = ["INVALID_FIELD", "TOKEN_REQUIRED", "BAD_TOKEN"];

/** One connection. A refusal rejects with a `CamrailError`, and leaves it open. */
export class Client {
  /** Gets what subscriptions send. */
  onmessage: ((message: api.ServerMessage) => void) | undefined;
  /** Once, unless `close` ended it. */
  onclose: ((cause: CamrailError) => void) | undefined;

  readonly #native: Native;
  readonly #channel: Channel;
  readonly #timeout_s: number;
  readonly #opened: Promise<unknown>;
  readonly #waiting = new Map<string, (answer: api.ServerMessage | CamrailError) => void>();
  #lastId = 0;
  #ended: CamrailError | undefined;
  /** Of a stream: room for the next length or message, and how much of it has come. */
  #part = { bytes: new Uint8Array(4), filled: 0, isLength: true };

  /** Use `connect`. */
  constructor(native: Native, door: Door, options: ClientOptions) {
    this.#native = native;
    this.#timeout_s = options.timeout_s ?? USUAL_TIMEOUT_S;
    this.#channel = door.open({
      opened: () => this.#waiting.get("open")?.({} as api.ServerMessage),
      received: (bytes) => (this.#channel.stream ? this.#takePiece(bytes) : this.#take(bytes)),
      closed: (cause) => this.#end(new CamrailError(cause, "CONNECTION_FAILED")),
    });
    this.#opened = this.#await("open");
  }

  /** Makes any call of the schema, such as "list_rails". One that subscribes gives its subscription's number. */
  async call<Name extends keyof api.Calls>(
    name: Name,
    request?: Input<api.Calls[Name]["request"]>,
  ): Promise<api.Calls[Name]["answer"]> {
    await this.#opened;
    if (this.#ended) throw this.#ended;
    const id = String(++this.#lastId);
    const bytes = this.#native.convert("request_from_json", toJson({ id, [name]: request ?? {} }));
    const framed = new Uint8Array(4 + bytes.length);
    new DataView(framed.buffer).setUint32(0, bytes.length);
    framed.set(bytes, 4);
    this.#channel.send(this.#channel.stream ? framed : bytes);
    if (name === "acknowledge") return undefined;
    const answer = await this.#await(id);
    return answer.subscribed
      ? answer.subscription
      : (answer as Partial<Record<Name, api.Calls[Name]["answer"]>>)[name];
  }

  /** Stores rails, sequences and bundles, in any order, all or none. Each is as for `load`, and has a name. */
  async put(...files: (FileSource | Input<api.Sequence>)[]): Promise<api.PutAllResponse> {
    const bundles = files.map(
      (file) => this.#native.parse("file_to_plain_json", fileBytes(file)) as api.Bundle,
    );
    const rails = new Map(
      bundles.flatMap((bundle) => bundle.rails.map(({ rail = {} }) => [toJson(rail), rail])),
    );
    return this.call("put_all", {
      rails: [...rails.values()],
      sequences: bundles.flatMap((bundle) => bundle.sequence ?? []),
    });
  }

  play(playback: string, options: Input<api.CommandPlay> = {}): Answered {
    return this.call("command", { playback, commands: [{ play: options }] });
  }

  pause(playback: string): Answered {
    return this.call("command", { playback, commands: [{ pause: {} }] });
  }

  stop(playback: string): Answered {
    return this.call("command", { playback, commands: [{ stop: {} }] });
  }

  seek(playback: string, to: Input<api.Playhead>): Answered {
    return this.call("command", { playback, commands: [{ seek: to }] });
  }

  configure(playback: string, settings: Input<api.PlaybackSettings>): Answered {
    return this.call("command", { playback, commands: [{ configure: { set: settings } }] });
  }

  close(): void {
    this.onclose = undefined;
    this.#end(new CamrailError("the client is closed", "CONNECTION_FAILED"));
  }

  #await(id: string): Promise<api.ServerMessage> {
    return new Promise((resolve, reject) => {
      const settle = (answer: api.ServerMessage | CamrailError) => {
        clearTimeout(timer);
        this.#waiting.delete(id);
        if (answer instanceof CamrailError) reject(answer);
        else resolve(answer);
      };
      const timer = setTimeout(
        () => settle(new CamrailError(`no answer within ${this.#timeout_s} s`, "TIMED_OUT")),
        this.#timeout_s * 1000,
      );
      this.#waiting.set(id, settle);
    });
  }

  #takePiece(piece: Uint8Array): void {
    while (!this.#ended && (piece.length > 0 || this.#part.bytes.length === 0)) {
      const { bytes, filled, isLength } = this.#part;
      const taken = piece.subarray(0, bytes.length - filled);
      bytes.set(taken, filled);
      piece = piece.subarray(taken.length);
      if ((this.#part.filled += taken.length) < bytes.length) return;
      const size = isLength ? new DataView(bytes.buffer).getUint32(0) : 4;
      if (size > LONGEST_ANSWER_BYTES) {
        this.#end(new CamrailError("what answers there is not a camrail TCP door", "CONNECTION_FAILED"));
        return;
      }
      this.#part = { bytes: new Uint8Array(size), filled: 0, isLength: !isLength };
      if (!isLength) this.#take(bytes);
    }
  }

  #take(bytes: Uint8Array): void {
    let message;
    try {
      message = this.#native.parse("answer_to_json", bytes) as api.ServerMessage;
    } catch (error) {
      this.#end(error as CamrailError);
      return;
    }
    const refusal =
      message.error && new CamrailError(message.error.message, message.error.reason, message.error.field);
    if (message.id !== "0") this.#waiting.get(message.id)?.(refusal ?? message);
    else if (refusal) this.#end(refusal);
    // After whatever awaits an earlier answer, which may hold this subscription's number.
    else setTimeout(() => this.onmessage?.(message));
  }

  #end(cause: CamrailError): void {
    if (this.#ended) return;
    this.#ended = cause;
    this.#channel.close();
    for (const settle of this.#waiting.values()) settle(cause);
    this.onclose?.(cause);
  }
}

/** `within_s` is for the connection and the hello together, as the system takes connections for a daemon that hangs. */
async function greeted(client: Client, options: ClientOptions, within_s?: number): Promise<Client> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<never>((_, reject) => {
    if (within_s === undefined) return;
    const cause = new CamrailError(`no answer within ${within_s.toFixed(1)} s`, "TIMED_OUT");
    timer = setTimeout(() => reject(cause), within_s * 1000);
  });
  try {
    await Promise.race([
      client.call("hello", { client_name: options.name ?? "javascript", token: options.token }),
      late,
    ]);
    return client;
  } catch (error) {
    client.close();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

/** `address` is as for `follow`. Of several, it takes the first that answers. */
export async function connect(address: string, options: ClientOptions = {}): Promise<Client> {
  const native = await start();
  const all = doors(address, options);
  const end_s = performance.now() / 1000 + Math.min(options.timeout_s ?? USUAL_TIMEOUT_S, LONGEST_CONNECT_S);
  const causes = [];
  for (const [tried, door] of all.entries()) {
    const share_s = Math.max(end_s - performance.now() / 1000, 0) / (all.length - tried);
    try {
      return await greeted(new Client(native, door, options), options, all.length > 1 ? share_s : undefined);
    } catch (error) {
      if (all.length === 1 || !(error instanceof CamrailError) || CALLERS_FAULTS.includes(error.reason))
        throw error;
      causes.push(error.message.includes(door.address) ? error.message : `${door.address}: ${error.message}`);
    }
  }
  throw new CamrailError(`no address answered: ${causes.join("; ")}`, "CONNECTION_FAILED");
}
