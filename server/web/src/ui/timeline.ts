import { computed, effect, signal, type ReadonlySignal } from "@preact/signals-core";
import { MathUtils } from "three";
import type { App } from "../model/app";
import { roundStep } from "../model/track";
import { bindText, byId, element, followPointer } from "./dom";
import { brief, fixed } from "./format";

const RULER_MARKS = 12;
const MOST_MARKERS = 1000;

type Duration = ReadonlySignal<number>;

function spanning(node: HTMLElement, durationS: number, fromS: number, toS?: number): HTMLElement {
  node.style.left = `${(100 * fromS) / durationS}%`;
  if (toS !== undefined) node.style.width = `${(100 * (toS - fromS)) / durationS}%`;
  return node;
}

function mountRuler({ follower }: App, duration: Duration): void {
  effect(() => {
    const step = roundStep(duration.value / RULER_MARKS);
    const marks = Array.from({ length: Math.ceil(duration.value / step - 0.3) }, (_, i) =>
      spanning(element("span", "", `${brief(i * step)} s`), duration.value, i * step),
    );
    byId("ruler").replaceChildren(...marks);
  });
  effect(() => {
    const { in_s = 0, out_s = duration.value } = follower.state.value?.settings ?? {};
    spanning(byId("before-in"), duration.value, 0, in_s);
    spanning(byId("after-out"), duration.value, Math.min(out_s, duration.value), duration.value);
  });
}

function mountEvents({ source }: App, duration: Duration): void {
  effect(() => {
    const info = source.track.value?.info;
    const stored = source.sequence.value;
    const starts = stored?.info.shot_starts_s ?? [];
    const clips = (stored?.sequence.shots ?? (info ? [{ rail: info.name }] : [])).flatMap((shot, i) => {
      const fromS = starts[i] ?? 0;
      const clip = spanning(
        element("span", "clip", shot.rail),
        duration.value,
        fromS,
        starts[i + 1] ?? duration.value,
      );
      if (!("blend_s" in shot && shot.blend_s)) return [clip];
      return [clip, spanning(element("span", "blend"), duration.value, fromS, fromS + shot.blend_s)];
    });
    byId("clips").replaceChildren(...clips);
    const markers = info?.markers.slice(0, MOST_MARKERS) ?? [];
    byId("markers").replaceChildren(
      ...markers.map(({ name, time_s }, i) => {
        // A name has the room up to the next marker; one near the end reads back from its flag.
        const late = i === markers.length - 1 && time_s > 0.92 * duration.value;
        const flag = element("span", late ? "marker late" : "marker", element("span", "", name));
        flag.title = name;
        return spanning(flag, duration.value, time_s, markers[i + 1]?.time_s ?? duration.value);
      }),
    );
  });
}

/** Draws in a box of 1,000 by 100, which the browser stretches. */
function mountGraph(
  app: App,
  duration: Duration,
  key: "speed_mps" | "bank_deg",
  id: string,
  unit: string,
): void {
  const signed = key === "bank_deg";
  effect(() => {
    const path = app.source.track.value?.path ?? [];
    const peak = Math.max(0, ...path.map((frame) => Math.abs(frame[key])));
    const [zero, scale] = signed ? [50, 42 / Math.max(peak, 1)] : [100, 84 / (peak || 1)];
    const points = path.map(
      (frame) => `${(1000 * frame.time_s) / duration.value},${zero - scale * frame[key]}`,
    );
    const outline = `-9,${zero} ${points.join(" ")} 1009,${zero}`;
    byId(`${id}-line`, SVGPolylineElement).setAttribute("points", points.join(" "));
    byId(`${id}-area`, SVGPolygonElement).setAttribute("points", outline);
    byId(`${id}-peak`).textContent = path.length > 0 ? `peak ${fixed(peak, 1)}${unit}` : "";
  });
  bindText(`${id}-now`, () => (app.camera.value ? fixed(app.camera.value[key], 1) + unit : ""));
}

function mountScrub({ connection, follower, transport }: App, duration: Duration): void {
  const bar = byId("scrub");
  const heldS = signal<number | undefined>(undefined);
  const seek = ({ clientX }: PointerEvent) => {
    const { left, width } = bar.getBoundingClientRect();
    heldS.value = duration.peek() * MathUtils.clamp((clientX - left) / width, 0, 1);
    transport.seek(heldS.value);
  };
  bar.addEventListener("pointerdown", (down) => {
    if (down.button !== 0 || connection.viewOnly.peek()) return;
    seek(down);
    followPointer(bar, down, seek, () => (heldS.value = undefined));
  });
  effect(() => {
    const timeS = heldS.value ?? follower.frame.value?.time_s ?? 0;
    byId("playhead").style.translate = `${Math.min((100 * timeS) / duration.value, 100)}%`;
    bar.setAttribute("aria-valuenow", timeS.toFixed(3));
    bar.setAttribute("aria-valuemax", duration.value.toFixed(3));
  });
}

/** The scrub bar, with markers and cuts, over graphs of speed and bank. */
export function mountTimeline(app: App): void {
  const duration = computed(() => {
    const track = app.source.track.value;
    return (track?.draft ? track.info.duration_s : app.transport.durationS) || 1;
  });
  mountRuler(app, duration);
  mountEvents(app, duration);
  mountGraph(app, duration, "speed_mps", "speed", " m/s");
  mountGraph(app, duration, "bank_deg", "bank", "°");
  mountScrub(app, duration);
}
