import { batch, computed, effect, signal, type ReadonlySignal } from "@preact/signals";
import type { Connection } from "../api/connection";
import { newestOnly } from "../api/pacing";
import type { Int64, OutputStatus, Request } from "../api/types";
import { reportAs, reportRead } from "./notices";
import { poll } from "./polling";

const POLL_MS = 1000;
/** The slowest output sends once a second. */
const SILENT_MS = 2500;

/** Since when an output's count of sent frames has stood, and whether it was sending as of the last list. */
interface Pulse {
  sent: Int64;
  sinceMs: number;
  sending?: boolean;
}

function nextPulse(last: Pulse | undefined, sent: Int64, nowMs: number): Pulse {
  if (sent !== last?.sent) return { sent, sinceMs: nowMs, sending: last && true };
  return nowMs - last.sinceMs > SILENT_MS ? { ...last, sending: false } : last;
}

/** The daemon's FreeD and OpenTrackIO senders. No subscription tells of them, so they are polled. */
export class Outputs {
  /** Undefined until first listed. */
  readonly list = signal<OutputStatus[] | undefined>(undefined);
  /** By name; undefined until its count has been watched for long enough. */
  readonly sending = computed(
    () => new Map([...this.pulses.value].map(([name, { sending }]) => [name, sending])),
  );

  private readonly pulses = signal(new Map<string, Pulse>());
  private readonly run = newestOnly(reportRead("The outputs could not be listed"));

  /** The list is polled only while it is `shown`, and the tab is visible. */
  constructor(
    private readonly connection: Connection,
    shown: ReadonlySignal<boolean>,
  ) {
    poll(connection, shown, POLL_MS, () => this.refresh());
    effect(() => {
      if (!shown.value || !connection.session.value) this.pulses.value = new Map();
    });
  }

  /** Gives the new one's name. Rejects with a `Refusal`. */
  async add(output: Request<"add_output">["output"]): Promise<string | undefined> {
    const before = new Set((this.list.peek() ?? (await this.listed())).map((each) => each.output.name));
    const added = async () =>
      (await this.listed()).find(
        (each) => !before.has(each.output.name) && each.output.playback === output?.playback,
      )?.output.name;
    await this.connection.settle("add_output", { output }, async () => (await added()) !== undefined);
    return added();
  }

  /** Rejects with a `Refusal`. */
  async change(request: Request<"set_output">): Promise<void> {
    await this.connection.settle("set_output", request, () => Promise.resolve(false));
    await this.listed();
  }

  /** A refusal becomes a notice. */
  remove(name: string): void {
    const gone = async () => (await this.listed()).every(({ output }) => output.name !== name);
    this.connection
      .settle("remove_output", { name }, gone)
      .then(() => this.refresh(), reportAs("The output was not removed"));
  }

  private async listed(): Promise<OutputStatus[]> {
    return this.keep((await this.connection.insist("list_outputs", {})).outputs);
  }

  private refresh(): void {
    this.run(async () => {
      this.keep((await this.connection.request("list_outputs", {})).outputs);
    });
  }

  private keep(list: OutputStatus[]): OutputStatus[] {
    const [last, nowMs] = [this.pulses.peek(), performance.now()];
    batch(() => {
      this.list.value = list;
      this.pulses.value = new Map(
        list.map(({ output: { name }, sent_frames }) => [
          name,
          nextPulse(last.get(name), sent_frames, nowMs),
        ]),
      );
    });
    return list;
  }
}
