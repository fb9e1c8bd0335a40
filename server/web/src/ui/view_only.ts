import { effect } from "@preact/signals-core";
import type { App } from "../model/app";
import { byId } from "./dom";

/** Disables what index.html marks as needing a control token. Keys and gestures check for themselves. */
export function mountViewOnly({ connection }: App): void {
  effect(() => {
    const viewOnly = connection.viewOnly.value;
    for (const node of document.querySelectorAll(".needs-control"))
      node.toggleAttribute("disabled", viewOnly);
    document.body.classList.toggle("view-only", viewOnly);
    byId("view-only").hidden = !viewOnly;
    byId("scrub").setAttribute("aria-disabled", String(viewOnly));
  });
}
