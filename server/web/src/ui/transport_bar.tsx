import { useComputed } from "@preact/signals";
import { brief, fixed } from "../model/format";
import { useApp } from "./context";
import { IconButton } from "./parts";

const MODES = {
  unspecified: "",
  paused: "Paused",
  pre_roll: "Pre-roll",
  playing: "Playing",
  driven: "Driven",
};

export function TransportBar() {
  const { follower, transport, frame, solo, track, connection } = useApp();
  const timecode = useComputed(() => frame.value?.timecode || "--:--:--:--");
  const seconds = useComputed(() => {
    const durationS = track.value?.info.duration_s ?? follower.state.value?.duration_s;
    return frame.value && durationS !== undefined
      ? `${fixed(frame.value.time_s, 2)} / ${fixed(durationS, 2)} s`
      : "";
  });
  const [rate, alone, state] = [transport.rate.value, solo.on.value, follower.state.value];
  let mode = connection.session.value ? "" : "No connection";
  if (alone) mode = `${rate === 0 ? "Paused" : "Playing"} alone`;
  else if (state && follower.fresh.value) mode = transport.chasing.value ? "Chasing" : MODES[state.mode];
  if (rate !== 0 && rate !== 1) mode += ` ${brief(rate)}×`;
  const pending = !alone && follower.fresh.value && state?.queue[0];
  const idle = !useComputed(() => frame.value !== undefined).value;
  return (
    <div id="transport">
      <div class="counter">
        <span id="timecode">{timecode}</span>
        <span id="seconds">{seconds}</span>
        <span id="mode" role="status" class={rate !== 0 && !alone ? "rolling" : ""}>
          {mode}
        </span>
        {pending && (
          <span id="pending" role="status">
            Pending: {pending.description}
            {pending.at_timecode && ` at ${pending.at_timecode}`}
          </span>
        )}
      </div>
      <fieldset class="buttons" disabled={idle && !alone}>
        <IconButton
          icon="first"
          label="Previous marker"
          title="Previous marker or cut (↑)"
          onClick={() => transport.skip(-1)}
        />
        <IconButton
          icon="left"
          label="Back one frame"
          title="Back one frame (←)"
          onClick={() => transport.step(-1)}
        />
        <IconButton
          id="play"
          icon={rate === 0 ? "play" : "pause"}
          label={rate === 0 ? "Play" : "Pause"}
          title="Play or pause (Space). J, K and L shuttle"
          onClick={() => transport.toggle()}
        />
        <IconButton
          icon="right"
          label="On one frame"
          title="On one frame (→)"
          onClick={() => transport.step(1)}
        />
        <IconButton
          icon="last"
          label="Next marker"
          title="Next marker or cut (↓)"
          onClick={() => transport.skip(1)}
        />
      </fieldset>
      <button
        id="alone"
        class={alone ? "primary" : ""}
        disabled={idle && !alone}
        title={
          alone ? "Follow the shared playhead again" : "Scrub and play without moving anyone else’s playhead"
        }
        onClick={() => (alone ? transport.rejoin() : transport.leave())}
      >
        {alone ? "Rejoin" : "Watch alone"}
      </button>
    </div>
  );
}
