// The forms that save a shot as a file.
import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Request, Space } from "../api/types";
import type { Doc } from "../model/document";
import { fileOf, type Filing } from "../model/filing";
import { EXPORT_FIELDS, VIDEO_FIELDS } from "../model/form_fields";
import { spokenRate } from "../model/format";
import { tell } from "../model/notices";
import { recordVideo } from "../scene/video";
import { useApp } from "./context";
import { Form, type FormValues } from "./field";
import { download } from "./parts";

/** Has the daemon write a file, and passes on what it says of it. Rejects with a `Refusal`. */
export async function saveExport(
  filing: Filing,
  name: string,
  request: Request<"export_file">,
): Promise<void> {
  const { file, notes } = await filing.write(request);
  download(name, file);
  if (notes.length > 0)
    tell({ title: `Saved ${name}`, reason: notes.join(". "), calm: true, actions: { Close: undefined } });
}

export function ExportForm({ doc }: { doc: Doc }) {
  const { filing, counting, follower } = useApp();
  const submit = async ({ format = "csv", frame_rate, space, played }: FormValues) => {
    const name = `${doc.name}.${String(format)}`;
    if (format === "json") {
      download(name, new Blob([`${JSON.stringify(fileOf(doc), undefined, 2)}\n`]));
      return;
    }
    const settings = follower.state.peek()?.settings;
    const usual = settings?.frame_rate ?? doc.settings.frame_rate ?? counting.peek().frame_rate;
    await saveExport(filing, name, {
      rail: doc.name,
      revision: doc.revision,
      format: String(format),
      space: space as Space | undefined,
      frame_rate: frame_rate === undefined ? usual : String(frame_rate),
      played:
        played === true
          ? settings
          : { frame_rate: settings?.frame_rate, start_timecode: settings?.start_timecode },
    });
  };
  return (
    <Form
      fields={({ format }) => (format === "json" ? EXPORT_FIELDS.slice(0, 1) : EXPORT_FIELDS)}
      action="Download"
      submit={submit}
    />
  );
}

export function VideoForm({ doc }: { doc: Doc }) {
  const app = useApp();
  const progress = useSignal("");
  const running = useRef<AbortController | undefined>(undefined);
  useEffect(() => () => running.current?.abort(), []);
  const submit = async ({ width = 1280, timecode, lens }: FormValues) => {
    const { signal } = (running.current = new AbortController());
    try {
      const options = { width: Number(width), timecode: timecode === true, lens: lens === true, signal };
      const video = await recordVideo(app, app.stage, {
        ...options,
        progress: (done, total) => (progress.value = `Frame ${done} of ${total}`),
      });
      download(`${doc.name}-r${doc.revision}.mp4`, video);
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      progress.value = "";
    }
  };
  return (
    <Form fields={VIDEO_FIELDS} start={{ timecode: "true" }} action="Save video" submit={submit}>
      <p class="spring" role="status">
        {progress.value || `In to out, at ${spokenRate(app.counting.value.frame_rate)} fps`}
      </p>
      {progress.value && (
        <button type="button" onClick={() => running.current?.abort()}>
          Stop
        </button>
      )}
    </Form>
  );
}
