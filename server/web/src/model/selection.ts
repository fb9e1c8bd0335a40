import { computed, effect, signal, untracked, type ReadonlySignal } from "@preact/signals";
import type { Connection } from "../api/connection";
import { newestOnly } from "../api/pacing";
import type { Int64, Selection as Other } from "../api/types";
import { OWN } from "./document";
import type { Editor } from "./editor";
import { addPoint, deletePoint } from "./point_edits";
import { deleteShot } from "./shot_edits";

const POLL_MS = 1000;

/** The point or shot that this page has selected, and those that other editors have. */
export class Selection {
  readonly id = signal<Int64 | undefined>(undefined);
  /** -1 for none. */
  readonly index = computed(
    () => this.editor.doc.value?.items.findIndex(({ id }) => id === this.id.value) ?? -1,
  );
  readonly item = computed(() => this.editor.doc.value?.items[this.index.value]);
  readonly others = signal<Other[]>([]);

  constructor(
    connection: Connection,
    private readonly editor: Editor,
    editable: ReadonlySignal<boolean>,
  ) {
    const name = computed(() => editor.doc.value?.name);
    name.subscribe(() => (this.id.value = undefined));
    const run = newestOnly(() => undefined);
    const open = computed(() => (editable.value && connection.session.value ? name.value : undefined));
    open.subscribe(() => (this.others.value = []));
    effect(() => {
      if (open.value === undefined) return undefined;
      const request = { name: open.value, id: this.id.value ?? OWN };
      const ask = async () => {
        const { others } = await connection.request("select", request);
        if (open.peek() === request.name && JSON.stringify(others) !== JSON.stringify(this.others.peek()))
          this.others.value = others;
      };
      untracked(() => run(ask));
      const timer = setInterval(() => run(ask), POLL_MS);
      return () => clearInterval(timer);
    });
  }

  choose(index: number): void {
    const items = this.editor.doc.peek()?.items ?? [];
    this.id.value = items[Math.max(Math.min(index, items.length - 1), 0)]?.id;
  }

  /** Where a new entry goes: after the selected one, or else at the end. */
  get last(): number {
    return this.index.peek() >= 0 ? this.index.peek() : (this.editor.doc.peek()?.items.length ?? 0) - 1;
  }

  addPoint(): void {
    const index = this.last;
    if (!this.editor.doc.peek()?.isRail) return;
    void this.editor.change(
      `Add a point after point ${index}`,
      (draft) => (this.id.value = addPoint(draft, index)),
    );
  }

  delete(): void {
    const index = this.index.peek();
    if (index < 0) return;
    if (this.editor.doc.peek()?.isRail)
      void this.editor.change(`Delete point ${index}`, (draft) => deletePoint(draft, index));
    else void this.editor.change(`Delete shot ${index + 1}`, (draft) => deleteShot(draft, index));
  }
}
