import { useComputed, useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Frame } from "../api/types";
import type { Motion } from "../model/flight";
import { brief, fixed } from "../model/format";
import { createLensView } from "../scene/lens_view";
import { useApp } from "./context";
import { editingKeys, focusView, onKeys, transportKeys } from "./keys";
import { followPointer, isMainPress } from "./pointer";

const READOUTS: [label: string, unit: string, text: (frame: Frame) => string][] = [
  ["Focal", "mm", (frame) => fixed(frame.focal_length_mm, 1)],
  ["Stop", "", (frame) => `ƒ/${fixed(frame.f_stop, 1)}`],
  ["Focus", "m", (frame) => fixed(frame.focus_distance_m, 1)],
  ["Height", "m", (frame) => fixed(frame.position[1], 2)],
  ["Pan", "", (frame) => `${fixed(frame.pan_deg, 1)}°`],
  ["Tilt", "", (frame) => `${fixed(frame.tilt_deg, 1)}°`],
  ["Roll", "", (frame) => `${fixed(frame.camera_roll_deg, 1)}°`],
];
const GUIDES = {
  sensor: "Guides: full sensor",
  "2.39": "Guides: 2.39:1",
  "1.85": "Guides: 1.85:1",
  "1.7778": "Guides: 16:9",
  "1.3333": "Guides: 4:3",
  "1.0": "Guides: 1:1",
  "0.5625": "Guides: 9:16",
  off: "No guides",
};
/** By where a key is, whatever the keyboard's layout. */
const FLIGHT_KEYS: Partial<Record<string, Motion>> = {
  KeyW: "forward",
  KeyS: "back",
  KeyA: "left",
  KeyD: "right",
  KeyE: "up",
  KeyQ: "down",
  ArrowLeft: "pan left",
  ArrowRight: "pan right",
  ArrowUp: "tilt up",
  ArrowDown: "tilt down",
  KeyX: "zoom in",
  KeyZ: "zoom out",
  ShiftLeft: "hurry",
  ShiftRight: "hurry",
};
const PADS: [Motion, string][] = [
  ["left", "←"],
  ["forward", "↑"],
  ["back", "↓"],
  ["right", "→"],
  ["up", "Up"],
  ["down", "Down"],
  ["zoom out", "−"],
  ["zoom in", "+"],
];

function Readout({ label, unit, text }: { label: string; unit: string; text: (frame: Frame) => string }) {
  const { camera } = useApp();
  const shown = useComputed(() => (camera.value ? text(camera.value) : "–"));
  return (
    <div>
      <dt>{label}</dt>
      <dd>
        {shown}
        <span class="unit">{unit}</span>
      </dd>
    </div>
  );
}

function FlightTools() {
  const { flight } = useApp();
  const pad = ([motion, text]: [Motion, string]) => {
    const press = (event: PointerEvent) => {
      followPointer(
        event,
        () => undefined,
        () => flight.hold(motion, false),
      );
      flight.hold(motion, true);
    };
    return (
      <button
        key={motion}
        tabIndex={-1}
        aria-label={`Fly ${motion}`}
        onPointerDown={press}
        onPointerUp={focusView}
      >
        {text}
      </button>
    );
  };
  const thenFly = (action: () => void) => () => {
    action();
    focusView();
  };
  return (
    <div class="flight">
      <div class="group pads">{PADS.map(pad)}</div>
      <p class="spring keys">Drag to look · W A S D move · Q E down, up · Z X zoom</p>
      <button title="Bring the selected point here (R)" onClick={thenFly(() => flight.replacePoint())}>
        Replace point
      </button>
      <button
        class="primary"
        title="Add a point here, with this aim and lens (P)"
        onClick={thenFly(() => flight.addPoint())}
      >
        Set point
      </button>
    </div>
  );
}

/** The view through the lens, in which the camera can also be flown. */
export function Lens() {
  const app = useApp();
  const { camera, flight, editable, source, stage, painters } = app;
  const canvas = useRef<HTMLCanvasElement>(null);
  const failure = useSignal("");
  const guides = useSignal("sensor");
  useLayoutEffect(() => {
    try {
      if (canvas.current) painters.add(createLensView(canvas.current, app, stage));
    } catch {
      failure.value = "The views need WebGL 2.";
    }
  }, []);
  const width = useComputed(() => camera.value?.sensor_width_mm ?? 36).value;
  const height = useComputed(() => camera.value?.sensor_height_mm ?? 20.25).value;
  const blank = useComputed(() => !camera.value).value;
  const flyable = useComputed(() => editable.value && source.doc.value?.isRail === true).value && !blank;
  const flying = flight.on.value;

  const toggleFlight = () => {
    const frame = camera.peek();
    if (flying) flight.stop();
    else if (frame && flyable) flight.start(frame);
    focusView();
  };
  const flightKeys = {
    p: () => flight.addPoint(),
    enter: () => flight.addPoint(),
    r: () => flight.replacePoint(),
    escape: toggleFlight,
  };
  const keys = onKeys({ v: toggleFlight }, flying ? flightKeys : transportKeys(app), editingKeys(app));
  const onKeyDown = (event: KeyboardEvent) => {
    const motion = flying && !event.ctrlKey && !event.metaKey && FLIGHT_KEYS[event.code];
    if (!motion) {
      keys(event);
      return;
    }
    event.preventDefault();
    flight.hold(motion, true);
  };
  const look = (down: PointerEvent) => {
    if (!flying || !isMainPress(down)) return;
    let last = down;
    const degreesAPixel = (camera.peek()?.vertical_fov_deg ?? 30) / (canvas.current?.clientHeight ?? 1);
    followPointer(down, (event) => {
      flight.turn(
        (event.clientX - last.clientX) * degreesAPixel,
        (last.clientY - event.clientY) * degreesAPixel,
      );
      last = event;
    });
  };
  const zoom = (event: WheelEvent) => {
    if (!flying) return;
    event.preventDefault();
    flight.turn(0, 0, event.deltaY < 0 ? 1.05 : 1 / 1.05);
  };
  return (
    <section id="lens" style={{ "--aspect": String(width / height) }}>
      <div class="screen">
        <div
          id="gate"
          class={flying ? "flying" : ""}
          role="application"
          aria-label="Through the lens"
          tabIndex={0}
          onKeyDown={onKeyDown}
          onKeyUp={(event) => FLIGHT_KEYS[event.code] && flight.hold(FLIGHT_KEYS[event.code], false)}
          onBlur={() => flight.hold(undefined, false)}
          onPointerDown={look}
          onWheel={zoom}
        >
          <canvas ref={canvas} class={blank ? "blank" : ""} />
          {failure}
          <div
            id="guides"
            hidden={guides.value === "off" || blank}
            style={{ "--mask": guides.value === "sensor" ? "var(--aspect)" : guides.value }}
          >
            <svg viewBox="0 0 300 300" preserveAspectRatio="none" aria-hidden="true">
              <path class="thirds" d="M100 0v300M200 0v300M0 100h300M0 200h300" />
              <path d="M15 35V15h12M273 15h12v20M285 265v20h-12M27 285H15v-20M146 150h8M150 143v14" />
            </svg>
          </div>
        </div>
      </div>
      {flying && <FlightTools />}
      <div class="gate-facts">
        {flyable && (
          <button
            aria-pressed={flying}
            title="Fly a free camera, and set points from it (V)"
            onClick={toggleFlight}
          >
            Fly
          </button>
        )}
        <span id="sensor" class="spring">
          {width} × {height} mm · {brief(width / height)}:1
        </span>
        <select aria-label="Frame guides" onChange={(event) => (guides.value = event.currentTarget.value)}>
          {Object.entries(GUIDES).map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      </div>
      <dl id="readouts">
        {READOUTS.map(([label, unit, text]) => (
          <Readout key={label} label={label} unit={unit} text={text} />
        ))}
      </dl>
    </section>
  );
}
