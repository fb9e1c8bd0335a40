import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Request } from "../api/types";
import { IMPORT_FIELDS, NAME } from "../model/form_fields";
import { contentsOf } from "../model/glb";
import { tell } from "../model/notices";
import { useApp } from "./context";
import { Form, type FormValues } from "./field";
import { Dialog } from "./parts";

/** The importer names the command line's flags, which here are fields. */
const FLAGS: Partial<Record<string, string>> = {
  "--file-space": "space",
  "--file-camera": "camera",
  "--file-format": "format",
  "--animation": "animation",
  "--file-fps": "frame_rate",
  "--simplify": "simplify_m",
  "--object": "object",
  "--columns": "columns",
};
const withLabels = (text: string) =>
  text.replace(/--[a-z-]+/g, (flag) => IMPORT_FIELDS.find(({ path }) => path === FLAGS[flag])?.label ?? flag);

function ImportDialog({ file }: { file: File }) {
  const { layout, filing } = useApp();
  const close = () => (layout.importing.value = undefined);
  const submit = async ({ name, columns, ...options }: FormValues) => {
    const names =
      columns === undefined
        ? []
        : String(columns)
            .split(",")
            .map((column) => column.trim());
    const { rail, sequence, notes } = await filing
      .read(file, { ...(options as Request<"import_file">), columns: names })
      .catch((error: unknown) => {
        throw Object.assign(error as Error, { message: withLabels((error as Error).message) });
      });
    await filing.create(String(name).trim(), rail ?? sequence ?? {});
    close();
    if (notes.length > 0)
      tell({
        title: `Imported ${file.name}`,
        reason: `It ${withLabels(notes.join("; "))}.`,
        calm: true,
        actions: { Close: undefined },
      });
  };
  const name = file.name.replace(/\.[^.]*$/, "").replace(/^\.|[^\w.\-\u00a1-\uffff]/g, "_");
  return (
    <Dialog title={`Import ${file.name}`} onClose={close}>
      <Form fields={[NAME]} more={() => IMPORT_FIELDS} start={{ name }} action="Import" submit={submit}>
        <button type="button" onClick={close}>
          Cancel
        </button>
      </Form>
    </Dialog>
  );
}

/** Takes a file that is dropped anywhere: a camera to import, or a set. */
export function Importing() {
  const { layout, connection, set } = useApp();
  const over = useSignal(false);
  useEffect(() => {
    const take = async (file: File) => {
      const { meshes, cameras } = /\.glb$/i.test(file.name)
        ? await contentsOf(file).catch(() => ({ meshes: [], cameras: [] }))
        : { meshes: [], cameras: [file] };
      const actions = {
        "Use as the set": () => set.put(file),
        "Import its camera": () => (layout.importing.value = file),
        Cancel: undefined,
      };
      if (!cameras?.length) await set.put(file);
      else if (!meshes?.length) layout.importing.value = file;
      else tell({ title: file.name, reason: "It has both scenery and a camera.", calm: true, actions });
    };
    addEventListener("dragover", (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      // The event is always taken, or the browser would leave the page for the file.
      event.preventDefault();
      if (connection.viewOnly.peek()) event.dataTransfer.dropEffect = "none";
      else over.value = true;
    });
    addEventListener("dragleave", () => (over.value = false));
    addEventListener("drop", (event) => {
      const file = event.dataTransfer?.files[0];
      over.value = false;
      if (!file) return;
      event.preventDefault();
      if (!connection.viewOnly.peek()) void take(file);
    });
  }, []);
  const file = layout.importing.value;
  return (
    <>
      {over.value && (
        <div id="dropping">Drop a camera file to import it, or a GLB to make it everyone’s set</div>
      )}
      {file && <ImportDialog key={file} file={file} />}
    </>
  );
}
