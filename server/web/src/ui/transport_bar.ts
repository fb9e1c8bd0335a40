import { effect } from "@preact/signals-core";
import type { App } from "../model/app";
import { bindText, byId, onChoice, onClick } from "./dom";
import { brief, fixed } from "./format";

const MODES = { paused: "Paused", pre_roll: "Pre-roll", playing: "Playing", driven: "Driven" };

export function mountTransport({ follower, transport }: App): void {
  const { state, frame } = follower;
  onClick("previous", () => transport.skip(-1));
  onClick("step-back", () => transport.step(-1));
  onClick("step-on", () => transport.step(1));
  onClick("next", () => transport.skip(1));
  const play = onClick("play", () => transport.toggle());
  effect(() => {
    play.setAttribute("aria-label", transport.rolling ? "Pause" : "Play");
    byId("mode").dataset.mode = state.value?.mode ?? "";
  });
  bindText("timecode", () => frame.value?.timecode || "--:--:--:--");
  bindText("seconds", () =>
    frame.value ? `${fixed(frame.value.time_s, 2)} / ${fixed(transport.durationS, 2)} s` : "",
  );
  bindText("mode", () => {
    const rate = state.value?.settings.rate ?? 1;
    return state.value ? MODES[state.value.mode] + (rate === 1 ? "" : ` ${brief(rate)}×`) : "";
  });

  const loop = onChoice("loop", (choice) => transport.configure({ loop: choice }));
  const rate = onChoice("frame-rate", (choice) => {
    if (choice) transport.configure({ frame_rate: choice });
    else transport.configure({}, ["frame_rate"]);
  });
  // Choosing sends a command, and what is shown is always what the daemon last said.
  const showSettings = () => {
    const settings = state.value?.settings;
    const { numerator, denominator } = settings?.frame_rate ?? {};
    const value = numerator ? `${numerator}/${denominator || 1}` : "";
    if (![...rate.options].some((option) => option.value === value)) {
      rate.add(new Option(`${brief(transport.framesASecond)} fps`, value));
    }
    rate.value = value;
    loop.value = settings?.loop ?? "once";
  };
  effect(showSettings);
  for (const select of [loop, rate]) select.addEventListener("change", showSettings);
}
