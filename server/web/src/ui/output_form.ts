import { effect } from "@preact/signals-core";
import { Refusal } from "../api/connection";
import type { App } from "../model/app";
import { draftOutput } from "../model/output_draft";
import { bindText, byId } from "./dom";
import { createControl, labelled, type Control } from "./field_control";
import type { Field } from "./fields";
import { spokenRate } from "./format";

/** Its path is its key in a draft. */
interface OutputField extends Field {
  /** The one protocol that it belongs to. */
  only?: "freed" | "opentrackio";
  /** Finds the paths by which a refusal may name it. Default: its own. */
  blamed?: RegExp;
  /** Of the form's three. */
  columns?: number;
}

const FIELDS: OutputField[] = [
  {
    label: "Protocol",
    path: "protocol",
    kind: [
      ["freed", "FreeD"],
      ["opentrackio", "OpenTrackIO"],
    ],
  },
  { label: "Rate, fps", path: "rate" },
  { label: "Host", path: "host", kind: "text", hint: "Name or address", blamed: /^destination/, columns: 2 },
  { label: "Port", path: "port", blamed: /^destination/ },
];

const MORE_FIELDS: OutputField[] = [
  { label: "Name", path: "name", kind: "text", hint: "The playback’s" },
  { label: "Delay", path: "delay", hint: "0" },
  {
    label: "Delay in",
    path: "delay_unit",
    kind: [
      ["frames", "Frames"],
      ["ms", "Milliseconds"],
    ],
  },
  { label: "Offset X", path: "x", unit: "m", hint: "Right", blamed: /^offset_m(\.x|\[0]|$)/ },
  { label: "Offset Y", path: "y", unit: "m", hint: "Forward", blamed: /^offset_m(\.y|\[1]|$)/ },
  { label: "Offset Z", path: "z", unit: "m", hint: "Up", blamed: /^offset_m(\.z|\[2]|$)/ },
  { label: "Yaw", path: "yaw_deg", unit: "°", hint: "0" },
  { label: "Camera id", path: "camera_id", hint: "1", only: "freed" },
  { label: "Source number", path: "camera_id", hint: "1", only: "opentrackio" },
  { label: "Source id", path: "source_id", kind: "text", hint: "A random UUID", only: "opentrackio" },
  {
    label: "Zoom points",
    path: "zoom",
    kind: "lines",
    hint: "mm and count, as\n24 0\n70 65535",
    only: "freed",
  },
  {
    label: "Focus points",
    path: "focus",
    kind: "lines",
    hint: "m and count, as\n0.5 0\n30 65535",
    only: "freed",
  },
];

interface Input {
  field: OutputField;
  control: Control;
  label: HTMLElement;
}

function fill(id: string, fields: OutputField[]): Input[] {
  return fields.map((field) => {
    const control = createControl(field);
    control.name = field.path;
    control.autocapitalize = "off";
    const label = labelled(field, control);
    if (field.columns) label.style.gridColumn = `span ${field.columns}`;
    byId(id).append(label);
    return { field, control, label };
  });
}

/** Says why by the form, and marks and goes to the fields at fault. With no error, it clears that. */
function showRefusal(inputs: Input[], error?: Error): void {
  const line = byId("output-refusal");
  line.hidden = !error;
  line.textContent = error?.message ?? "";
  const path = error instanceof Refusal ? error.field.replace(/^.*\boutput\./, "") : "";
  const faulty = inputs.filter(
    ({ field, control }) => !control.disabled && (field.blamed?.test(path) ?? path.startsWith(field.path)),
  );
  for (const input of inputs) input.control.setAttribute("aria-invalid", String(faulty.includes(input)));
  const first = faulty[0]?.control;
  first?.closest("details")?.setAttribute("open", "");
  first?.focus();
  if (error) line.scrollIntoView({ block: "nearest" });
}

/** The form that adds an output for the playback being shown. It is emptied only once that has worked. */
export function mountOutputForm({ outputs, route, follower }: App): void {
  const form = byId("output-form", HTMLFormElement);
  const inputs = [...fill("output-fields", FIELDS), ...fill("output-more-fields", MORE_FIELDS)];
  const named = (path: string) => form.elements.namedItem(path) as HTMLInputElement;
  const followProtocol = () => {
    const protocol = named("protocol").value;
    for (const { field, control, label } of inputs) {
      label.hidden = control.disabled = (field.only ?? protocol) !== protocol;
    }
    named("port").placeholder = protocol === "freed" ? "–" : "55555";
  };
  followProtocol();
  named("protocol").addEventListener("change", followProtocol);
  named("port").inputMode = "numeric";
  named("rate").setAttribute("list", "output-rates");
  bindText("output-heading", () => `Send ${route.playback.value ?? "a playback"}`);
  effect(() => {
    const rate = follower.state.value?.settings.frame_rate;
    named("rate").placeholder = rate ? spokenRate(rate) : "60";
    byId("add-output", HTMLButtonElement).disabled = route.playback.value === undefined;
  });

  let adding = false;
  const add = async () => {
    const applying = inputs.filter(({ control }) => !control.disabled);
    const draft = Object.fromEntries(applying.map(({ field, control }) => [field.path, control.value]));
    await outputs.add(draftOutput(route.playback.peek() ?? "", draft));
    form.reset();
    followProtocol();
    byId("outputs").focus();
  };
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    // A double click must not start two feeds.
    if (adding) return;
    adding = true;
    showRefusal(inputs);
    add()
      .catch((error: unknown) => showRefusal(inputs, error as Error))
      .finally(() => (adding = false));
  });
  byId("add-output").addEventListener("click", (event) => {
    if (event.detail > 1) event.preventDefault();
  });
}
