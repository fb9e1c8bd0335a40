import { useMemo } from "preact/hooks";
import { stride, type Doc } from "../model/document";
import { LANES, roundedS, setArrival, setHold, type Lane as LaneName } from "../model/timing_edits";
import { useApp } from "./context";
import { editingKeys } from "./keys";
import { Lane, Slide, spaced, spanning, type Scale } from "./slide";

const APART_PX = 12;
const SNAP_PX = 8;
/** The least that a drag leaves between two arrivals. */
const GAP_S = 0.01;

/** A rail's arrivals and holds, and its aim, lens and roll keys. */
export function KeyLanes({ scale, doc }: { scale: Scale; doc: Doc }) {
  const app = useApp();
  const { editor, selection, keyMoves } = app;
  const [editable, selected] = [app.editable.value, selection.id.value];
  const points = useMemo(
    () =>
      doc.items
        .map((item, index) => ({ ...item, index, timeS: item.values.time_s ?? item.timeS }))
        .filter(({ index }) => index % stride(doc) === 0),
    [doc],
  );
  type Point = (typeof points)[number];
  const few = (some: Point[]) =>
    spaced(
      scale,
      some,
      ({ timeS }) => timeS,
      APART_PX,
      ({ id }) => id === selected,
    );
  const shared = ({ id }: Point) => ({
    scale,
    pressed: id === selected,
    onPress: () => (selection.id.value = id),
  });
  const { "ctrl+z": undo, "ctrl+y": redo, escape } = editingKeys(app);
  const keys = { "ctrl+z": undo, "ctrl+y": redo, escape };

  const arrival = (point: Point) => {
    const { id, index, timeS, values } = point;
    const [before, after] = [points[index / stride(doc) - 1], points[index / stride(doc) + 1]];
    const holdS = values.hold_s ?? 0;
    const within: [number, number] = [
      (before?.timeS ?? 0) + (before?.values.hold_s ?? 0) + GAP_S,
      (after?.timeS ?? Infinity) - holdS - GAP_S,
    ];
    const arrive = (toS: number) =>
      editor.change(
        `Have point ${index} arrive at ${toS} s`,
        (draft) => setArrival(draft, id, toS, scale.durationS),
        doc,
      );
    const hold = (toS: number) =>
      editor.change(
        `Set the hold of point ${index}`,
        (draft) => setHold(draft, id, roundedS(Math.max(toS - timeS, 0))),
        doc,
      );
    return [
      holdS > 0 && <span key={`${id} held`} class="hold" style={spanning(scale, timeS, timeS + holdS)} />,
      <Slide
        key={id}
        {...shared(point)}
        kind="arrival"
        label={`Arrival at point ${index}`}
        atS={timeS}
        within={within}
        keys={keys}
        onMove={editable && index > 0 && arrive}
      />,
      (holdS > 0 || (id === selected && editable)) && (
        <Slide
          key={`${id} hold`}
          {...shared(point)}
          kind="hold-end"
          label={`Hold of point ${index}`}
          atS={timeS + holdS}
          within={[timeS, Infinity]}
          keys={keys}
          onMove={editable && hold}
        />
      ),
    ];
  };
  const key = (lane: LaneName, point: Point) => {
    const { id, index, timeS } = point;
    const move = (toS: number) =>
      keyMoves.move(doc, lane, id, toS, (SNAP_PX * scale.durationS) / scale.widthPx);
    const clear = () =>
      editable &&
      editor.change(`Clear the ${lane.toLowerCase()} key of point ${index}`, (draft) =>
        LANES[lane].forEach((each) => draft.set(id, each, undefined)),
      );
    return (
      <Slide
        key={id}
        {...shared(point)}
        kind={`key ${lane}`}
        label={`${lane} key of point ${index}`}
        atS={timeS}
        within={[0, scale.durationS]}
        keys={{ ...keys, delete: clear, backspace: clear }}
        onMove={editable && move}
      />
    );
  };
  return (
    <>
      <Lane name="Points" kind="keys">
        {few(points).flatMap(arrival)}
      </Lane>
      {(Object.keys(LANES) as LaneName[]).map((lane) => (
        <Lane key={lane} name={lane} kind="keys">
          {few(points.filter(({ values }) => LANES[lane].some((each) => values[each] !== undefined))).map(
            (point) => key(lane, point),
          )}
        </Lane>
      ))}
    </>
  );
}
