import type { Doc, Item } from "../model/document";
import { moveShot, setBlend, trimShot } from "../model/shot_edits";
import { useApp } from "./context";
import { editingKeys } from "./keys";
import { Lane, Slide, spanning, type Scale } from "./slide";

/** A sequence's shots. While `editing` they can be reordered and trimmed, and their blends dragged. */
export function ShotLanes({ scale, doc, editing }: { scale: Scale; doc: Doc; editing: boolean }) {
  const app = useApp();
  const { editor, selection, library } = app;
  const { items } = doc;
  const endOf = (index: number) => items[index + 1]?.timeS ?? scale.durationS;
  const keys = editingKeys(app);

  const clip = ({ id, values, timeS }: Item, index: number) => {
    const name = `shot ${index + 1}`;
    if (!editing)
      return (
        <span key={id} class="clip" style={spanning(scale, timeS, endOf(index))}>
          {values.rail}
        </span>
      );
    const moveTo = (to: number) =>
      editor.change(
        `Move ${name}`,
        (draft) => moveShot(draft, index, Math.max(Math.min(to, items.length - 1), 0)),
        doc,
      );
    const drop = (toS: number) => {
      const edgeS = toS < timeS ? toS : toS + endOf(index) - timeS;
      return moveTo(items.filter((other, i) => i !== index && (other.timeS + endOf(i)) / 2 < edgeS).length);
    };
    return (
      <Slide
        key={id}
        scale={scale}
        kind="clip"
        label={`Shot ${index + 1}`}
        atS={timeS}
        untilS={endOf(index)}
        within={[-Infinity, Infinity]}
        pressed={id === selection.id.value}
        onPress={() => (selection.id.value = id)}
        onMove={drop}
        keys={{ ...keys, arrowleft: () => moveTo(index - 1), arrowright: () => moveTo(index + 1) }}
      >
        {values.rail}
      </Slide>
    );
  };
  const trim = (index: number, end: "in_s" | "out_s", atS: number) => {
    const label = `${end === "in_s" ? "In" : "Out"} point of shot ${index + 1}`;
    const move = (toS: number) =>
      editor.change(
        `Trim shot ${index + 1}`,
        (draft) => trimShot(draft, index, end, toS - atS, library.durationOf),
        doc,
      );
    return (
      <Slide
        key={end}
        scale={scale}
        kind={`trim ${end}`}
        label={label}
        atS={atS}
        within={[-Infinity, Infinity]}
        onMove={move}
        keys={keys}
      />
    );
  };
  const blend = ({ id, values, timeS }: Item, index: number) => {
    const move = (toS: number) =>
      editor.change(
        `Set the blend into shot ${index + 1}`,
        (draft) => setBlend(draft, index, toS - timeS, library.durationOf),
        doc,
      );
    return (
      index > 0 && (
        <Slide
          key={id}
          scale={scale}
          kind="key"
          label={`Blend into shot ${index + 1}`}
          atS={timeS + (values.blend_s ?? 0)}
          within={[timeS, Infinity]}
          onPress={() => (selection.id.value = id)}
          onMove={move}
          keys={keys}
        />
      )
    );
  };
  const index = selection.index.value;
  const selected = editing && items[index];
  return (
    <>
      <Lane name="Shots" kind="clips">
        {items.map(clip)}
        {items.map(
          ({ id, values: { blend_s = 0 }, timeS }) =>
            blend_s > 0 && (
              <span key={`${id} blend`} class="blend" style={spanning(scale, timeS, timeS + blend_s)} />
            ),
        )}
        {selected && trim(index, "in_s", selected.timeS)}
        {selected && trim(index, "out_s", endOf(index))}
      </Lane>
      {editing && (
        <Lane name="Blends" kind="keys">
          {items.map(blend)}
        </Lane>
      )}
    </>
  );
}
