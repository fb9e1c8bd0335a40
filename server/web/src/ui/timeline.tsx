import { useComputed, useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { MathUtils } from "three";
import { describeBreach } from "../model/breaches";
import { fixed } from "../model/format";
import { roundStep } from "../model/track";
import { useApp } from "./context";
import { KeyLanes } from "./key_lanes";
import { editingKeys, onKeys, transportKeys } from "./keys";
import { followPointer, isMainPress } from "./pointer";
import { ShotLanes } from "./shot_lanes";
import { Lane, Slide, spaced, spanning, type Scale } from "./slide";

const LABEL_PX = 64;

function Ruler({ scale }: { scale: Scale }) {
  const { follower, transport, control, layout } = useApp();
  const stepS = roundStep((scale.durationS * LABEL_PX) / scale.widthPx);
  const marks = Array.from(
    { length: Math.max(Math.ceil(scale.durationS / stepS - 0.6), 1) },
    (_, i) => i * stepS,
  );
  const { in_s = 0, out_s = scale.durationS } = follower.state.value?.settings ?? {};
  return (
    <Lane kind="ruler">
      {marks.map((timeS) => (
        <span key={timeS} class="mark" style={spanning(scale, timeS)}>
          {Number(timeS.toPrecision(6))} s
        </span>
      ))}
      {layout.panel.value === "Playback" && control.mayRun.value && (
        <>
          <Slide
            scale={scale}
            kind="trim in_s"
            label="Move the in point"
            atS={in_s}
            within={[0, out_s]}
            onMove={(toS) => transport.mark({ in_s: toS })}
          />
          <Slide
            scale={scale}
            kind="trim out_s"
            label="Move the out point"
            atS={Math.min(out_s, scale.durationS)}
            within={[in_s, scale.durationS]}
            onMove={(toS) => transport.mark({ out_s: toS < scale.durationS - 1e-3 ? toS : undefined })}
          />
        </>
      )}
    </Lane>
  );
}

function Markers({ scale }: { scale: Scale }) {
  const markers = spaced(scale, useApp().track.value?.info.markers ?? [], ({ time_s }) => time_s, 3);
  if (markers.length === 0) return null;
  const [beforeS = 0, lastS = 0] = [markers.at(-2)?.time_s, markers.at(-1)?.time_s];
  // A name has the room up to the next marker. One near the end reads back from its flag, and shares that room.
  const splitS =
    ((scale.durationS - lastS) * scale.widthPx) / scale.durationS < LABEL_PX
      ? (beforeS + lastS) / 2
      : undefined;
  return (
    <Lane name="Markers" kind="markers">
      {markers.map(({ name, time_s }, i) => {
        const late = splitS !== undefined && i === markers.length - 1;
        const untilS =
          (i === markers.length - 2 ? splitS : undefined) ?? markers[i + 1]?.time_s ?? scale.durationS;
        return (
          <span
            key={i}
            class={late ? "marker late" : "marker"}
            title={name}
            style={late ? spanning(scale, splitS, time_s) : spanning(scale, time_s, untilS)}
          >
            {name}
          </span>
        );
      })}
    </Lane>
  );
}

function NoteFlags({ scale }: { scale: Scale }) {
  const { notes, layout, transport } = useApp();
  const shown = spaced(scale, notes.list.value, ({ time_s }) => time_s, 6);
  const open = (timeS: number) => {
    transport.leave(timeS);
    layout.panel.value = "Review";
  };
  return shown.length === 0 ? null : (
    <Lane name="Notes" kind="keys notes">
      {shown.map(({ id, time_s, text }) => (
        <Slide
          key={id}
          scale={scale}
          kind="flag"
          label={`Note: ${text}`}
          atS={Math.min(time_s, scale.durationS)}
          onPress={() => open(time_s)}
        />
      ))}
    </Lane>
  );
}

function Breaches({ scale }: { scale: Scale }) {
  const breaches = spaced(
    scale,
    useApp().breaches.value ?? [],
    ({ to }) => to.time_s,
    1,
    ({ from, to }) => to.time_s - from.time_s > scale.durationS / scale.widthPx,
  );
  return breaches.length === 0 ? null : (
    <Lane name="Past a limit" kind="breaches">
      {breaches.map((breach, i) => (
        <span
          key={i}
          class="breach"
          role="img"
          aria-label={describeBreach(breach)}
          style={spanning(scale, breach.from.time_s, breach.to.time_s)}
        />
      ))}
    </Lane>
  );
}

/** Draws in a box of 1,000 by 100, which the browser stretches. */
function Graph({
  scale,
  name,
  value,
  unit,
}: {
  scale: Scale;
  name: string;
  value: "speed_mps" | "bank_deg";
  unit: string;
}) {
  const { track, camera } = useApp();
  const now = useComputed(() => (camera.value ? fixed(camera.value[value], 1) + unit : ""));
  const path = track.value?.path ?? [];
  const peak = Math.max(0, ...path.map((frame) => Math.abs(frame[value])));
  const [zero, height] = value === "bank_deg" ? [50, 42 / Math.max(peak, 1)] : [100, 84 / (peak || 1)];
  const points = path
    .map((frame) => `${(1000 * frame.time_s) / scale.durationS},${zero - height * frame[value]}`)
    .join(" ");
  return (
    <Lane
      name={
        <>
          <span>{name}</span>
          <b>{now}</b>
          <small>
            peak {fixed(peak, 1)}
            {unit}
          </small>
        </>
      }
      kind={`graph ${value}`}
    >
      <svg viewBox="0 0 1000 100" preserveAspectRatio="none" aria-hidden="true">
        <polygon points={`-9,${zero} ${points} 1009,${zero}`} />
        <polyline points={points} />
      </svg>
    </Lane>
  );
}

/** It lies under the lanes, and takes every press that misses what is on them. */
function Scrub({ scale, onWidth }: { scale: Scale; onWidth: (widthPx: number) => void }) {
  const app = useApp();
  const { transport, follower, solo } = app;
  const bar = useRef<HTMLDivElement>(null);
  const heldS = useSignal<number | undefined>(undefined);
  useLayoutEffect(() => {
    if (bar.current)
      new ResizeObserver(([entry]) => onWidth(entry?.contentRect.width ?? 1)).observe(bar.current);
  }, []);
  const seek = ({ clientX }: PointerEvent) => {
    const { left = 0, width = 1 } = bar.current?.getBoundingClientRect() ?? {};
    transport.seek((heldS.value = scale.durationS * MathUtils.clamp((clientX - left) / width, 0, 1)));
  };
  const press = (down: PointerEvent) => {
    if (!isMainPress(down)) return;
    seek(down);
    followPointer(down, seek, () => (heldS.value = undefined));
  };
  const nowS = useComputed(() => (heldS.value ?? transport.timeS.value).toFixed(3));
  const { in_s = 0, out_s = scale.durationS } =
    (solo.on.value ? undefined : follower.state.value?.settings) ?? {};
  return (
    <>
      <div
        ref={bar}
        id="scrub"
        role="slider"
        tabIndex={0}
        aria-label="Playhead, in seconds"
        aria-valuemin={0}
        aria-valuemax={Number(scale.durationS.toFixed(3))}
        aria-valuenow={Number(nowS.value)}
        onPointerDown={press}
        onKeyDown={onKeys(transportKeys(app), editingKeys(app))}
      />
      <div class="over">
        <span class="outside" style={spanning(scale, 0, in_s)} />
        <span class="outside" style={spanning(scale, Math.min(out_s, scale.durationS), scale.durationS)} />
        <div
          id="playhead"
          class={solo.on.value ? "alone" : ""}
          style={{ translate: `${Math.min((100 * Number(nowS.value)) / scale.durationS, 100)}%` }}
        />
      </div>
    </>
  );
}

/** The lanes for editing show only beside the panel that edits. */
export function Timeline() {
  const { track, follower, editor, layout, editable } = useApp();
  const widthPx = useSignal(1000);
  const durationS =
    useComputed(() => track.value?.info.duration_s ?? follower.state.value?.duration_s ?? 1).value || 1;
  const scale = { durationS, widthPx: widthPx.value };
  const [doc, editing] = [track.value && editor.doc.value, layout.panel.value === "Edit"];
  return (
    <div id="timeline">
      <Scrub scale={scale} onWidth={(width) => (widthPx.value = width || 1)} />
      <Ruler scale={scale} />
      {doc?.isRail === false && <ShotLanes scale={scale} doc={doc} editing={editing && editable.value} />}
      <Markers scale={scale} />
      <NoteFlags scale={scale} />
      {doc?.isRail && editing && <KeyLanes scale={scale} doc={doc} />}
      <Breaches scale={scale} />
      <Graph scale={scale} name="Speed" value="speed_mps" unit=" m/s" />
      {!editing && (track.value?.path.some(({ bank_deg }) => Math.abs(bank_deg) > 0.05) ?? false) && (
        <Graph scale={scale} name="Bank" value="bank_deg" unit="°" />
      )}
    </div>
  );
}
