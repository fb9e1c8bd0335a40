import { effect } from "@preact/signals-core";
import type { App } from "../model/app";
import { starterRail } from "../model/edits";
import { isRail, type Entry } from "../model/library";
import { report } from "../model/notices";
import { linkTo } from "../model/route";
import { bindText, byId, element, onClick } from "./dom";
import { brief, count } from "./format";

function row(entry: Entry, open: boolean): HTMLElement {
  const size = isRail(entry) ? `${brief(entry.length_m)} m` : count(entry.shot_count, "shot");
  const facts = element("span", "facts", `${size} · ${brief(entry.duration_s)} s`);
  const link = element("a", isRail(entry) ? "rail" : "sequence", element("span", "name", entry.name), facts);
  link.href = linkTo(entry.name);
  link.title = entry.title;
  if (open) link.setAttribute("aria-current", "page");
  return link;
}

function mountNewRail({ connection }: App): void {
  const form = byId("new-rail-form", HTMLFormElement);
  const name = byId("new-rail-name", HTMLInputElement);
  onClick("new-rail", () => {
    form.hidden = !form.hidden;
    name.focus();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const rail = starterRail(name.value.trim());
    connection.request("put_rail", { rail, expected_revision: 0 }).then(
      () => {
        form.reset();
        form.hidden = true;
        location.hash = linkTo(rail.name);
      },
      (error: unknown) => report("The rail was not created", error),
    );
  });
}

function mountSet({ connection, set }: App): void {
  const picker = byId("set-file", HTMLInputElement);
  onClick("choose-set", () => picker.click());
  picker.addEventListener("change", () => {
    if (picker.files?.[0]) void set.put(picker.files[0]);
    picker.value = "";
  });
  const reset = onClick("reset-set", () => set.reset());
  effect(() => {
    reset.hidden = !set.custom.value;
  });
  bindText("set-state", () => {
    const custom = set.custom.value;
    if (!custom) return "Default set";
    return `${custom.scene ? "Shared" : "Unreadable"} GLB, ${brief(custom.bytes / 1024)} KiB`;
  });
  const highlight = (on: boolean) => document.body.classList.toggle("dropping", on);
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    // The event is still taken, or the browser would leave the page for the file.
    if (connection.viewOnly.peek()) event.dataTransfer.dropEffect = "none";
    else highlight(true);
  });
  addEventListener("dragleave", () => highlight(false));
  addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    highlight(false);
    if (!file) return;
    event.preventDefault();
    if (!connection.viewOnly.peek()) void set.put(file);
  });
}

/** The list of rails and sequences, and the set. */
export function mountLibrary(app: App): void {
  effect(() => {
    const entries = [...(app.library.entries.value?.values() ?? [])];
    entries.sort((a, b) => Number(isRail(b)) - Number(isRail(a)) || (a.name < b.name ? -1 : 1));
    byId("sources").replaceChildren(
      ...entries.map((entry) => row(entry, entry.name === app.route.source.value)),
    );
  });
  mountNewRail(app);
  mountSet(app);
}
