import { computed, signal } from "@preact/signals";
import type { Connection } from "../api/connection";
import type { ClientId } from "../api/types";
import type { Follower } from "../sync/follower";
import { reportAs, tell } from "./notices";
import { stored } from "./token";

const NAME_KEY = "camrail.name";

export const savedName = () => stored(() => localStorage.getItem(NAME_KEY)) ?? "";
export const nameOf = (client: ClientId | undefined) => client?.name || `Viewer ${client?.number ?? ""}`;

/** Who has control of the playback, and what this page is called. */
export class Control {
  readonly name = signal(savedName());
  readonly holder = computed(() =>
    this.follower.fresh.value ? this.follower.state.value?.controller : undefined,
  );
  readonly mine = computed(
    () =>
      this.holder.value !== undefined && this.holder.value.number === this.connection.session.value?.number,
  );
  readonly mayRun = computed(
    () => !this.connection.viewOnly.value && (this.mine.value || !this.holder.value),
  );

  /** The playback that it has not given up by itself. */
  private held?: string;

  constructor(
    private readonly connection: Connection,
    private readonly follower: Follower,
  ) {
    this.mine.subscribe((mine) => {
      const playback = follower.state.peek()?.name;
      if (!mine && this.held !== undefined && this.held === playback) {
        const holder = this.holder.peek();
        tell({
          title: "You no longer have control",
          reason: holder ? `${nameOf(holder)} took it over.` : "It ended with the connection.",
        });
      }
      this.held = mine ? playback : undefined;
    });
    let known: string | undefined;
    connection.clockId.subscribe((id) => {
      if (known !== undefined)
        tell({ title: "The daemon has restarted", reason: "This page shows what it holds now.", calm: true });
      known = id;
    });
  }

  /** Takes it from whoever has it, or releases it. */
  toggle(): void {
    const playback = this.follower.state.peek()?.name;
    this.held = undefined;
    const answer = this.mine.peek()
      ? this.connection.request("release_control", { playback })
      : this.connection.request("take_control", { playback, takeover: this.holder.peek() !== undefined });
    answer.catch(reportAs("Control"));
  }

  async rename(name: string): Promise<void> {
    this.name.value = name;
    stored(() => localStorage.setItem(NAME_KEY, name));
    await this.connection.rename(name);
    if (this.mine.peek()) await this.connection.request("take_control", { playback: this.held });
  }
}
