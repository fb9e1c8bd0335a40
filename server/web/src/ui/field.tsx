// The one field, and its two uses: on its own, storing each change; or in a form that is sent whole.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useId, useRef } from "preact/hooks";
import { Refusal } from "../api/connection";
import { textOf, valueOf, type Field, type Value } from "../model/fields";
import { tell } from "../model/notices";
import { ownPath, worded } from "../model/wording";

interface BoxProps {
  field: Field;
  text: string;
  refusal?: string;
  /** Why it has no effect. */
  note?: string;
  onText: (text: string) => void;
  /** Enter was pressed, the focus left, or a choice was made. */
  onDone?: () => void;
  onEscape?: () => void;
}

function FieldBox({ field, text, refusal, note, onText, onDone, onEscape }: BoxProps) {
  const { kind, label, unit, hint } = field;
  const said = useId();
  const common = {
    name: field.path,
    "aria-label": label,
    "aria-invalid": refusal !== undefined,
    "aria-describedby": said,
  };
  const choose = (choice: string) => {
    onText(choice);
    onDone?.();
  };
  const typed = {
    ...common,
    value: text,
    placeholder: hint ?? "–",
    autocomplete: "off",
    autocapitalize: "off" as const,
    spellcheck: false,
    onBlur: onDone,
    onInput: (event: Event) => onText((event.currentTarget as HTMLInputElement).value),
    onKeyDown: (event: KeyboardEvent) => {
      if (event.key === "Escape") onEscape?.();
      if (event.key === "Enter" && kind !== "lines" && !event.isComposing) onDone?.();
    },
  };
  let control = <input type="text" {...typed} />;
  if (kind === "lines") {
    control = <textarea {...typed} />;
  } else if (kind === "switch") {
    control = (
      <input
        type="checkbox"
        {...common}
        checked={text === "true"}
        onChange={(event) => choose(String(event.currentTarget.checked))}
      />
    );
  } else if (typeof kind === "object") {
    const choices = kind.some(([value]) => value === text) ? kind : [...kind, [text, text]];
    control = (
      <select {...common} value={text} onChange={(event) => choose(event.currentTarget.value)}>
        {choices.map(([value, name]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </select>
    );
  }
  const columns =
    field.columns ?? (kind === "text" || kind === "lines" ? 3 : typeof kind === "object" ? 2 : 1);
  return (
    <>
      <label class={`field columns-${columns}`}>
        <span class="caption">{label}</span>
        <span class="box">
          {control}
          {unit && <span class="unit">{unit}</span>}
        </span>
        {note && !refusal && (
          <small id={said} class="note">
            {note}
          </small>
        )}
      </label>
      {refusal && (
        <p id={said} class="refusal" role="alert">
          {refusal}
        </p>
      )}
    </>
  );
}

interface LiveProps {
  field: Field;
  value: unknown;
  note?: string;
  /** The one from when typing began is used, so an edit is made to what the user saw then. It may reject. */
  store: (value: Value) => Promise<unknown>;
}

/** Stores on Enter, on leaving, and even if it is taken off the page. Give it a key for each thing that it edits. */
export function LiveField({ field, value, note, store }: LiveProps) {
  const typed = useSignal<string | undefined>(undefined);
  const refusal = useSignal<string | undefined>(undefined);
  const unsent = useRef<LiveProps["store"] | undefined>(undefined);
  const shown = useRef(true);
  const forget = () => (typed.value = refusal.value = unsent.current = undefined);
  const send = async () => {
    const [text, begun] = [typed.peek(), unsent.current];
    if (text === undefined || !begun) return;
    unsent.current = refusal.value = undefined;
    try {
      await begun(valueOf(field, text));
      if (typed.peek() === text) typed.value = undefined;
    } catch (error) {
      refusal.value = worded(error, [field]);
      if (!shown.current)
        tell({
          title: `${field.label} “${text}” was not stored`,
          reason: refusal.value,
          actions: { Close: undefined },
        });
    }
  };
  useEffect(
    () => () => {
      shown.current = false;
      void send();
    },
    [],
  );
  const onText = (text: string) => {
    unsent.current ??= store;
    typed.value = text;
  };
  return (
    <FieldBox
      field={field}
      text={typed.value ?? textOf(field, value)}
      refusal={refusal.value}
      note={note}
      onText={onText}
      onDone={() => void send()}
      onEscape={forget}
    />
  );
}

export type Texts = Partial<Record<string, string>>;
export type FormValues = Partial<Record<string, Value>>;

interface FormProps {
  /** They may depend on what has been typed. */
  fields: Field[] | ((texts: Texts) => Field[]);
  /** Those that are folded away. */
  more?: (texts: Texts) => Field[];
  start?: Texts;
  action: string;
  disabled?: boolean;
  /** It may reject. */
  submit: (values: FormValues) => Promise<unknown>;
  /** Whether it is emptied once it has worked. */
  resets?: boolean;
  onEdit?: (texts: Texts) => void;
  children?: ComponentChildren;
}

/** A refusal shows by its field, which takes the focus, and what was typed stays. */
export function Form({
  fields,
  more,
  start = {},
  action,
  disabled,
  submit,
  resets,
  onEdit,
  children,
}: FormProps) {
  const texts = useSignal(start);
  const fault = useSignal<{ path?: string; message: string } | undefined>(undefined);
  const busy = useSignal(false);
  const main = typeof fields === "function" ? fields(texts.value) : fields;
  const folded = more?.(texts.value) ?? [];
  const all = [...main, ...folded];
  const textIn = (field: Field) => texts.value[field.path] ?? textOf(field, undefined);

  const send = async (form: HTMLFormElement) => {
    let path: string | undefined;
    try {
      const values = Object.fromEntries(
        all.map((field) => [(path = field.path), valueOf(field, textIn(field))]),
      );
      path = undefined;
      await submit(values);
      if (resets) texts.value = start;
    } catch (error) {
      const blamed = error instanceof Refusal ? ownPath(error.field) : "";
      path ??= all.find(
        (field) => blamed.startsWith(field.path) || (blamed && field.path.startsWith(`${blamed}.`)),
      )?.path;
      fault.value = { path, message: worded(error, all) };
      const control = form.elements.namedItem(path ?? "") as HTMLElement | null;
      control?.closest("details")?.setAttribute("open", "");
      control?.focus();
    }
  };
  const onSubmit = (event: SubmitEvent) => {
    event.preventDefault();
    if (busy.peek()) return;
    busy.value = true;
    fault.value = undefined;
    void send(event.currentTarget as HTMLFormElement).finally(() => (busy.value = false));
  };
  const boxes = (some: Field[]) => (
    <div class="fields">
      {some.map((field) => (
        <FieldBox
          key={field.label}
          field={field}
          text={textIn(field)}
          refusal={fault.value?.path === field.path ? fault.value.message : undefined}
          onText={(text) => {
            texts.value = { ...texts.peek(), [field.path]: text };
            onEdit?.(texts.peek());
          }}
        />
      ))}
    </div>
  );
  return (
    <form onSubmit={onSubmit} aria-busy={busy.value}>
      <fieldset disabled={disabled}>
        {boxes(main)}
        {more && (
          <details>
            <summary>More settings</summary>
            {boxes(folded)}
          </details>
        )}
        {fault.value && !fault.value.path && (
          <p class="refusal" role="alert">
            {fault.value.message}
          </p>
        )}
        <div class="actions">
          {children}
          {/* A double click must not send it twice. */}
          <button class="primary" onClick={(event) => event.detail > 1 && event.preventDefault()}>
            {action}
            {busy.value && "…"}
          </button>
        </div>
      </fieldset>
    </form>
  );
}
