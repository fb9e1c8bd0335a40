import { computed, signal, type ReadonlySignal } from "@preact/signals";
import type { Vector3 } from "three";
import type { Connection } from "../api/connection";
import { newestOnly } from "../api/pacing";
import { Draft, onWire, type Amendment, type Doc } from "./document";
import type { Editor } from "./editor";
import type { Grip } from "./grips";
import { isRail } from "./library";
import type { Source } from "./source";
import { sampleCount, shares, tickPlayheads, type Track } from "./track";

/** The drag of a grip: previewed by the daemon while it lasts, and then stored as one revision. */
export class Drag {
  /** What the drag has changed so far. */
  readonly held = signal<Amendment[] | undefined>(undefined);
  /** The open document as it would be if it ended now. */
  readonly doc = computed(() => {
    const doc = this.editor.doc.value;
    return doc && this.held.value ? new Draft(doc).replay(this.held.value).doc : doc;
  });
  /** The daemon's last preview. It stays until the stored track has caught up. */
  readonly track = signal<Track | undefined>(undefined);

  private active?: { base: Doc; grip: Grip };
  // A draft that cannot be baked keeps the last preview. Letting go says why.
  private readonly run = newestOnly(() => undefined);

  constructor(
    private readonly connection: Connection,
    private readonly source: Source,
    private readonly editor: Editor,
    private readonly timeS: ReadonlySignal<number>,
  ) {
    source.track.subscribe(() => {
      if (!this.active) this.track.value = undefined;
    });
  }

  begin(grip: Grip): void {
    const base = this.editor.doc.peek();
    this.active = base && { base, grip };
  }

  /** `by` is in the scene, from where the drag began. */
  move(by: Vector3): void {
    if (!this.active) return;
    const draft = new Draft(this.active.base);
    this.active.grip.move(draft, by);
    this.held.value = draft.amendments;
    this.run(() => this.preview());
  }

  async end(keep: boolean): Promise<void> {
    const { active } = this;
    const held = this.held.peek();
    this.active = undefined;
    const label = `Move ${active?.grip.label.toLowerCase() ?? ""}`;
    const stored =
      keep && active && held?.length && this.editor.change(label, (draft) => draft.replay(held), active.base);
    this.held.value = undefined;
    const shown = this.source.track.peek();
    if (!(await stored) || this.source.track.peek() !== shown) this.track.value = undefined;
  }

  private async preview(): Promise<void> {
    const { active } = this;
    const [stored, info] = [this.source.doc.peek(), this.source.track.peek()?.info];
    if (!active || !stored || !info || !isRail(info)) return;
    const { amendments } = new Draft(stored).replay(this.held.peek() ?? []);
    if (amendments.length === 0) return;
    // The draft's duration is not known yet, so its path is asked for by parameter.
    const path = shares(sampleCount(info.segment_count, 96, 200)).map((parameter) => ({ parameter }));
    const { tickM, playheads: ticks } = tickPlayheads(info);
    const { info: drafted, frames } = await this.connection.request("preview_rail", {
      edit: { name: info.name, amendments: onWire(true, amendments) },
      playheads: [...path, ...ticks, { time_s: this.timeS.peek() }],
      space: "gltf",
    });
    if (this.active !== active) return;
    this.track.value = {
      info: drafted,
      path: frames.slice(0, path.length),
      ticks: frames.slice(path.length, -1),
      tickM,
      markers: [],
      draft: frames.at(-1),
    };
  }
}
