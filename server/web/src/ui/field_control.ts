import { computed, effect } from "@preact/signals-core";
import { valueAt } from "../model/edits";
import { notices } from "../model/notices";
import { typedNumber } from "../model/typed";
import { element } from "./dom";
import type { Field } from "./fields";

type Value = string | number | boolean | undefined;
export type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

export function createControl({ kind, hint }: Field): Control {
  if (Array.isArray(kind))
    return element("select", "", ...kind.map(([value, text]) => new Option(text, value)));
  const input = element(kind === "lines" ? "textarea" : "input");
  if (input instanceof HTMLInputElement) input.type = kind === "switch" ? "checkbox" : "text";
  input.placeholder = hint ?? "–";
  input.autocomplete = "off";
  input.spellcheck = false;
  return input;
}

/** `control` with its caption and unit. */
export function labelled(field: Field, control: Control): HTMLElement {
  control.setAttribute("aria-label", field.label);
  const whole = field.kind === "text" || field.kind === "lines";
  const width = whole ? "whole" : Array.isArray(field.kind) ? "wide" : "";
  const box = element("span", "box", control, element("span", "unit", field.unit ?? ""));
  return element("label", `field ${width}`, element("span", "caption", field.label), box);
}

function read(control: Control, { kind }: Field): Value {
  if (control instanceof HTMLSelectElement) return control.selectedIndex > 0 ? control.value : undefined;
  if (kind === "switch") return control.matches(":checked");
  if (kind === "text") return control.value || undefined;
  return typedNumber(control.value);
}

function write(control: Control, value: Value): void {
  if (control instanceof HTMLSelectElement) {
    control.selectedIndex = Math.max(
      [...control.options].findIndex((option) => option.value === value),
      0,
    );
  } else if (control instanceof HTMLInputElement && control.type === "checkbox") {
    control.checked = value === true;
  } else {
    control.value = String(typeof value === "number" ? Number(value.toPrecision(10)) : (value ?? ""));
  }
}

/**
 * A labelled control for one key of `owner()`. What is being typed survives other people's edits, and so does
 * a value that `store` could not store, for as long as its edit is kept. The event `discard` ends it.
 */
export function fieldControl(
  field: Field,
  owner: () => object | undefined,
  store: (value: Value) => Promise<boolean>,
): HTMLElement {
  const control = createControl(field);
  const stored = computed(() => valueAt(owner() ?? {}, field.path) as Value);
  let typing = false;
  const show = (value: Value) => {
    typing = false;
    control.removeAttribute("aria-invalid");
    write(control, value);
  };
  const stop = effect(() => {
    const { value } = stored;
    if (!typing) show(value);
  });
  const stopReverting = notices.subscribe((open) => {
    const refused = control.getAttribute("aria-invalid") === "true";
    if (refused && !typing && !open.some(({ retry }) => retry)) show(stored.peek());
  });
  const events: HTMLElement = control;
  events.addEventListener("input", () => (typing = true));
  events.addEventListener("blur", () => (typing = false));
  events.addEventListener("keydown", (event) => {
    if (event.key === "Escape") show(stored.peek());
    if (event.key === "Escape" || event.key === "Enter") control.blur();
  });
  events.addEventListener("change", () => {
    typing = false;
    if (control.type !== "text") control.blur();
    const value = read(control, field);
    if (value === stored.peek()) show(value);
    else void store(value).then((done) => control.setAttribute("aria-invalid", String(!done)));
  });
  const label = labelled(field, control);
  label.addEventListener("discard", stop);
  label.addEventListener("discard", stopReverting);
  return label;
}
