import { signal } from "@preact/signals";
import { isLost, type Connection } from "../api/connection";
import { callHttp } from "../api/http";
import { newestOnly } from "../api/pacing";
import { parseGlb, type Scenery } from "./glb";
import type { Library } from "./library";
import { reportAs, reportRead, tell } from "./notices";
import type { Token } from "./token";

const LARGEST_MIB = 15;

/** The scenery that the daemon keeps for every viewer. */
export class SharedSet {
  /** Undefined for the default set. It has no `scenery` if the file cannot be shown. */
  readonly custom = signal<{ scenery?: Scenery; file: Blob } | undefined>(undefined);

  private loaded = "";

  constructor(
    private readonly connection: Connection,
    private readonly token: Token,
    library: Library,
  ) {
    const run = newestOnly(reportRead("The set cannot be shown"));
    library.setChanges.subscribe(() => run(() => this.load()));
  }

  /** Only a file that this page can show is stored. */
  async put(file: File): Promise<void> {
    try {
      if (file.size > LARGEST_MIB * 2 ** 20) throw new Error(`A set may be at most ${LARGEST_MIB} MiB`);
      await parseGlb(file);
    } catch (error) {
      reportAs(`“${file.name}” was not stored`)(error);
      return;
    }
    await this.replace(file);
  }

  /** With no file, by the default set. The one before can be brought back. */
  async replace(file?: Blob, undoable = true): Promise<void> {
    const before = this.custom.peek()?.file;
    try {
      await this.call(file ? { method: "PUT", body: file } : { method: "DELETE" });
    } catch (error) {
      reportAs(isLost(error) ? "The set may not have changed" : "The set did not change")(error);
      return;
    }
    if (!before || !undoable) return;
    const actions = { Undo: () => this.replace(before, false), Close: undefined };
    tell({
      title: file ? "The set is replaced" : "The set is removed",
      reason: "Everyone sees that.",
      calm: true,
      actions,
    });
  }

  private call(init?: RequestInit): Promise<Response> {
    return callHttp("/v1/set", this.token.text.peek(), init);
  }

  private async load(): Promise<void> {
    const { info } = await this.connection.request("get_set", { info_only: true });
    const version = `${info.revision}/${info.size_bytes}`;
    if (version === this.loaded) return;
    const file = info.size_bytes === "0" ? undefined : await (await this.call()).blob();
    this.loaded = version;
    let scenery: Scenery | undefined;
    try {
      scenery = file && (await parseGlb(file));
    } finally {
      this.custom.value = file && { scenery, file };
    }
  }
}
