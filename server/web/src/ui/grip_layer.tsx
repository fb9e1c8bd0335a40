import { useSignal } from "@preact/signals";
import { Plane, Vector3, type Vector2 } from "three";
import { nameOf } from "../model/control";
import { OWN } from "../model/document";
import type { Grip } from "../model/grips";
import { Placement } from "../model/placement";
import type { OrbitView } from "../scene/orbit_view";
import { useApp } from "./context";
import { editingKeys, onKeys, type Keys } from "./keys";
import { followPointer, isMainPress } from "./pointer";

/** Among more grips than this, those that would touch an earlier one are left out. */
const FEW = 40;
const APART_PX = 22;
const ARM_PX = 46;
/** Near the horizon a pixel is miles of floor, so a drag goes only this many times as far from the eye. */
const FURTHEST_REACH = 10;
const NUDGE_M = 0.1;
const UP = new Vector3(0, 1, 0);

const placed = ({ x, y }: Vector2) => ({ translate: `${x}px ${y}px` });

/** The grips that can be told apart, in their own order. */
function thinned(all: { grip: Grip; spot: Vector2 }[], needed: (grip: Grip) => boolean): typeof all {
  if (all.length <= FEW) return all;
  const kept = all.filter(({ grip }) => needed(grip));
  for (const each of all) {
    if (kept.every(({ spot }) => spot.distanceTo(each.spot) >= APART_PX)) kept.push(each);
  }
  return all.filter((each) => kept.includes(each));
}

/** The rail's points, targets, tangents and marker names, as elements over the orbit view. */
export function GripLayer({ view }: { view: OrbitView }) {
  const app = useApp();
  const { drag, editor, editable, selection, track } = app;
  /** The grip that was last pressed, if it is not its point. */
  const chosen = useSignal<string | undefined>(undefined);
  if (!view.vantage.value) return null;
  const grips = view.grips.value;
  const selected = selection.id.value ?? OWN;
  const active =
    grips.find(({ key, id }) => key === chosen.value && id === selected) ??
    grips.find(({ key }) => key === selected);
  const placement = new Placement(editor.doc.value?.settings ?? {});

  const choose = (grip: Grip) => {
    chosen.value = grip.key;
    selection.id.value = grip.id === OWN ? undefined : grip.id;
  };
  /** Along `axis`, or else over the floor. */
  const press = (down: PointerEvent, { key }: Grip, axis = down.shiftKey ? UP : undefined) => {
    if (!isMainPress(down)) return;
    (down.currentTarget as HTMLElement).focus({ preventScroll: true });
    // Taking the focus may have stored a typed value, which moves the grip.
    const grip = view.grips.peek().find((each) => each.key === key);
    if (!grip) return;
    choose(grip);
    if (!editable.peek()) return;
    const toEye = view.eye.clone().sub(grip.at);
    const plane = new Plane().setFromNormalAndCoplanarPoint(
      axis ? toEye.clone().projectOnPlane(axis).normalize() : UP,
      grip.at,
    );
    const pointOn = (event: PointerEvent) => view.rayAt(event).intersectPlane(plane, new Vector3());
    const grabbed = pointOn(down) ?? grip.at;
    drag.begin(grip);
    const move = (event: PointerEvent) => {
      const to = pointOn(event);
      if (!to || to.distanceTo(view.eye) > FURTHEST_REACH * toEye.length()) return;
      drag.move(axis ? to.sub(grabbed).projectOnVector(axis) : to.sub(grabbed).setY(0));
    };
    followPointer(down, move, (dropped) => void drag.end(dropped));
  };
  const nudges = (grip: Grip): Keys => {
    const by = (axis: number, sign: number) => (event: KeyboardEvent) => {
      const step = placement.axis(axis).multiplyScalar(sign * NUDGE_M * (event.shiftKey ? 10 : 1));
      if (editable.peek())
        void editor.change(`Move ${grip.label.toLowerCase()}`, (draft) => grip.move(draft, step));
    };
    return {
      arrowright: by(0, 1),
      arrowleft: by(0, -1),
      arrowup: by(1, 1),
      arrowdown: by(1, -1),
      pageup: by(2, 1),
      pagedown: by(2, -1),
    };
  };
  const arms = (grip: Grip, spot: Vector2) =>
    ["X", "Y", "Z"].map((name, index) => {
      const axis = placement.axis(index);
      const arm = view
        .project(grip.at.clone().addScaledVector(axis, view.eye.distanceTo(grip.at) / 100))
        ?.sub(spot);
      // One that points at the eye cannot be dragged along.
      if (!arm || Math.abs(view.eye.clone().sub(grip.at).normalize().dot(axis)) > 0.98) return null;
      const style = { ...placed(spot.clone().add(arm.setLength(ARM_PX))), "--angle": `${arm.angle()}rad` };
      return (
        <button
          key={name}
          class={`arm ${name}`}
          style={style}
          tabIndex={-1}
          aria-label={`Move along ${name}`}
          onPointerDown={(down) => press(down, grip, axis)}
          onKeyDown={onKeys(nudges(grip), editingKeys(app))}
        >
          {name}
        </button>
      );
    });

  const holders = (grip: Grip) =>
    selection.others.value
      .filter(({ id }) => id === grip.key)
      .map(({ client }) => nameOf(client))
      .join(", ");
  const seen = grips.flatMap((grip) => {
    const spot = view.project(grip.at);
    return spot ? [{ grip, spot }] : [];
  });
  const activeSpot = active && view.project(active.at);
  return (
    <div id="handles">
      {track.value?.markers.map(({ name, frame }) => {
        const spot = view.project(new Vector3(...frame.position));
        return (
          spot && (
            <span key={`${name} ${frame.time_s}`} class="marker-label" style={placed(spot)}>
              {name}
            </span>
          )
        );
      })}
      {thinned(seen, (grip) => grip.id === selected || holders(grip) !== "").map(({ grip, spot }) => (
        <button
          key={grip.key}
          class={`handle ${grip.kind}`}
          style={placed(spot)}
          aria-label={grip.label}
          title={grip.label}
          aria-pressed={grip === active}
          onClick={() => choose(grip)}
          onPointerDown={(down) => press(down, grip)}
          onKeyDown={onKeys(grip === active ? { ...nudges(grip), ...editingKeys(app) } : {})}
        >
          {holders(grip) && <span class="holder">{holders(grip)}</span>}
        </button>
      ))}
      {activeSpot && editable.value && arms(active, activeSpot)}
    </div>
  );
}
