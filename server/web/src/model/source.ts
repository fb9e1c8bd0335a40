import { batch, computed, effect, signal, untracked, type ReadonlySignal } from "@preact/signals";
import { isRefusal, type Connection } from "../api/connection";
import { newestOnly } from "../api/pacing";
import type { Answer, Int64, Playhead } from "../api/types";
import type { Doc, Values } from "./document";
import { isRail, type Entry, type Library } from "./library";
import { reportRead } from "./notices";
import { sampleCount, shares, tickPlayheads, type Track } from "./track";

const LABELLED_MARKERS = 100;

interface Fetched {
  doc: Doc;
  info: Entry;
  /** Of a sequence. */
  version?: Answer<"get_sequence">["version"];
}

export async function fetchDoc(
  request: Connection["request"],
  { name, isRail }: Pick<Doc, "name" | "isRail">,
  revision?: Int64,
): Promise<Fetched> {
  const asked = { name, revision, outline: true };
  const answer = isRail
    ? await request("get_rail", { ...asked, whole: true })
    : await request("get_sequence", asked);
  const { points, shots, ...settings } = {
    points: undefined,
    shots: undefined,
    ...("sequence" in answer ? answer.sequence : answer.rail),
  };
  const items = (points ?? shots ?? []).map((entry, i) => ({
    // An earlier revision has no ids, but its entries can still be selected.
    id: answer.outline[i]?.id.replace(/^0$/, String(i + 1)) as Int64,
    values: (Array.isArray(entry) ? { position: entry } : entry) satisfies Values,
    timeS: answer.outline[i]?.time_s ?? 0,
  }));
  const doc = { name, revision: answer.info.revision, isRail, settings, items };
  return { doc, info: answer.info, version: "version" in answer ? answer.version : undefined };
}

/** The rail or sequence that is open, at the revision that is shown. */
export class Source {
  /** Its latest revision. */
  readonly entry: ReadonlySignal<Entry | undefined>;
  readonly doc = signal<Doc | undefined>(undefined);
  readonly track = signal<Track | undefined>(undefined);
  /** Whether the revision that was asked for is not kept. */
  readonly dropped = signal(false);

  private readonly run = newestOnly(reportRead("The shot could not be loaded"));

  /** With no `revision` it follows the latest. */
  constructor(
    private readonly connection: Connection,
    library: Library,
    name: ReadonlySignal<string | undefined>,
    readonly revision: ReadonlySignal<Int64 | undefined>,
  ) {
    this.entry = computed(() => library.entries.value?.get(name.value ?? ""));
    const shown = computed(() => `${this.entry.value?.name ?? ""}/${revision.value ?? ""}`);
    shown.subscribe(() => {
      this.doc.value = this.track.value = undefined;
      this.dropped.value = false;
    });
    effect(() => {
      const [entry, wanted, key] = [this.entry.value, revision.value, shown.value];
      if (entry) untracked(() => this.run(() => this.load(entry, wanted, () => shown.peek() === key)));
    });
  }

  private async load(entry: Entry, revision: Int64 | undefined, wanted: () => boolean): Promise<void> {
    try {
      const request = this.connection.request.bind(this.connection);
      const { doc, info, version } = await fetchDoc(
        request,
        { name: entry.name, isRail: isRail(entry) },
        revision,
      );
      const track = await this.sample(info);
      if (!wanted()) return;
      batch(() => {
        this.doc.value = doc;
        this.track.value = { ...track, version };
      });
    } catch (error) {
      if (!isRefusal(error, "REVISION_NOT_FOUND")) throw error;
      if (revision && wanted()) this.dropped.value = true;
    }
  }

  private async sample(info: Entry): Promise<Track> {
    const frames = async (playheads: Partial<Playhead>[]) => {
      const request = { rail: info.name, revision: info.revision, space: "gltf" as const, playheads };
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
