// How the outputs are doing, as both the Outputs and the Stage panel show it.
import type { OutputStatus } from "../api/types";
import { useApp } from "./context";

const COUNTS = [
  ["sent_frames", "Sent"],
  ["missed_frames", "Missed"],
  ["clamped_frames", "Clamped"],
] as const;

export function OutputsState() {
  const { outputs, connection } = useApp();
  let state = outputs.list.value?.length === 0 ? "Nothing is being sent." : "";
  if (!connection.session.value) state = "No connection: this list may be out of date.";
  return <p id="outputs-state">{state}</p>;
}

export function Sending({ name }: { name: string }) {
  const sending = useApp().outputs.sending.value.get(name);
  return (
    <span class={sending ? "light on" : "light"} role="status">
      {sending !== undefined && (sending ? "Sending" : "Not sending")}
    </span>
  );
}

export function OutputCounts({ status }: { status: OutputStatus }) {
  return (
    <>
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
      {status.sender && <p class="facts sender">Sent by {status.sender}</p>}
      {status.warnings.map((warning) => (
        <p key={warning} class="warning">
          {warning}
        </p>
      ))}
    </>
  );
}
