import { effect, signal, untracked, type ReadonlySignal } from "@preact/signals";
import type { Connection } from "../api/connection";
import { newestOnly } from "../api/pacing";
import type { OutputStatus, Request } from "../api/types";
import { reportAs, reportRead } from "./notices";

const POLL_MS = 1000;

/** The daemon's FreeD and OpenTrackIO senders. No subscription tells of them, so they are polled. */
export class Outputs {
  /** Undefined until first listed. */
  readonly list = signal<OutputStatus[] | undefined>(undefined);

  private readonly run = newestOnly(reportRead("The outputs could not be listed"));

  /** The list is polled only while it is `shown`, and the tab is visible. */
  constructor(
    private readonly connection: Connection,
    shown: ReadonlySignal<boolean>,
  ) {
    const hidden = signal(document.hidden);
    document.addEventListener("visibilitychange", () => (hidden.value = document.hidden));
    effect(() => {
      if (!shown.value || hidden.value || !connection.session.value) return undefined;
      untracked(() => this.refresh());
      const timer = setInterval(() => this.refresh(), POLL_MS);
      return () => clearInterval(timer);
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

  /** A refusal becomes a notice. */
  remove(name: string): void {
    const gone = async () => (await this.listed()).every(({ output }) => output.name !== name);
    this.connection
      .settle("remove_output", { name }, gone)
      .then(() => this.refresh(), reportAs("The output was not removed"));
  }

  private async listed(): Promise<OutputStatus[]> {
    return (this.list.value = (await this.connection.insist("list_outputs", {})).outputs);
  }

  private refresh(): void {
    this.run(async () => {
      this.list.value = (await this.connection.request("list_outputs", {})).outputs;
    });
  }
}
