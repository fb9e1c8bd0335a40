import { computed, effect } from "@preact/signals-core";
import type { Rail } from "../api/types";
import type { App } from "../model/app";
import { changePoint, pointAt, withoutStrayTangents, withValue } from "../model/edits";
import { linkTo } from "../model/route";
import { bindText, byId, element } from "./dom";
import { fieldControl } from "./field_control";
import { POINT_FIELDS, RAIL_SECTIONS, type Field } from "./fields";
import { brief } from "./format";

function describe(what: string, value: string | number | boolean | undefined): string {
  return value === undefined ? `Reset ${what}` : `Set ${what} to ${String(value)}`;
}

function railControl({ source, editor }: App, field: Field): HTMLElement {
  return fieldControl(
    field,
    () => source.rail.value?.rail,
    (value) =>
      editor.commit({
        label: describe(field.path, value),
        on(rail: Rail) {
          const replaced = value === undefined ? [] : (field.replaces ?? []);
          const cleared = replaced.reduce((draft, path) => withValue(draft, path, undefined), rail);
          return withoutStrayTangents(withValue(cleared, field.path, value));
        },
      }),
  );
}

function pointControl({ source, editor, drag }: App, index: number, field: Field): HTMLElement {
  const point = () => {
    const rail = source.rail.value?.rail;
    if (!rail || index >= rail.points.length) return undefined;
    const held = drag.held.value;
    return held?.index === index
      ? { ...pointAt(rail, index), position: held.position }
      : pointAt(rail, index);
  };
  return fieldControl(field, point, async (value) => {
    const rail = source.rail.peek()?.rail;
    const label = describe(`${field.label.toLowerCase()} of point ${index}`, value);
    if (!rail) return false;
    return editor.commit(changePoint(label, rail, index, (before) => withValue(before, field.path, value)));
  });
}

/** Fills `parent` anew whenever `key` changes. The effects of the controls before are ended. */
function rebuild<Key>(parent: HTMLElement, key: () => Key, build: (key: Key) => HTMLElement[]): void {
  computed(key).subscribe((value) => {
    // Leaving a field stores what was typed in it, which must come before the field goes.
    if (parent.contains(document.activeElement)) (document.activeElement as HTMLElement).blur();
    for (const old of parent.querySelectorAll(".field")) old.dispatchEvent(new Event("discard"));
    parent.replaceChildren(...build(value));
  });
}

function mountPoint(app: App): void {
  const { connection, source, editor } = app;
  const number = byId("point-number", HTMLInputElement);
  number.addEventListener("change", () => {
    editor.select(number.value === "" ? undefined : Math.max(Math.round(number.valueAsNumber), 0));
  });
  effect(() => {
    number.value = String(editor.selected.value ?? "");
    number.max = String((source.rail.value?.rail.points.length ?? 1) - 1);
    byId("point-hint").hidden = editor.selected.value !== undefined;
  });
  bindText(
    "point-hint",
    () => `Select ${connection.viewOnly.value ? "" : "or drag "}a point in the orbit view.`,
  );
  bindText("point-space", () => `${source.rail.value?.rail.space ?? "blender"} axes`);
  rebuild(
    byId("point-fields"),
    () => editor.selected.value,
    (index) => (index === undefined ? [] : POINT_FIELDS.map((field) => pointControl(app, index, field))),
  );
}

function mountShots({ source }: App): void {
  effect(() => {
    const stored = source.sequence.value;
    byId("sequence-inspector").hidden = !stored;
    byId("shots").replaceChildren(
      ...(stored?.sequence.shots ?? []).map((shot, i) => {
        const start = `${shot.blend_s ? "blends in" : "cuts in"} at ${brief(stored?.info.shot_starts_s[i] ?? 0)} s`;
        const link = element(
          "a",
          "rail",
          element("span", "name", shot.rail),
          element("span", "facts", start),
        );
        link.href = linkTo(shot.rail);
        return link;
      }),
    );
  });
}

/** The open rail's settings and its selected point, or a sequence's shots. */
export function mountInspector(app: App): void {
  const { source } = app;
  effect(() => {
    byId("rail-inspector").hidden = !source.rail.value;
    const warnings = source.rail.value?.info.warnings ?? [];
    byId("warnings").replaceChildren(...warnings.map(({ message }) => element("li", "", message)));
  });
  rebuild(
    byId("rail-fields"),
    () => source.rail.value?.info.name,
    () =>
      Object.entries(RAIL_SECTIONS).map(([title, fields]) => {
        const controls = element("div", "fields", ...fields.map((field) => railControl(app, field)));
        return element("section", "", element("h2", "", title), controls);
      }),
  );
  mountPoint(app);
  mountShots(app);
}
