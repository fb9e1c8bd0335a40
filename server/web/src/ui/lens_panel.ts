import { computed, effect } from "@preact/signals-core";
import type { Frame } from "../api/types";
import type { App } from "../model/app";
import { bindText, byId, element, onChoice } from "./dom";
import { brief, fixed } from "./format";

const READOUTS: [label: string, unit: string, text: (frame: Frame) => string][] = [
  ["Focal", "mm", (frame) => fixed(frame.focal_length_mm, 1)],
  ["Stop", "", (frame) => `ƒ/${fixed(frame.f_stop, 1)}`],
  ["Focus", "m", (frame) => fixed(frame.focus_distance_m, 1)],
  ["Height", "m", (frame) => fixed(frame.position[1], 2)],
  ["Pan", "°", (frame) => fixed(frame.pan_deg, 1)],
  ["Tilt", "°", (frame) => fixed(frame.tilt_deg, 1)],
  ["Roll", "°", (frame) => fixed(frame.camera_roll_deg, 1)],
];

function mountSlate({ source, route, library, follower, camera }: App): void {
  bindText("title", () => {
    const entry = source.entry.value;
    if (entry) return entry.title || entry.name;
    if (!library.entries.value) return "";
    const name = route.source.value ?? route.playback.value;
    return name === undefined ? "No rails yet: create one with “New rail”" : `There is no “${name}” here`;
  });
  bindText("subtitle", () => {
    const entry = source.entry.value;
    const shot = camera.value?.shot;
    const pinned = follower.state.value?.settings.pinned_revision;
    return entry
      ? [
          entry.name,
          `revision ${entry.revision}`,
          pinned && `playback pinned to revision ${pinned}`,
          shot && `shot ${shot.index + 1}, ${shot.rail}`,
          source.track.value?.draft && "previewing a move",
        ]
          .filter(Boolean)
          .join(" · ")
      : "";
  });
  effect(() => {
    document.title = source.entry.value ? `${source.entry.value.name} · camrail` : "camrail";
  });
}

/** What surrounds the view through the lens: the slate, the gate with its guides, and the readouts. */
export function mountLensPanel(app: App): void {
  const { camera } = app;
  mountSlate(app);
  const width = computed(() => camera.value?.sensor_width_mm ?? 36);
  const height = computed(() => camera.value?.sensor_height_mm ?? 20.25);
  effect(() => byId("lens").style.setProperty("--aspect", String(width.value / height.value)));
  bindText("sensor", () => `${width.value} × ${height.value} mm · ${brief(width.value / height.value)}:1`);
  onChoice("guide-choice", (choice) => {
    const guides = byId("guides");
    guides.hidden = choice === "off";
    guides.style.setProperty("--mask", choice === "sensor" ? "var(--aspect)" : choice);
  });
  for (const [label, unit, text] of READOUTS) {
    const value = element("span");
    bindText(value, () => (camera.value ? text(camera.value) : "–"));
    const figure = element("dd", "", value, element("span", unit === "°" ? "" : "unit", unit));
    byId("readouts").append(element("div", "", element("dt", "", label), figure));
  }
}
