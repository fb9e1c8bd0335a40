import { signal } from "@preact/signals-core";
import type { Vector3 } from "three";
import type { Connection } from "../api/connection";
import { newestOnly } from "../api/pacing";
import type { Vec3 } from "../api/types";
import type { Follower } from "../sync/follower";
import type { Editor } from "./editor";
import { changePoint, pointAt, type Edit } from "./edits";
import { reportRead } from "./notices";
import { Placement } from "./placement";
import type { Source, StoredRail } from "./source";
import { sampleCount, shares, tickPlayheads } from "./track";

/** The drag of a point: previewed by the daemon while it lasts, and then stored as one revision. */
export class Drag {
  /** Where the dragged point is, in the rail's own terms, until that is stored or refused. */
  readonly held = signal<{ index: number; position: Vec3 } | undefined>(undefined);

  private active?: { seen: StoredRail; index: number; edit?: Edit };
  private readonly run = newestOnly(reportRead("The move cannot be previewed"));

  constructor(
    private readonly connection: Connection,
    private readonly source: Source,
    private readonly editor: Editor,
    private readonly follower: Follower,
  ) {}

  begin(index: number): void {
    const seen = this.connection.viewOnly.peek() ? undefined : this.source.rail.peek();
    this.active = seen && { seen, index };
  }

  /** `by` is in the scene, from where the drag began. */
  move(by: Vector3): void {
    if (!this.active) return;
    const {
      seen: { rail },
      index,
    } = this.active;
    const position = new Placement(rail).moved(pointAt(rail, index).position, by);
    const edit = changePoint(`Move point ${index}`, rail, index, (point) => ({ ...point, position }));
    this.active.edit = edit;
    this.held.value = { index, position };
    this.run(() => this.preview(edit));
  }

  async end(keep: boolean): Promise<void> {
    const { seen, edit } = this.active ?? {};
    const held = this.held.peek();
    this.active = undefined;
    if (!edit) return;
    if (!(keep && (await this.editor.commit(edit, seen)))) this.source.reload();
    if (this.held.peek() === held) this.held.value = undefined;
  }

  private async preview(edit: Edit): Promise<void> {
    const { active } = this;
    const stored = this.source.rail.peek();
    if (!active || !stored) return;
    const { name, revision, segment_count } = stored.info;
    // The draft's duration is not known yet, so its path is asked for by parameter.
    const path = shares(sampleCount(segment_count, 96, 600)).map((parameter) => ({ parameter }));
    const { tickM, playheads: ticks } = tickPlayheads(stored.info);
    const { info, frames } = await this.connection.request("preview_rail", {
      edit: { name, expected_revision: revision, edits: edit.on(stored.rail) },
      playheads: [...path, ...ticks, { time_s: this.follower.frame.peek()?.time_s ?? 0 }],
      space: "gltf",
    });
    if (this.active !== active || this.source.entry.peek()?.name !== name) return;
    this.source.track.value = {
      info: { ...info, name },
      path: frames.slice(0, path.length),
      ticks: frames.slice(path.length, -1),
      tickM,
      markers: [],
      draft: frames.at(-1),
    };
  }
}
