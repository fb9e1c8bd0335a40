import { batch, computed, signal, type ReadonlySignal } from "@preact/signals-core";
import type { Connection } from "../api/connection";
import { newestOnly } from "../api/pacing";
import type { Answers, Playhead } from "../api/types";
import { isRail, type Entry, type Library } from "./library";
import { reportRead } from "./notices";
import { sampleCount, shares, tickPlayheads, type Track } from "./track";

const LABELLED_MARKERS = 100;

export type StoredRail = Answers["get_rail"];

/** The rail or sequence that is open, at its latest revision. */
export class Source {
  readonly entry: ReadonlySignal<Entry | undefined>;
  /** At most one of these two is set. */
  readonly rail = signal<StoredRail | undefined>(undefined);
  readonly sequence = signal<Answers["get_sequence"] | undefined>(undefined);
  readonly track = signal<Track | undefined>(undefined);

  private readonly run = newestOnly(reportRead("The rail could not be loaded"));

  constructor(
    private readonly connection: Connection,
    library: Library,
    name: ReadonlySignal<string | undefined>,
  ) {
    this.entry = computed(() => library.entries.value?.get(name.value ?? ""));
    this.entry.subscribe((entry) => {
      if (entry?.name !== this.track.value?.info.name) {
        this.rail.value = this.sequence.value = this.track.value = undefined;
      }
      this.reload();
    });
  }

  reload(): void {
    const entry = this.entry.peek();
    if (entry) this.run(() => this.load(entry));
  }

  private async load(entry: Entry): Promise<void> {
    const { name } = entry;
    const stored = isRail(entry)
      ? await this.connection.request("get_rail", { name, whole: true })
      : await this.connection.request("get_sequence", { name });
    const track = await this.sample(stored.info);
    if (this.entry.peek()?.name !== name) return;
    batch(() => {
      // An edit from this page may have been stored meanwhile; its own reload is then waiting.
      const outdated = this.entry.peek() !== entry && this.rail.peek() !== undefined;
      if (!outdated) this.rail.value = "rail" in stored ? stored : undefined;
      this.sequence.value = "sequence" in stored ? stored : undefined;
      this.track.value = track;
    });
  }

  private async sample(info: Entry): Promise<Track> {
    const frames = async (playheads: Playhead[]) => {
      const request = { rail: info.name, revision: info.revision, space: "gltf", playheads };
      return playheads.length > 0 ? (await this.connection.request("sample_batch", request)).frames : [];
    };
    const count = sampleCount(isRail(info) ? info.segment_count : 8 * info.shot_count, 300, 2400);
    const { tickM, playheads } = isRail(info) ? tickPlayheads(info) : { tickM: 0, playheads: [] };
    const [path, ticks, marked] = await Promise.all([
      frames(shares(count).map((share) => ({ time_s: share * info.duration_s }))),
      frames(playheads),
      frames(info.markers.slice(0, LABELLED_MARKERS).map(({ time_s }) => ({ time_s }))),
    ]);
    const markers = marked.map((frame, i) => ({ name: info.markers[i]?.name ?? "", frame }));
    return { info, path, ticks, tickM, markers };
  }
}
