import { computed, signal, type ReadonlySignal } from "@preact/signals";
import { isRefusal, randomId, type Connection, type Refusal } from "../api/connection";
import type { Int64 } from "../api/types";
import { Draft, inverse, onWire, OWN, valueAt, type Amendment, type Doc } from "./document";
import { tell } from "./notices";
import { fetchDoc } from "./source";
import { worded } from "./wording";

const UNDO_DEPTH = 100;

type Way = "undo" | "redo";

interface Edit {
  /** What it does, as an order: "Move point 3". */
  label: string;
  name: string;
  isRail: boolean;
  amendments: Amendment[];
}

function spoken(value: unknown): string {
  return value === undefined ? "nothing" : typeof value === "string" ? `“${value}”` : JSON.stringify(value);
}

/** Stores this page's edits in order, each exactly once, through any loss of the link. */
export class Editor {
  /** The open document, with this page's edits that it does not have yet. */
  readonly doc = computed(() => {
    const stored = this.stored.value;
    const ahead = this.pending.value.filter(
      ({ edit, revision }) => edit.name === stored?.name && (revision ?? Infinity) > Number(stored.revision),
    );
    if (!stored || ahead.length === 0 || !this.isLatest.value) return stored;
    return new Draft(stored).replay(ahead.flatMap(({ edit }) => edit.amendments)).doc;
  });
  /** How many edits the daemon has yet to answer. */
  readonly unsaved = signal(0);

  private readonly pending = signal<{ edit: Edit; revision?: number }[]>([]);
  /** Of every name. */
  private readonly history = { undo: signal<Edit[]>([]), redo: signal<Edit[]>([]) };
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly connection: Connection,
    private readonly stored: ReadonlySignal<Doc | undefined>,
    private readonly isLatest: ReadonlySignal<boolean>,
  ) {
    stored.subscribe((doc) => {
      this.pending.value = this.pending
        .peek()
        .filter(
          ({ edit, revision }) =>
            revision === undefined || (edit.name === doc?.name && revision > Number(doc.revision)),
        );
    });
  }

  /** What that would take back or make again, in the open document. */
  next(way: Way): Edit | undefined {
    return this.history[way].value.filter(({ name }) => name === this.stored.value?.name).at(-1);
  }

  /**
   * `base` is what the user saw when they began. Resolves to whether it was stored; at a conflict a notice shows
   * both sides. It rejects at any other refusal.
   */
  async commit(label: string, change: (draft: Draft) => unknown, base = this.doc.peek()): Promise<boolean> {
    if (!base) return false;
    const draft = new Draft(base);
    change(draft);
    return this.submit({ label, name: base.name, isRail: base.isRail, amendments: draft.amendments });
  }

  /** The same, where any refusal becomes a notice. */
  change(label: string, change: (draft: Draft) => unknown, base?: Doc): Promise<boolean> {
    return this.commit(label, change, base).catch((error: unknown) => this.refused(label, error));
  }

  /** Takes back this page's last edit, and nobody else's; or makes it again. A step that fails stays. */
  travel(way: Way): Promise<boolean> {
    const open = this.stored.peek()?.name;
    return this.inTurn(async () => {
      const step = this.history[way]
        .peek()
        .filter(({ name }) => name === open)
        .at(-1);
      if (!step) return false;
      const label = `${way === "undo" ? "Undo" : "Redo"} “${step.label}”`;
      const drop = () =>
        (this.history[way].value = this.history[way].peek().filter((other) => other !== step));
      const back = { ...step, amendments: inverse(step.amendments) };
      try {
        await this.store(this.expect(back));
      } catch (error) {
        const reason = isRefusal(error, "EDIT_CONFLICT")
          ? "Someone else has changed that since."
          : worded(error);
        tell({ title: `${label}: not done`, reason, actions: { "Skip this step": drop, Close: undefined } });
        return false;
      }
      drop();
      this.remember(way === "undo" ? "redo" : "undo", back);
      return true;
    });
  }

  private async submit(edit: Edit): Promise<boolean> {
    if (edit.amendments.length === 0) return true;
    const entry = this.expect(edit);
    return this.inTurn(async () => {
      try {
        await this.store(entry);
      } catch (error) {
        if (!isRefusal(error, "EDIT_CONFLICT")) throw error;
        await this.showConflict(edit, error);
        return false;
      }
      this.remember("undo", edit);
      this.history.redo.value = this.history.redo.peek().filter(({ name }) => name !== edit.name);
      return true;
    });
  }

  private expect(edit: Edit): Edit {
    this.pending.value = [...this.pending.peek(), { edit }];
    return edit;
  }

  private async store(edit: Edit): Promise<void> {
    const request = { name: edit.name, key: randomId(), amendments: onWire(edit.isRail, edit.amendments) };
    let revision: Int64 | undefined;
    try {
      const { info, sequence } = await this.connection.insist("edit_rail", request);
      revision = (info ?? sequence)?.revision;
    } finally {
      this.pending.value = this.pending
        .peek()
        .flatMap((entry) =>
          entry.edit !== edit ? [entry] : revision ? [{ edit, revision: Number(revision) }] : [],
        );
    }
  }

  private async showConflict(edit: Edit, conflict: Refusal): Promise<void> {
    const { id = OWN, path, to } = edit.amendments[Number(/\d+/.exec(conflict.field)?.[0])] ?? {};
    const latest = new Draft((await fetchDoc(this.connection.insist.bind(this.connection), edit)).doc);
    const title = `${edit.label}: someone else got there first`;
    if (conflict.field.endsWith(".id")) {
      const reason = `That ${edit.isRail ? "point" : "shot"} has been deleted.`;
      tell({ title, reason, actions: { Close: undefined } });
      return;
    }
    const held = id === OWN || latest.indexOf(id) >= 0 ? latest.valuesOf(id) : {};
    const reason = path
      ? `Theirs is ${spoken(valueAt(held, path))}, and yours is ${spoken(valueAt(to, path))}.`
      : "They have changed what you would remove.";
    const insist = () => this.change(edit.label, (draft) => draft.replay(edit.amendments), latest.doc);
    tell({ title, reason, actions: { "Use mine": insist, "Keep theirs": undefined } });
  }

  private refused(label: string, error: unknown): false {
    tell({ title: `${label}: not stored`, reason: worded(error), actions: { Close: undefined } });
    return false;
  }

  private inTurn(work: () => Promise<boolean>): Promise<boolean> {
    this.unsaved.value++;
    const done = this.queue.then(work).finally(() => this.unsaved.value--);
    this.queue = done.catch(() => undefined);
    return done;
  }

  private remember(way: Way, edit: Edit): void {
    this.history[way].value = [...this.history[way].peek().slice(1 - UNDO_DEPTH), edit];
  }
}
