import { effect, signal } from "@preact/signals-core";
import type { Connection } from "../api/connection";
import { newestOnly } from "../api/pacing";
import type { OutputStatus } from "../api/types";
import { report, reportRead } from "./notices";

const POLL_MS = 1000;

/** The daemon's FreeD and OpenTrackIO senders. No subscription tells of them, so they are polled. */
export class Outputs {
  /** Whether anything shows the list. It is polled only then, and only while the tab is visible. */
  readonly shown = signal(false);
  /** Undefined until first listed. */
  readonly list = signal<OutputStatus[] | undefined>(undefined);

  private readonly run = newestOnly(reportRead("The outputs could not be listed"));

  constructor(private readonly connection: Connection) {
    const hidden = signal(document.hidden);
    document.addEventListener("visibilitychange", () => (hidden.value = document.hidden));
    effect(() => {
      if (!this.shown.value || hidden.value || !connection.session.value) return undefined;
      this.refresh();
      const timer = setInterval(() => this.refresh(), POLL_MS);
      return () => clearInterval(timer);
    });
  }

  /** Rejects with a `Refusal`. */
  async add(output: object): Promise<void> {
    await this.connection.request("add_output", { output });
    this.refresh();
  }

  /** A refusal becomes a notice. */
  remove(name: string): void {
    this.connection.request("remove_output", { name }).then(
      () => this.refresh(),
      (error: unknown) => report("The output was not removed", error),
    );
  }

  private refresh(): void {
    this.run(async () => {
      this.list.value = (await this.connection.request("list_outputs")).outputs;
    });
  }
}
