import { computed, effect, signal, untracked } from "@preact/signals";
import { isRefusal, randomId, type Connection } from "../api/connection";
import { newestOnly } from "../api/pacing";
import type { Note } from "../api/types";
import type { Library } from "./library";
import { reportAs, reportRead } from "./notices";
import type { Source } from "./source";

/** The notes on what is open, in order of time. */
export class Notes {
  readonly list = signal<Note[]>([]);
  readonly mayWrite = computed(() => ["review", "control"].includes(this.connection.role.value));

  private readonly name = computed(() => this.source.entry.value?.name);

  constructor(
    private readonly connection: Connection,
    library: Library,
    private readonly source: Source,
  ) {
    const run = newestOnly(reportRead("The notes could not be listed"));
    const load = async () => {
      const name = this.name.peek();
      if (name === undefined) return;
      const { notes } = await connection.request("list_notes", { name });
      if (name === this.name.peek()) this.list.value = notes;
    };
    this.name.subscribe(() => (this.list.value = []));
    effect(() => {
      if (this.name.value !== undefined && connection.session.value) untracked(() => run(load));
    });
    library.noted.subscribe(({ name }) => {
      if (name === this.name.peek()) run(load);
    });
  }

  /** Rejects with a `Refusal`. */
  async add(name: string, note: Partial<Note>): Promise<void> {
    await this.connection.insist("add_note", { name, note: { ...note, id: randomId() } });
  }

  remove({ id }: Note): void {
    this.connection.insist("remove_note", { name: this.name.peek(), id }).catch((error: unknown) => {
      if (!isRefusal(error, "NOTE_NOT_FOUND")) reportAs("The note was not removed")(error);
    });
  }
}

/** A spreadsheet takes a cell that starts with one of these for a formula, and a leading apostrophe for text. */
function cell(text: string): string {
  return `"${(/^[\s\u200b]*[=+\-@＝＋－＠]|^[\t\r]/.test(text) ? `'${text}` : text).replaceAll('"', '""')}"`;
}

export function notesAsCsv(notes: Note[]): string {
  const rows = notes.map((note) => [
    cell(note.timecode),
    note.time_s,
    note.revision,
    cell(note.author),
    new Date(Number(note.written_unix_ms)).toISOString(),
    cell(note.text),
  ]);
  // Without the mark, Excel does not read UTF-8.
  return `\ufeff${[["timecode", "time_s", "revision", "author", "written_utc", "text"], ...rows].map((row) => `${row.join()}\r\n`).join("")}`;
}
