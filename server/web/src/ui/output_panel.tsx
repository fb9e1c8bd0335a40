import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { OutputStatus } from "../api/types";
import { spokenRate } from "../model/format";
import { useApp } from "./context";
import { AddOutputForm, ChangeOutputForm } from "./output_forms";
import { OutputCounts, OutputsState } from "./output_health";
import { Ask } from "./parts";

/** The playback, rate and id, and what else is not at its default. */
function describe(output: OutputStatus["output"]): string {
  const { delay_frames, delay_ms, offset_m, yaw_deg } = output;
  const facts = [
    `From ${output.playback}`,
    `${spokenRate(output.rate)} fps`,
    `id ${output.camera_id ?? 1}`,
    delay_frames && `delay ${delay_frames} fr`,
    delay_ms && `delay ${delay_ms} ms`,
    yaw_deg && `yaw ${yaw_deg}°`,
    offset_m?.some(Boolean) && `offset ${offset_m.join(", ")} m`,
    output.timecode === "house" && "house timecode",
    output.source_id,
  ];
  return facts.filter(Boolean).join(" · ");
}

function Row({ status, added }: { status: OutputStatus; added: boolean }) {
  const { outputs, connection } = useApp();
  const { output } = status;
  const row = useRef<HTMLLIElement>(null);
  const opener = useRef<HTMLButtonElement>(null);
  const editing = useSignal(false);
  const close = () => {
    editing.value = false;
    opener.current?.focus();
  };
  useLayoutEffect(() => {
    if (added) row.current?.focus();
  }, [added]);
  const maps = {
    Zoom: output.zoom.map(({ focal_length_mm, count }) => `${focal_length_mm} mm: ${count}`),
    Focus: output.focus.map(({ focus_distance_m, count }) => `${focus_distance_m} m: ${count}`),
  };
  return (
    <li ref={row} tabIndex={-1}>
      <div class="links">
        <h3 class="spring">{output.name}</h3>
        <button
          ref={opener}
          class="quiet"
          aria-label={`Change ${output.name}`}
          aria-expanded={editing.value}
          disabled={connection.viewOnly.value}
          onClick={() => (editing.value = !editing.peek())}
        >
          Change
        </button>
        <Ask
          text="Remove"
          label={`Remove ${output.name}`}
          question="It is live."
          answer="Stop and remove"
          disabled={connection.viewOnly.value}
          onAnswer={() => outputs.remove(output.name)}
        />
      </div>
      <div class="destination">{output.destination}</div>
      <p class="facts">{describe(output)}</p>
      {Object.entries(maps).map(
        ([name, points]) =>
          points.length > 0 && (
            <p key={name} class="facts">
              {name} counts · {points.join(" · ")}
            </p>
          ),
      )}
      <OutputCounts status={status} />
      {editing.value && <ChangeOutputForm output={output} onClose={close} />}
    </li>
  );
}

/** The daemon's FreeD and OpenTrackIO outputs, and the form that adds one for the playback being shown. */
export function OutputPanel() {
  const { outputs, route } = useApp();
  const added = useSignal<string | undefined>(undefined);
  return (
    <>
      <section>
        <h2>Outputs</h2>
        <OutputsState />
        <ul id="output-list" class="cards">
          {outputs.list.value?.map((status) => (
            <Row key={status.output.name} status={status} added={status.output.name === added.value} />
          ))}
        </ul>
      </section>
      <section id="output-form">
        <h2 id="output-heading">Send {route.playback.value ?? "a playback"}</h2>
        <AddOutputForm onAdded={(name) => (added.value = name)} />
      </section>
    </>
  );
}
