import { signal } from "@preact/signals-core";
import { LoadingManager, type Object3D } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import type { Connection } from "../api/connection";
import { callHttp } from "../api/http";
import { newestOnly } from "../api/pacing";
import type { Library } from "./library";
import { report, reportRead } from "./notices";
import type { Token } from "./token";

const LARGEST_MIB = 15;

/** Throws for a file that needs anything outside itself, and fetches none of it. */
async function parseGlb(bytes: ArrayBuffer): Promise<Object3D> {
  if (new TextDecoder().decode(bytes.slice(0, 4)) !== "glTF") {
    throw new Error("It is not a GLB file; export the set as binary glTF");
  }
  const outside: string[] = [];
  const manager = new LoadingManager().setURLModifier((url) => {
    if (/^(blob|data):/i.test(url)) return url;
    outside.push(url);
    return "data:,";
  });
  const refuseOutside = () => {
    if (outside[0] !== undefined) throw new Error(`It refers to “${outside[0]}”; embed that in the file`);
  };
  return (await new GLTFLoader(manager).parseAsync(bytes, "").finally(refuseOutside)).scene;
}

/** The scenery that the daemon keeps for every viewer. */
export class SharedSet {
  /** Undefined for the default set. It has no `scene` if the file cannot be shown. */
  readonly custom = signal<{ scene?: Object3D; bytes: number } | undefined>(undefined);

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
      const body = await file.arrayBuffer();
      await parseGlb(body);
      await this.call({ method: "PUT", body });
    } catch (error) {
      report(`“${file.name}” was not stored`, error);
    }
  }

  reset(): void {
    this.call({ method: "DELETE" }).catch((error: unknown) => report("The set was not removed", error));
  }

  private call(init?: RequestInit): Promise<Response> {
    return callHttp("/v1/set", this.token.text.peek(), init);
  }

  private async load(): Promise<void> {
    const { info } = await this.connection.request("get_set", { info_only: true });
    const version = `${info.revision}/${info.size_bytes}`;
    if (version === this.loaded) return;
    const bytes = info.size_bytes === "0" ? new ArrayBuffer(0) : await (await this.call()).arrayBuffer();
    this.loaded = version;
    let scene: Object3D | undefined;
    try {
      if (bytes.byteLength > 0) scene = await parseGlb(bytes);
    } finally {
      this.custom.value = bytes.byteLength > 0 ? { scene, bytes: bytes.byteLength } : undefined;
    }
  }
}
