// What the lanes of the timeline share.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { MathUtils } from "three";
import { fixed } from "../model/format";
import { roundedS } from "../model/timing_edits";
import { useApp } from "./context";
import { onKeys, type Keys } from "./keys";
import { followPointer, isMainPress } from "./pointer";

export interface Scale {
  durationS: number;
  widthPx: number;
}

export function spanning({ durationS }: Scale, fromS: number, toS?: number) {
  const percent = (seconds: number) => `${(100 * seconds) / durationS}%`;
  return { left: percent(fromS), width: toS === undefined ? undefined : percent(Math.max(toS - fromS, 0)) };
}

/** Those that lie at least `apartPx` after the last one kept, and any that are `needed`. */
export function spaced<T>(
  scale: Scale,
  all: T[],
  timeOf: (each: T) => number,
  apartPx: number,
  needed?: (each: T) => boolean,
): T[] {
  let lastS = -Infinity;
  return all.filter((each) => {
    if (((timeOf(each) - lastS) * scale.widthPx) / scale.durationS < apartPx && !needed?.(each)) return false;
    lastS = timeOf(each);
    return true;
  });
}

export function Lane({
  name,
  kind = "",
  children,
}: {
  name?: ComponentChildren;
  kind?: string;
  children: ComponentChildren;
}) {
  return (
    <div class={`lane ${kind}`}>
      <div class="head">{name}</div>
      <div class="body">{children}</div>
    </div>
  );
}

interface SlideProps {
  scale: Scale;
  kind: string;
  label: string;
  atS: number;
  /** It has a width, up to here. */
  untilS?: number;
  within?: [leastS: number, mostS: number];
  pressed?: boolean;
  onPress?: () => unknown;
  /** Without this it stays where it is. */
  onMove?: ((toS: number) => unknown) | false;
  keys?: Keys;
  children?: ComponentChildren;
}

/** Something that is dragged along the timeline, or moved by the arrows, to whole frames. */
export function Slide({
  scale,
  kind,
  label,
  atS,
  untilS,
  within = [0, Infinity],
  pressed,
  onPress,
  onMove,
  keys = {},
  children,
}: SlideProps) {
  const fps = useApp().transport.framesASecond.value;
  const heldS = useSignal<number | undefined>(undefined);
  const landing = (timeS: number) =>
    roundedS(MathUtils.clamp(Math.ceil(Math.round(timeS * fps) / fps / 1e-3 - 1e-6) * 1e-3, ...within));
  const press = (down: PointerEvent) => {
    if (!isMainPress(down)) return;
    onPress?.();
    if (!onMove) return;
    const move = ({ clientX }: PointerEvent) =>
      (heldS.value = landing(atS + ((clientX - down.clientX) * scale.durationS) / scale.widthPx));
    followPointer(down, move, (dropped) => {
      if (dropped) onMove(heldS.peek() ?? atS);
      heldS.value = undefined;
    });
  };
  const by = (sign: number) => (event: KeyboardEvent) =>
    onMove && onMove(landing(atS + sign * (event.shiftKey ? 1 : 1 / fps)));
  const shownS = heldS.value ?? atS;
  return (
    <button
      class={`slide ${kind}${onMove ? " movable" : ""}`}
      style={spanning(scale, shownS, untilS && untilS + shownS - atS)}
      aria-label={label}
      title={label}
      aria-pressed={pressed}
      onPointerDown={press}
      onClick={(event) => event.detail === 0 && onPress?.()}
      onKeyDown={onKeys(keys, { arrowleft: by(-1), arrowright: by(1) })}
    >
      {children}
      {heldS.value !== undefined && <span class="reading">{fixed(shownS, 2)} s</span>}
    </button>
  );
}
