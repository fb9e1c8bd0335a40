import { useComputed } from "@preact/signals";
import { count, fixed, spokenRate } from "../model/format";
import { useApp } from "./context";

const SOURCES = { unspecified: "", time_of_day: "Time of day", ltc: "LTC", mtc: "MTC" };
const LOCKS = {
  unspecified: "",
  internal: "Internal",
  locked: "Locked",
  freewheel: "Freewheeling",
  stopped: "Stopped",
};

/** House timecode, and how far it can be trusted. */
export function HouseClock() {
  const { house, connection } = useApp();
  const label = useComputed(() => house.label.value ?? "--:--:--:--");
  const time = house.time.value;
  const facts = time?.rate && [
    SOURCES[time.source],
    `${spokenRate(time.rate)} fps${time.timecode.includes(";") ? " drop-frame" : ""}`,
    time.input,
    time.jumps !== "0" && count(Number(time.jumps), "jump"),
    time.ignored_frames !== "0" && `${count(Number(time.ignored_frames), "frame")} ignored`,
  ];
  return (
    <section id="house" data-lock={time?.lock}>
      <h2>
        House timecode
        <small id="house-lock">
          <span role="status">{connection.session.value ? time && LOCKS[time.lock] : "No connection"}</span>
          {time?.lock === "freewheel" && ` for ${fixed(time.freewheel_s, 0)} s`}
        </small>
      </h2>
      <div id="house-timecode" role="timer" aria-label="House timecode">
        {label}
      </div>
      <p id="house-source">{facts?.filter(Boolean).join(" · ")}</p>
      {house.exists.value === false && (
        <p>
          There is no house time. For the time of day, start the daemon with <code>--house-fps 25</code>. To
          lock to a signal, run <code>camrail timecode --ltc SOURCE</code>, or <code>--mtc</code>.
        </p>
      )}
      <p class="warning" role="alert">
        {time?.warning}
      </p>
    </section>
  );
}
