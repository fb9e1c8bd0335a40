import { effect } from "@preact/signals-core";
import type { App } from "../model/app";
import { topSpeed } from "../model/track";
import type { OrbitView } from "../scene/orbit_view";
import { bindText, byId, onClick } from "./dom";
import { brief } from "./format";

/** The orbit view's tools and legend. */
export function mountOrbitPanel({ source, editor }: App, view: OrbitView): void {
  const { lifting } = view.handles;
  onClick("fit", () => view.refit());
  onClick("add-point", () => editor.addPoint());
  const lift = onClick("lift", () => (lifting.value = !lifting.value));
  const remove = onClick("delete-point", () => editor.deletePoint());
  effect(() => {
    byId("edit-tools").hidden = !source.rail.value;
    byId("legend").hidden = !source.track.value;
    lift.setAttribute("aria-pressed", String(lifting.value));
    remove.disabled = editor.selected.value === undefined;
  });
  for (const way of ["undo", "redo"] as const) {
    const button = onClick(way, () => editor.travel(way));
    effect(() => {
      const step = editor.history[way].value.at(-1);
      button.disabled = !step;
      button.title = step ? `${button.getAttribute("aria-label") ?? ""} “${step.label}”` : "";
    });
  }
  bindText("top-speed", () => (source.track.value ? `${brief(topSpeed(source.track.value))} m/s` : ""));
  bindText("tick-size", () =>
    source.track.value?.tickM ? `ticks every ${brief(source.track.value.tickM)} m` : "",
  );
}
