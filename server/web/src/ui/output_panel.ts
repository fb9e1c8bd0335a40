import { effect } from "@preact/signals-core";
import type { Output, OutputStatus } from "../api/types";
import type { App } from "../model/app";
import type { Outputs } from "../model/outputs";
import { bindText, button, byId, element, onClick, setText } from "./dom";
import { spokenRate } from "./format";
import { mountOutputForm } from "./output_form";

const COUNTS = { sent_frames: "Sent", missed_frames: "Missed", clamped_frames: "Clamped" } as const;

interface Row {
  node: HTMLElement;
  show: (status: OutputStatus) => void;
}

/** The playback, rate and id, and what else is not at its default. */
function describe(output: Output): (HTMLElement | string)[] {
  const { delay_frames, delay_ms, offset_m, yaw_deg } = output;
  const facts = [
    `From ${output.playback}`,
    `${spokenRate(output.rate)} fps`,
    `id ${output.camera_id}`,
    delay_frames && `delay ${delay_frames} fr`,
    delay_ms && `delay ${delay_ms} ms`,
    yaw_deg && `yaw ${yaw_deg}°`,
    offset_m?.some(Boolean) && `offset ${offset_m.join(", ")} m`,
    output.source_id,
  ];
  return facts
    .filter(Boolean)
    .flatMap((fact) => [" · ", element("span", "", String(fact))])
    .slice(1);
}

/** Remove, and the question that it opens. That has its own line, so that a double click cannot answer it. */
function removal(outputs: Outputs, name: string): { opener: HTMLElement; question: HTMLElement } {
  const ask = (asking: boolean) => {
    question.hidden = !asking;
    opener.setAttribute("aria-expanded", String(asking));
    (asking ? keep : opener).focus();
  };
  const opener = button("Remove", "quiet", () => ask(true));
  opener.setAttribute("aria-label", `Remove ${name}`);
  const keep = button("Keep", "", () => ask(false));
  const stop = button("Stop and remove", "danger", () => {
    ask(false);
    byId("outputs").focus({ preventScroll: true });
    outputs.remove(name);
  });
  const question = element("div", "question", element("span", "spring", "It is live."), keep, stop);
  question.hidden = true;
  question.addEventListener("keydown", (event) => {
    if (event.key === "Escape") ask(false);
  });
  return { opener, question };
}

function createRow(outputs: Outputs, output: Output): Row {
  const { opener, question } = removal(outputs, output.name);
  const counts = Object.entries(COUNTS).map(([key, title]) => {
    const value = element("dd", key);
    return {
      key: key as keyof typeof COUNTS,
      value,
      node: element("div", "", element("dt", "", title), value),
    };
  });
  const warnings = element("p", "warnings");
  const node = element(
    "li",
    "",
    element("h3", "", element("span", "spring", output.name), opener),
    element("div", "destination", output.destination),
    element("p", "facts", ...describe(output)),
    element("dl", "", ...counts.map((count) => count.node)),
    question,
    warnings,
  );
  const show = (status: OutputStatus) => {
    for (const { key, value } of counts) {
      setText(value, BigInt(status[key]).toLocaleString("en"));
      value.classList.toggle("some", status[key] !== "0");
    }
    setText(warnings, status.warnings.join("\n"));
  };
  return { node, show };
}

/** A row lasts as long as its output, so that a poll disturbs no focus, selection or open question. */
function mountList(outputs: Outputs): void {
  const list = byId("output-list");
  const rows = new Map<string, Row>();
  effect(() => {
    const listed = new Map(outputs.list.value?.map((status) => [JSON.stringify(status.output), status]));
    for (const [key, { node }] of rows) {
      if (listed.has(key)) continue;
      node.remove();
      rows.delete(key);
    }
    [...listed].forEach(([key, status], index) => {
      const row = rows.get(key) ?? createRow(outputs, status.output);
      if (!rows.has(key)) list.insertBefore(row.node, list.children.item(index));
      rows.set(key, row);
      row.show(status);
    });
  });
}

/** The daemon's FreeD and OpenTrackIO outputs. */
export function mountOutputs(app: App): void {
  const { outputs, connection } = app;
  const panel = byId("outputs");
  const toggle = onClick("toggle-outputs", () => {
    outputs.shown.value = !outputs.shown.peek();
    if (outputs.shown.peek()) panel.focus();
  });
  effect(() => {
    panel.hidden = !outputs.shown.value;
    toggle.setAttribute("aria-expanded", String(outputs.shown.value));
  });
  // Working these controls by keyboard must not move the camera that is being sent, or edit its rail.
  panel.addEventListener("keydown", (event) => {
    if (event.target !== panel) event.stopPropagation();
  });
  bindText("outputs-state", () => {
    if (!connection.session.value) return "No connection: this list may be out of date.";
    return outputs.list.value?.length === 0 ? "Nothing is being sent." : "";
  });
  mountList(outputs);
  mountOutputForm(app);
}
