import { computed, signal, type ReadonlySignal } from "@preact/signals";
import { isRefusal, type Connection } from "../api/connection";
import { allPages, newestOnly } from "../api/pacing";
import type { Take } from "../api/types";
import type { Follower } from "../sync/follower";
import { reportAs, reportRead } from "./notices";
import { poll } from "./polling";

/** For others' circles and removals. The playback's state tells when a take starts or ends. */
const POLL_MS = 2000;

/** The takes of the playback that is followed. A refusal becomes a notice. */
export class Takes {
  /** The newest first; undefined until listed. */
  readonly list = signal<Take[] | undefined>(undefined);

  private readonly run = newestOnly(reportRead("The takes could not be listed"));

  constructor(
    private readonly connection: Connection,
    follower: Follower,
    private readonly playback: ReadonlySignal<string | undefined>,
    private readonly shown: ReadonlySignal<boolean>,
  ) {
    playback.subscribe(() => (this.list.value = undefined));
    computed(() => {
      const state = follower.state.value;
      return JSON.stringify([playback.value, state?.take, state?.recording]);
    }).subscribe(() => this.refresh());
    poll(connection, shown, POLL_MS, () => this.refresh());
  }

  toggleCircle({ number, circled }: Take): void {
    this.connection
      .insist("circle_take", { playback: this.playback.peek(), number, uncircle: circled })
      .then(() => this.refresh(), reportAs(`Take ${number} did not change`));
  }

  remove({ number }: Take): void {
    const playback = this.playback.peek() ?? "";
    const gone = async () => (await this.listed(playback)).every((take) => take.number !== number);
    this.connection
      .settle("remove_take", { playback, number }, gone)
      .then(() => this.refresh(), reportAs(`Take ${number} was not removed`));
  }

  private async listed(playback: string): Promise<Take[]> {
    try {
      return await allPages(
        (page) => this.connection.request("list_takes", { playback, ...page }),
        (page) => page.takes,
      );
    } catch (error) {
      if (isRefusal(error, "PLAYBACK_NOT_FOUND")) return [];
      throw error;
    }
  }

  private refresh(): void {
    const playback = this.playback.peek();
    if (playback === undefined || !this.shown.peek()) return;
    this.run(async () => {
      const takes = await this.listed(playback);
      if (playback === this.playback.peek()) this.list.value = takes.reverse();
    });
  }
}
