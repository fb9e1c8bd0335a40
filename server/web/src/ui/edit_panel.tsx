import { useComputed } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Int64 } from "../api/types";
import { describeBreach } from "../model/breaches";
import { nameOf } from "../model/control";
import { fieldValueAt, OWN, stride, type Doc } from "../model/document";
import type { Value } from "../model/fields";
import { brief } from "../model/format";
import { clearKey } from "../model/point_edits";
import {
  POINT_FIELDS,
  RAIL_FIELDS,
  SEQUENCE_FIELDS,
  setField,
  shotFields,
  type DocField,
} from "../model/rail_fields";
import { linkTo } from "../model/route";
import { moveShot } from "../model/shot_edits";
import { isTimed } from "../model/timing_edits";
import { useApp } from "./context";
import { Form, LiveField } from "./field";
import { IconButton, Section } from "./parts";

const MOST_LISTED = 5;

/** Fields of the settings, or of one entry, which `whose` names. */
function Fields({
  doc,
  id,
  whose = "",
  fields,
}: {
  doc: Doc;
  id: Int64;
  whose?: string;
  fields: DocField[];
}) {
  const { editor, editable, source, drag } = useApp();
  const used = useMemo(() => {
    const keys = new Set<string>();
    for (const { values } of doc.items)
      for (const [key, value] of Object.entries(values)) if (value !== undefined) keys.add(key);
    return keys;
  }, [doc.items]);
  const values = id === OWN ? doc.settings : drag.doc.value?.items.find((item) => item.id === id)?.values;
  const durationS = source.track.value?.info.duration_s ?? 0;
  const box = (field: DocField) => {
    const store = (value: Value) => {
      const what = `${field.label.length > 1 ? field.label.toLowerCase() : field.label}${whose}`;
      const label = value === undefined ? `Reset ${what}` : `Set ${what} to ${String(value)}`;
      return editor.commit(label, (draft) => setField(draft, id, field, value, durationS), doc);
    };
    const value =
      field.path === "timing.duration_s" && used.has("time_s") ? durationS : fieldValueAt(values, field.path);
    const note = field.overridden?.(doc, used);
    return (
      <LiveField
        key={`${doc.name} ${id} ${field.path}`}
        field={field}
        value={value}
        note={note === false ? undefined : note}
        store={store}
      />
    );
  };
  return (
    <fieldset class="fields" disabled={!editable.value}>
      {fields.map(box)}
    </fieldset>
  );
}

function Others() {
  const { selection, editor } = useApp();
  const doc = editor.doc.value;
  const others = selection.others.value.map(({ client, id }) => {
    const index = doc?.items.findIndex((item) => item.id === id) ?? -1;
    return nameOf(client) + (index < 0 ? "" : doc?.isRail ? ` on point ${index}` : ` on shot ${index + 1}`);
  });
  return others.length === 0 ? null : <p id="others">Also here: {others.join(", ")}</p>;
}

function Warnings() {
  const { source, breaches } = useApp();
  const texts = [
    ...(source.track.value?.info.warnings ?? []).map(({ message }) => message),
    ...(breaches.value ?? [])
      .slice(0, 100)
      .map((breach) => `From ${brief(breach.from.time_s)} s: ${describeBreach(breach)}.`),
  ];
  return texts.length === 0 ? null : (
    <ul id="warnings">
      {texts.slice(0, MOST_LISTED).map((text, i) => (
        <li key={i}>{text}</li>
      ))}
      {texts.length > MOST_LISTED && <li>And more, which “camrail check” and “camrail info” list.</li>}
    </ul>
  );
}

function PointSection({ doc }: { doc: Doc }) {
  const { selection } = useApp();
  const [index, item] = [selection.index.value, selection.item.value];
  const number = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (number.current) number.current.value = index < 0 ? "" : String(index);
  }, [index]);
  const { Place = [], ...rest } = POINT_FIELDS;
  const onCurve = index % stride(doc) === 0;
  const shared = item && { doc, id: item.id, whose: ` of point ${index}` };
  const folded = Object.entries(rest).filter(
    ([title]) => title !== "Tangents" || ["hermite", "timed"].includes(doc.settings.curve ?? ""),
  );
  return (
    <section id="point">
      <h2>
        Point
        <IconButton
          icon="left"
          label="Previous point"
          title="Previous point ([)"
          onClick={() => selection.choose(index - 1)}
        />
        <input
          ref={number}
          type="text"
          inputMode="numeric"
          aria-label="Selected point"
          placeholder="–"
          onChange={(event) => selection.choose(Math.round(Number(event.currentTarget.value)) || 0)}
        />
        <IconButton
          icon="right"
          label="Next point"
          title="Next point (])"
          onClick={() => selection.choose(index + 1)}
        />
        <small>{doc.items.length.toLocaleString("en")} in all</small>
      </h2>
      {shared ? (
        <Fields {...shared} fields={onCurve ? Place : Place.slice(0, 3)} />
      ) : (
        <p>Select a point in the orbit view or on the timeline.</p>
      )}
      {shared &&
        onCurve &&
        folded.map(([title, fields]) => (
          <Section key={title} title={title}>
            <Fields {...shared} fields={fields} />
          </Section>
        ))}
      <Others />
      <Warnings />
    </section>
  );
}

function RailEditor({ doc }: { doc: Doc }) {
  const { editor, editable, source } = useApp();
  const untime = () =>
    editor.change("Clear the arrival times", (draft) => {
      const heldS = doc.items.reduce((sum, { values }) => sum + (values.hold_s ?? 0), 0);
      clearKey(draft, "time_s");
      if (doc.settings.curve === "timed") draft.set(OWN, "curve", undefined);
      draft.set(OWN, "timing.duration_s", (source.track.peek()?.info.duration_s ?? 0) - heldS);
    });
  return (
    <>
      <PointSection doc={doc} />
      {Object.entries(RAIL_FIELDS).map(([title, fields]) => (
        <Section key={title} title={title} open={title === "Timing"}>
          <Fields doc={doc} id={OWN} fields={fields} />
          {title === "Timing" && isTimed(doc) && (
            <button class="quiet" disabled={!editable.value} onClick={() => void untime()}>
              Clear arrival times
            </button>
          )}
        </Section>
      ))}
    </>
  );
}

function SequenceEditor({ doc }: { doc: Doc }) {
  const { editor, editable, selection, library } = useApp();
  const [index, item, rails] = [selection.index.value, selection.item.value, library.rails.value];
  const move = (by: number) =>
    editor.change(`Move shot ${index + 1}`, (draft) => moveShot(draft, index, index + by));
  const add = (rail = rails[0]) =>
    editor.commit(
      `Add a shot of ${rail ?? ""}`,
      (draft) => (selection.id.value = draft.insert(selection.last + 1, { rail })),
    );
  return (
    <>
      <section>
        <h2>Shots</h2>
        <div id="shots" class="rows">
          {doc.items.map(({ id, values, timeS }, i) => (
            <button key={id} aria-pressed={i === index} onClick={() => (selection.id.value = id)}>
              <span class="name">
                {i + 1}. {values.rail}
              </span>
              <span class="facts">
                {values.blend_s ? "blends in" : "cuts in"} at {brief(timeS)} s
              </span>
            </button>
          ))}
        </div>
        <Form
          fields={[
            { label: "Rail to add", path: "rail", kind: rails.map((name) => [name, name]), columns: 3 },
          ]}
          action="Add shot"
          disabled={!editable.value}
          submit={({ rail }) => add(rail as string | undefined)}
        />
        <Others />
        <Warnings />
      </section>
      {item && (
        <section id="shot">
          <h2>
            Shot {index + 1}{" "}
            <a class="quiet" href={linkTo(item.values.rail ?? "")}>
              Open its rail
            </a>
          </h2>
          <Fields doc={doc} id={item.id} whose={` of shot ${index + 1}`} fields={shotFields(rails)} />
          <fieldset class="actions" disabled={!editable.value}>
            <button disabled={index === 0} onClick={() => void move(-1)}>
              Earlier
            </button>
            <button disabled={index === doc.items.length - 1} onClick={() => void move(1)}>
              Later
            </button>
            <button class="danger" onClick={() => selection.delete()}>
              Delete shot
            </button>
          </fieldset>
        </section>
      )}
      <Section title="Sequence">
        <Fields doc={doc} id={OWN} fields={SEQUENCE_FIELDS} />
      </Section>
    </>
  );
}

/** Every key of the open rail or sequence. */
export function EditPanel() {
  const { editor, source } = useApp();
  const doc = editor.doc.value;
  const earlier = useComputed(() => source.revision.value !== undefined).value;
  if (!doc)
    return (
      <section>
        <p>Nothing is open.</p>
      </section>
    );
  return (
    <>
      {earlier && (
        <section>
          <p>Only the latest revision can be edited.</p>
        </section>
      )}
      {doc.isRail ? <RailEditor doc={doc} /> : <SequenceEditor doc={doc} />}
    </>
  );
}
