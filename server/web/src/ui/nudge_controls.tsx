import { useRef } from "preact/hooks";
import type { Vec3 } from "../api/types";
import type { Value } from "../model/fields";
import { GLIDE, LOOK_POINT, LOOK_SHARE, NUDGE_FIELDS, type NudgeField } from "../model/stage_fields";
import { useApp } from "./context";
import { LiveField } from "./field";

/** A store that cannot be refused at once. */
const noting = (note: (value: number | undefined) => unknown) => (value: Value) =>
  Promise.resolve(note(value as number | undefined));

/** A slider and its number. The travel grows to hold a value from elsewhere, and never shrinks under a finger. */
function Fader({ field, onValue }: { field: NudgeField; onValue: (value: number) => void }) {
  const { label, path, unit = "", rest, step, doubles } = field;
  const value = useApp().hand.nudge.value[path] ?? rest;
  const place = doubles ? Math.log2(value) : value;
  const travel = useRef(field.travel);
  const [least, most] = (travel.current = [
    Math.min(travel.current[0], Math.floor(place)),
    Math.max(travel.current[1], Math.ceil(place)),
  ]);
  const slide = (to: number) => onValue(doubles ? Number((2 ** to).toPrecision(4)) : to);
  return (
    <div class={value === rest ? "fader" : "fader moved"}>
      <span class="caption" aria-hidden="true">
        {label}
      </span>
      <input
        type="range"
        aria-label={`Slide ${label}`}
        aria-valuetext={`${value}${unit}`}
        min={least}
        max={most}
        step={step}
        value={place}
        onInput={(event) => slide(event.currentTarget.valueAsNumber)}
      />
      <LiveField
        field={{ ...field, hint: String(rest) }}
        value={value === rest ? undefined : value}
        store={noting((typed) => onValue(typed ?? rest))}
      />
    </div>
  );
}

export function NudgeControls() {
  const { hand, control, follower, solo, route } = useApp();
  const lookAlong = (axis: number, to = 0) =>
    hand.look(
      hand.nudge.peek().look_at_share ?? 0,
      hand.point.peek().map((part, i) => (i === axis ? to : part)) as Vec3,
    );
  return (
    <fieldset id="nudge" key={route.playback.value} disabled={!control.mayRun.value || !follower.fresh.value}>
      {solo.on.value && <p class="warning">You are watching alone, so your picture shows no nudge.</p>}
      {NUDGE_FIELDS.map((field) => (
        <Fader key={field.path} field={field} onValue={(value) => hand.set({ [field.path]: value })} />
      ))}
      <Fader field={LOOK_SHARE} onValue={(share) => hand.look(share)} />
      <div class="fields">
        {LOOK_POINT.map((field, axis) => (
          <LiveField
            key={field.path}
            field={field}
            value={hand.point.value[axis] || undefined}
            store={noting((to) => lookAlong(axis, to))}
          />
        ))}
        <LiveField field={GLIDE} value={hand.glideS.value} store={noting((s) => (hand.glideS.value = s))} />
        <button class="columns-2" onClick={() => hand.clear()}>
          Clear the nudge
        </button>
      </div>
    </fieldset>
  );
}
