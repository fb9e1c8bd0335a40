import { isRefusal, type Connection } from "../api/connection";
import { callAside } from "../api/http";
import { allPages } from "../api/pacing";
import type { Answer, Int64, Rail, Request, Revision, Sequence } from "../api/types";
import type { Doc } from "./document";
import { isRail, type Entry } from "./library";
import { reportAs, tell } from "./notices";
import { linkTo } from "./route";
import { fetchDoc } from "./source";
import type { Token } from "./token";

const LARGEST_FILE_MIB = 15;

/** A still camera that faces the middle of the default set. */
export const STARTER: Rail = {
  keys: "travel",
  points: [{ position: [0, -8, 1.6], pan_deg: 0, tilt_deg: 0, focal_length_mm: 35 }],
  timing: { duration_s: 8, ease: "ease_in_out" },
};

/** As its file has it. */
export function fileOf({ isRail, settings, items }: Doc): Rail | Sequence {
  return { ...settings, [isRail ? "points" : "shots"]: items.map(({ values }) => values) };
}

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).split(",").at(-1) ?? "");
    reader.onerror = () => reject(new Error(`“${file.name}” cannot be read`));
    reader.readAsDataURL(new Blob([file]));
  });
}

/** Whole rails and sequences: making, copying, deleting and restoring them, and their files. All reject with a `Refusal`. */
export class Filing {
  constructor(
    private readonly connection: Connection,
    private readonly token: Token,
  ) {}

  /** Under a name that must be free. It then opens it. */
  async create(name: string, source: Rail | Sequence): Promise<void> {
    const named = { ...source, name };
    const there = async () => (await this.latest(name)) !== undefined;
    try {
      if ("shots" in named)
        await this.connection.settle("put_sequence", { sequence: named, expected_revision: "0" }, there);
      else await this.connection.settle("put_rail", { rail: named, expected_revision: "0" }, there);
    } catch (error) {
      throw isRefusal(error, "REVISION_CONFLICT") ? new Error(`There is already a “${name}”`) : error;
    }
    location.hash = linkTo(name);
  }

  async duplicate(entry: Entry, name: string): Promise<void> {
    const { doc } = await fetchDoc(this.connection.request.bind(this.connection), {
      name: entry.name,
      isRail: isRail(entry),
    });
    await this.create(name, fileOf(doc));
  }

  async delete(entry: Entry): Promise<void> {
    const { name, revision } = entry;
    const gone = async () => (await this.latest(name)) === undefined;
    await this.connection.settle(
      isRail(entry) ? "delete_rail" : "delete_sequence",
      { name, expected_revision: revision },
      gone,
    );
    const undo = () => this.restore(name, revision, "0").catch(reportAs(`“${name}” was not brought back`));
    tell({
      title: `“${name}” is deleted`,
      reason: "Its revisions are kept.",
      calm: true,
      actions: { Undo: undo, Close: undefined },
    });
  }

  /** Stores that revision again, unless another than `latest` has come first. */
  restore(name: string, revision: Int64, latest: Int64): Promise<void> {
    const overtaken = async () => ((await this.latest(name)) ?? "0") !== latest;
    return this.connection.settle("revert", { name, revision, expected_revision: latest }, overtaken);
  }

  async label(name: string, revision: Int64, label: string): Promise<void> {
    await this.connection.insist("label_revision", { name, revision, label });
  }

  revisions(name: string): Promise<Revision[]> {
    return allPages(
      (page) => this.connection.request("list_revisions", { name, ...page }),
      (page) => page.revisions,
    );
  }

  async read(file: File, options: Request<"import_file">): Promise<Answer<"import_file">> {
    if (file.size > LARGEST_FILE_MIB * 2 ** 20)
      throw new Error(`A file may have up to ${LARGEST_FILE_MIB} MiB here; “camrail put” takes larger ones`);
    return callAside(
      "import_file",
      { ...options, file_name: file.name, data: await base64Of(file) },
      this.token.text.peek(),
    );
  }

  async write(request: Request<"export_file">): Promise<{ file: Blob; notes: string[] }> {
    const { data, notes } = await callAside("export_file", request, this.token.text.peek());
    return { file: await (await fetch(`data:application/octet-stream;base64,${data}`)).blob(), notes };
  }

  private async latest(name: string): Promise<Int64 | undefined> {
    try {
      const { revisions, deleted } = await this.connection.insist("list_revisions", { name });
      return deleted ? undefined : revisions[0]?.revision;
    } catch (error) {
      if (isRefusal(error, "RAIL_NOT_FOUND", "REVISION_NOT_FOUND")) return undefined;
      throw error;
    }
  }
}
