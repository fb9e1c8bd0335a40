import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Connection } from "../api/connection";
import { allPages } from "../api/pacing";
import type { Change, PlaybackState, RailInfo, SequenceInfo } from "../api/types";
import { reportRead } from "./notices";

export type Entry = RailInfo | SequenceInfo;

export function isRail(entry: Entry): entry is RailInfo {
  return "length_m" in entry;
}

/** What the daemon holds, kept current. */
export class Library {
  /** Undefined until first listed. An entry is a new object after each change or reconnection. */
  readonly entries = signal<ReadonlyMap<string, Entry> | undefined>(undefined);
  /** As of the last `listPlaybacks`. */
  readonly playbacks = signal<PlaybackState[]>([]);
  /** Raised whenever the set may have changed. */
  readonly setChanges = signal(0);
  /** A new object whenever that name's notes change. */
  readonly noted = signal({ name: "" });

  constructor(private readonly connection: Connection) {
    effect(() => connection.session.value && untracked(() => this.watch()));
  }

  readonly durationOf = (name: string | undefined): number =>
    this.entries.value?.get(name ?? "")?.duration_s ?? 0;

  /** The names of the rails, in order. */
  readonly rails = computed(() =>
    [...(this.entries.value?.values() ?? [])]
      .filter(isRail)
      .map(({ name }) => name)
      .sort(),
  );

  async listPlaybacks(): Promise<void> {
    const request = (page: object) => this.connection.request("list_playbacks", page);
    this.playbacks.value = await allPages(request, (page) => page.playbacks);
  }

  private watch(): () => void {
    // Changes that come while the lists are being read are applied after them.
    let early: Change[] | undefined = [];
    const stop = this.connection.subscribe(
      "watch_rails",
      { notes: true },
      ({ change }) => {
        if (change && early) early.push(change);
        else if (change) this.apply(change);
      },
      () => undefined,
    );
    this.list().then((entries) => {
      batch(() => {
        this.entries.value = new Map(entries.map((entry) => [entry.name, entry]));
        this.setChanges.value++;
        early?.forEach((change) => this.apply(change));
        early = undefined;
      });
    }, reportRead("The rails could not be listed"));
    return stop;
  }

  private async list(): Promise<Entry[]> {
    const [rails, sequences] = await Promise.all([
      allPages(
        (page) => this.connection.request("list_rails", page),
        (page) => page.rails,
      ),
      allPages(
        (page) => this.connection.request("list_sequences", page),
        (page) => page.sequences,
      ),
      this.listPlaybacks(),
    ]);
    return [...rails, ...sequences];
  }

  private apply(change: Change): void {
    if (change.set_revision !== undefined) {
      this.setChanges.value++;
      return;
    }
    if (change.note_count !== undefined) {
      this.noted.value = { name: change.name };
      return;
    }
    const entries = new Map(this.entries.peek());
    const entry = change.rail ?? change.sequence;
    if (entry) entries.set(change.name, entry);
    else if (change.deleted) entries.delete(change.name);
    this.entries.value = entries;
  }
}
