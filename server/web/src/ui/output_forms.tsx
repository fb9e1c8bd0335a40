// The forms that add an output, and that change one as it sends.
import { useLayoutEffect, useRef } from "preact/hooks";
import type { OutputStatus } from "../api/types";
import { MORE_OUTPUT_FIELDS, OUTPUT_FIELDS, OUTPUT_PLAYBACK } from "../model/form_fields";
import { spokenRate } from "../model/format";
import { draftChange, draftOutput, outputValues } from "../model/output_draft";
import { useApp } from "./context";
import { Form, type FormValues, type Texts } from "./field";

const protocolOf = ({ destination, protocol = "freed" }: Texts) =>
  /^\s*(\w+):\/\//.exec(destination ?? "")?.[1] ?? protocol;

const moreFields = (texts: Texts) =>
  MORE_OUTPUT_FIELDS.filter(({ only }) => !only || only === protocolOf(texts));

const mainFields = (usualRate: string) => (texts: Texts) => {
  const hints: Texts = {
    rate: texts.timecode === "house" ? "House" : usualRate,
    port: protocolOf(texts) === "freed" ? undefined : "55555",
  };
  return OUTPUT_FIELDS.map((field) => ({ ...field, hint: hints[field.path] ?? field.hint }));
};

/** For the playback being shown. */
export function AddOutputForm({ onAdded }: { onAdded: (name: string | undefined) => unknown }) {
  const { outputs, connection, route, follower } = useApp();
  const playback = route.playback.value;
  const rate = follower.state.value?.settings.frame_rate;
  return (
    <Form
      fields={mainFields(rate ? spokenRate(rate) : "60")}
      more={moreFields}
      action="Start sending"
      resets
      disabled={connection.viewOnly.value || playback === undefined}
      submit={async (values) => onAdded(await outputs.add(draftOutput(playback ?? "", values)))}
    />
  );
}

export function ChangeOutputForm({
  output,
  onClose,
}: {
  output: OutputStatus["output"];
  onClose: () => void;
}) {
  const { outputs, connection } = useApp();
  const opened = useRef(output).current;
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => holder.current?.querySelector("select")?.focus(), []);
  const submit = async (values: FormValues) => {
    const change = draftChange(opened, values);
    if (change.fields.length > 0) await outputs.change(change);
    onClose();
  };
  return (
    <div ref={holder} onKeyDown={(event) => event.key === "Escape" && onClose()}>
      <Form
        fields={mainFields("Default")}
        more={(texts) => moreFields(texts).map((field) => (field.path === "name" ? OUTPUT_PLAYBACK : field))}
        start={Object.fromEntries(
          Object.entries(outputValues(opened)).map(([path, value]) => [path, value?.toString()]),
        )}
        action="Apply"
        disabled={connection.viewOnly.value}
        submit={submit}
      >
        <button type="button" onClick={onClose}>
          Cancel
        </button>
      </Form>
    </div>
  );
}
