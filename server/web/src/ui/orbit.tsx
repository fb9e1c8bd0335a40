import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { brief } from "../model/format";
import { topSpeed } from "../model/track";
import { OrbitView } from "../scene/orbit_view";
import { useApp } from "./context";
import { GripLayer } from "./grip_layer";
import { editingKeys, onKeys, transportKeys } from "./keys";
import { IconButton } from "./parts";

function UndoButtons() {
  const { editor, editable } = useApp();
  return (
    <>
      {(["undo", "redo"] as const).map((way) => {
        const [label, step] = [way === "undo" ? "Undo" : "Redo", editor.next(way)];
        return (
          <IconButton
            key={way}
            icon={way}
            label={label}
            title={step && `${label} “${step.label}”`}
            disabled={!step || !editable.value}
            onClick={() => editor.travel(way)}
          />
        );
      })}
    </>
  );
}

function Tools({ view }: { view: OrbitView }) {
  const { editable, selection, source } = useApp();
  return (
    <div class="tools">
      {editable.value && (
        <div class="group">
          {source.doc.value?.isRail && (
            <>
              <button
                aria-label="Add point"
                title="Add a point after the selected one (A)"
                onClick={() => selection.addPoint()}
              >
                Add
              </button>
              <button
                aria-label="Delete point"
                title="Delete the selected point (Delete)"
                disabled={selection.index.value < 0}
                onClick={() => selection.delete()}
              >
                Delete
              </button>
            </>
          )}
          <UndoButtons />
        </div>
      )}
      <span class="spring" />
      <div class="group">
        <button title="Show the whole rail (F)" onClick={() => view.refit()}>
          Fit
        </button>
      </div>
    </div>
  );
}

function Legend() {
  const track = useApp().track.value;
  if (!track) return null;
  return (
    <div id="legend">
      0 <span class="ramp" /> {brief(topSpeed(track))} m/s <span class="spring" />{" "}
      {track.tickM > 0 && `ticks every ${brief(track.tickM)} m`}
    </div>
  );
}

export function Orbit() {
  const app = useApp();
  const canvas = useRef<HTMLCanvasElement>(null);
  const made = useSignal<OrbitView | undefined>(undefined);
  useLayoutEffect(() => {
    try {
      if (canvas.current) made.value = new OrbitView(canvas.current, app, app.stage);
      app.painters.add(() => made.peek()?.draw());
    } catch {
      // The lens view says that WebGL is missing, and the rest of the page works.
    }
  }, []);
  const view = made.value;
  const own = {
    f: () => view?.refit(),
    ",": () => view?.swing(-1, 1),
    ".": () => view?.swing(1, 1),
    "=": () => view?.swing(0, 0.8),
    "+": () => view?.swing(0, 0.8),
    "-": () => view?.swing(0, 1.25),
  };
  return (
    <section id="orbit">
      <canvas
        ref={canvas}
        role="application"
        aria-label="Orbit view"
        tabIndex={0}
        onKeyDown={onKeys(own, transportKeys(app), editingKeys(app))}
      />
      {view && <Tools view={view} />}
      {view && <GripLayer view={view} />}
      <Legend />
    </section>
  );
}
