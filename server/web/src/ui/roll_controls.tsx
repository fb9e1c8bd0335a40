import { useSignal } from "@preact/signals";
import type { PlaybackState } from "../api/types";
import type { Value } from "../model/fields";
import { reportAs } from "../model/notices";
import { CHASE, CHASE_FROM, ROLL_FIELDS, SLATE } from "../model/stage_fields";
import { useApp } from "./context";
import { Form, LiveField, type FormValues } from "./field";

const trimmed = (value: Value) => (value === undefined ? undefined : String(value).trim());

function Chase({ state }: { state?: PlaybackState }) {
  const { transport, house } = useApp();
  /** It waits here while the chase is off. */
  const kept = useSignal<string | undefined>(undefined);
  const { chase_timecode: chased, start_timecode: start } = state?.settings ?? {};
  const chase = (from?: string) =>
    transport.configure({ chase_timecode: from ?? (start || house.label.peek()) });
  const toggle = (on: Value) => {
    kept.value = chased ?? kept.peek();
    const answer = on ? chase(kept.peek()) : transport.configure({ chase_timecode: undefined });
    return answer.catch(reportAs("The chase did not change"));
  };
  const move = async (from: Value) => {
    if (chased) await chase(trimmed(from));
    kept.value = trimmed(from);
  };
  return (
    <fieldset class="fields" disabled={!house.exists.value && !chased}>
      <LiveField field={CHASE} value={Boolean(chased)} store={toggle} />
      <LiveField field={{ ...CHASE_FROM, hint: start || "Now" }} value={chased ?? kept.value} store={move} />
    </fieldset>
  );
}

function Tally({ state }: { state?: PlaybackState }) {
  let text = state && state.take !== "0" ? `Last take ${state.take}` : "";
  if (state?.recording) text = `Recording take ${state.take}`;
  return (
    <small id="tally" role="status" class={state?.recording ? "recording" : ""}>
      {text}
    </small>
  );
}

/** Slate, roll, cut and chase. They work the shared playback, even while the page watches alone. */
export function RollControls() {
  const { follower, transport, control, house, route } = useApp();
  const state = follower.state.value;
  const chasing = transport.chasing.value;
  const roll = ({ run_up_s, at_timecode }: FormValues) =>
    transport.roll(run_up_s as number | undefined, trimmed(at_timecode));
  // Elsewhere Enter only stores a value, so here it must not set the camera off.
  const holdEnter = (event: KeyboardEvent) =>
    event.key === "Enter" && event.target instanceof HTMLInputElement && event.preventDefault();
  return (
    <section id="roll" onKeyDown={holdEnter}>
      <h2>
        <span class="spring">{route.playback.value ?? "No playback"}</span>
        <Tally state={follower.fresh.value ? state : undefined} />
      </h2>
      <fieldset key={state?.name} disabled={!control.mayRun.value || !follower.fresh.value}>
        <div class="fields">
          <LiveField
            field={SLATE}
            value={state?.settings.slate}
            store={(slate) => transport.configure({ slate: trimmed(slate) })}
          />
        </div>
        <Form
          fields={house.exists.value ? ROLL_FIELDS : ROLL_FIELDS.slice(0, 1)}
          start={{ run_up_s: transport.runUp.value }}
          onEdit={({ run_up_s = "" }) => (transport.runUp.value = run_up_s)}
          resets
          action="Roll"
          disabled={chasing}
          submit={roll}
        >
          <button type="button" onClick={() => transport.cut()}>
            Cut
          </button>
        </Form>
        {state?.queue
          .filter(({ at_timecode }) => at_timecode)
          .map(({ id, description, at_timecode }) => (
            <div key={id} class="actions cue">
              <p class="spring warning" role="status">
                At {at_timecode}: {description}
              </p>
              <button aria-label={`Cancel the cue at ${at_timecode}`} onClick={() => transport.cancel(id)}>
                Cancel
              </button>
            </div>
          ))}
        <Chase state={state} />
      </fieldset>
      {chasing && <p>House time moves the playhead. Turn the chase off to roll by hand.</p>}
    </section>
  );
}
