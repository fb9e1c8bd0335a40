import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { OutputStatus } from "../api/types";
import { MORE_OUTPUT_FIELDS, OUTPUT_FIELDS } from "../model/form_fields";
import { spokenRate } from "../model/format";
import { draftOutput } from "../model/output_draft";
import { useApp } from "./context";
import { Form, type FormValues, type Texts } from "./field";
import { Ask } from "./parts";

const COUNTS = [
  ["sent_frames", "Sent"],
  ["missed_frames", "Missed"],
  ["clamped_frames", "Clamped"],
] as const;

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
    output.source_id,
  ];
  return facts.filter(Boolean).join(" · ");
}

function Row({ status, added }: { status: OutputStatus; added: boolean }) {
  const { outputs, connection } = useApp();
  const { output, warnings } = status;
  const row = useRef<HTMLLIElement>(null);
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
      <dl>
        {COUNTS.map(([key, title]) => (
          <div key={key}>
            <dt>{title}</dt>
            <dd class={status[key] === "0" ? key : `${key} some`}>
              {BigInt(status[key]).toLocaleString("en")}
            </dd>
          </div>
        ))}
      </dl>
      {warnings.map((warning) => (
        <p key={warning} class="warning">
          {warning}
        </p>
      ))}
    </li>
  );
}

/** The daemon's FreeD and OpenTrackIO outputs, and the form that adds one for the playback being shown. */
export function OutputPanel() {
  const { outputs, connection, route, follower } = useApp();
  const added = useSignal<string | undefined>(undefined);
  const playback = route.playback.value;
  const rate = follower.state.value?.settings.frame_rate;
  const protocolOf = ({ destination, protocol = "freed" }: Texts) =>
    /^\s*(\w+):\/\//.exec(destination ?? "")?.[1] ?? protocol;
  const fields = (texts: Texts) => {
    const hints: Texts = {
      rate: rate ? spokenRate(rate) : "60",
      port: protocolOf(texts) === "freed" ? undefined : "55555",
    };
    return OUTPUT_FIELDS.map((field) => ({ ...field, hint: hints[field.path] ?? field.hint }));
  };
  const more = (texts: Texts) => MORE_OUTPUT_FIELDS.filter(({ only }) => !only || only === protocolOf(texts));
  const submit = async (values: FormValues) =>
    (added.value = await outputs.add(draftOutput(playback ?? "", values)));
  let state = outputs.list.value?.length === 0 ? "Nothing is being sent." : "";
  if (!connection.session.value) state = "No connection: this list may be out of date.";
  return (
    <>
      <section>
        <h2>Outputs</h2>
        <p id="outputs-state">{state}</p>
        <ul id="output-list" class="cards">
          {outputs.list.value?.map((status) => (
            <Row key={status.output.name} status={status} added={status.output.name === added.value} />
          ))}
        </ul>
      </section>
      <section id="output-form">
        <h2 id="output-heading">Send {playback ?? "a playback"}</h2>
        <Form
          fields={fields}
          more={more}
          action="Start sending"
          resets
          disabled={connection.viewOnly.value || playback === undefined}
          submit={submit}
        />
      </section>
    </>
  );
}
