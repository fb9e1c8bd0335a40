import { computed, signal } from "@preact/signals-core";
import { Refusal, type Connection } from "../api/connection";
import type { Int64, PointEdit, Rail } from "../api/types";
import { addPoint, applied, deletePoint, insertion, stride, type Edit } from "./edits";
import { report } from "./notices";
import type { Source, StoredRail } from "./source";

const UNDO_DEPTH = 100;

type Way = "undo" | "redo";
/** When the user applies a failed job again, it is given the latest revision. */
type Job = (latest?: StoredRail) => Promise<void>;

/** Putting `restores` takes back an edit, as long as the rail is still at revision `from`. */
interface Step {
  label: string;
  restores: StoredRail;
  from: Int64;
}

/** Stores edits of the open rail one at a time, each against the revision that the user saw. */
export class Editor {
  /** The index of a point. */
  readonly selected = computed(() => {
    const count = this.source.rail.value?.rail.points.length ?? 0;
    return this.chosen.value === undefined || count === 0
      ? undefined
      : Math.min(this.chosen.value, count - 1);
  });
  readonly history = { undo: signal<Step[]>([]), redo: signal<Step[]>([]) };

  private readonly chosen = signal<number | undefined>(undefined);
  private queue = Promise.resolve(true);
  /** What this page made of each revision, so that quick edits do not conflict with each other. */
  private readonly successors = new Map<string, Int64>();

  constructor(
    private readonly connection: Connection,
    private readonly source: Source,
  ) {
    computed(() => source.entry.value?.name).subscribe(() => {
      this.chosen.value = undefined;
      this.history.undo.value = [];
      this.history.redo.value = [];
    });
  }

  select(index: number | undefined): void {
    this.chosen.value = index;
  }

  /** Resolves to whether the edit was stored. If not, a notice says why and keeps it. */
  commit(edit: Edit, seen = this.source.rail.peek()): Promise<boolean> {
    if (!seen) return Promise.resolve(false);
    return this.enqueue(() =>
      this.attempt(edit.label, seen.info.name, async (latest) => {
        const base = latest ?? this.afterOwnEdits(seen);
        const from = await this.store(base.rail, base.info.revision, edit.on(base.rail));
        if (!this.isOpen(base)) return;
        this.push("undo", { label: edit.label, restores: base, from });
        this.history.redo.value = [];
      }),
    );
  }

  /** After the selected point, or else at the end. */
  async addPoint(): Promise<void> {
    const rail = this.source.rail.peek()?.rail;
    if (!rail) return;
    const index = this.selected.peek() ?? rail.points.length - 1;
    const step = stride(rail);
    const added = Math.ceil(insertion(rail, index).at / step) * step;
    if (await this.commit(addPoint(rail, index))) this.select(added);
  }

  async deletePoint(): Promise<void> {
    const rail = this.source.rail.peek()?.rail;
    const index = this.selected.peek();
    if (rail && index !== undefined && (await this.commit(deletePoint(rail, index)))) this.select(undefined);
  }

  /** Conflicts if somebody else has edited since. Applying it again then replaces their edit too. */
  travel(way: Way): Promise<boolean> {
    return this.enqueue(() => this.takeStep(way));
  }

  private async takeStep(way: Way): Promise<boolean> {
    const stack = this.history[way];
    const step = stack.peek().at(-1);
    if (!step) return false;
    const { restores, label } = step;
    const { name, revision } = restores.info;
    stack.value = stack.peek().slice(0, -1);
    return this.attempt(`${way === "undo" ? "Undo" : "Redo"} “${label}”`, name, async (latest) => {
      const left = latest ?? this.source.rail.peek();
      const from = await this.store(restores.rail, latest?.info.revision ?? step.from, restores.rail);
      if (!left || !this.isOpen(restores)) return;
      stack.value = stack.peek().map((next) => (next.from === revision ? { ...next, from } : next));
      this.push(way === "undo" ? "redo" : "undo", { label, restores: left, from });
    });
  }

  private enqueue(work: () => Promise<boolean>): Promise<boolean> {
    this.queue = this.queue.then(work);
    return this.queue;
  }

  private async attempt(label: string, name: string, job: Job, again = false): Promise<boolean> {
    try {
      await job(again ? await this.connection.request("get_rail", { name, whole: true }) : undefined);
      return true;
    } catch (error) {
      const conflict = error instanceof Refusal && error.reason === "REVISION_CONFLICT";
      const title = `${label}: ${conflict ? "someone else edited the rail first" : "not stored"}`;
      report(title, error, () => void this.enqueue(() => this.attempt(label, name, job, true)));
      return false;
    }
  }

  private async store(base: Rail, expected_revision: Int64, change: Rail | PointEdit[]): Promise<Int64> {
    const { info } = Array.isArray(change)
      ? await this.connection.request("edit_rail", { name: base.name, expected_revision, edits: change })
      : await this.connection.request("put_rail", { expected_revision, rail: change });
    this.successors.set(`${info.name}/${expected_revision}`, info.revision);
    const open = this.source.rail.peek()?.info;
    if (open?.name === info.name && Number(open.revision) < Number(info.revision)) {
      this.source.rail.value = { rail: applied(base, change), info };
    }
    return info.revision;
  }

  /** The open rail, if only this page's edits have come between it and `seen`. */
  private afterOwnEdits(seen: StoredRail): StoredRail {
    const open = this.source.rail.peek();
    let revision: Int64 | undefined = seen.info.revision;
    while (revision !== undefined && revision !== open?.info.revision) {
      revision = this.successors.get(`${seen.info.name}/${revision}`);
    }
    return open && revision !== undefined && this.isOpen(seen) ? open : seen;
  }

  private isOpen(stored: StoredRail): boolean {
    return this.source.entry.peek()?.name === stored.info.name;
  }

  private push(way: Way, step: Step): void {
    this.history[way].value = [...this.history[way].peek().slice(1 - UNDO_DEPTH), step];
  }
}
