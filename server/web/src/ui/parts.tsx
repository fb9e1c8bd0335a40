// Small pieces that several panels use.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

const ICONS = {
  undo: <path d="M7 4.5 3.5 8 7 11.5M4 8h8a4 4 0 0 1 0 8H9" />,
  redo: <path d="M13 4.5 16.5 8 13 11.5M16 8H8a4 4 0 0 0 0 8h3" />,
  first: <path class="solid" d="M5 5v10M15 5v10l-7-5z" />,
  last: <path class="solid" d="M15 5v10M5 5v10l7-5z" />,
  left: <path d="m12 5-5 5 5 5" />,
  right: <path d="m8 5 5 5-5 5" />,
  play: <path class="solid" d="M7 4.5v11l9-5.5z" />,
  pause: <path class="solid" d="M6 5h2v10H6zM12 5h2v10h-2z" />,
};

interface IconProps {
  icon: keyof typeof ICONS;
  label: string;
  title?: string;
  id?: string;
  disabled?: boolean;
  onClick: () => unknown;
}

export function IconButton({ icon, label, title, ...rest }: IconProps) {
  return (
    <button type="button" class="icon" aria-label={label} title={title ?? label} {...rest}>
      <svg viewBox="0 0 20 20" aria-hidden="true">
        {ICONS[icon]}
      </svg>
    </button>
  );
}

export function Section({
  title,
  open,
  children,
}: {
  title: string;
  open?: boolean;
  children: ComponentChildren;
}) {
  const shown = useSignal(open);
  return (
    <details
      class="section"
      open={shown.value}
      onToggle={(event) => (shown.value = event.currentTarget.open)}
    >
      <summary>{title}</summary>
      {shown.value && children}
    </details>
  );
}

interface AskProps {
  /** Of the button, and its fuller name. */
  text: string;
  label?: string;
  question: string;
  answer: string;
  disabled?: boolean;
  onAnswer: () => unknown;
}

/** A button that asks first. The question has a line of its own, so that a double click cannot answer it. */
export function Ask({ text, label, question, answer, disabled, onAnswer }: AskProps) {
  const asking = useSignal(false);
  const [opener, keep] = [useRef<HTMLButtonElement>(null), useRef<HTMLButtonElement>(null)];
  useLayoutEffect(() => keep.current?.focus(), [asking.value]);
  const close = () => {
    asking.value = false;
    opener.current?.focus();
  };
  const onKeyDown = (event: KeyboardEvent) => event.key === "Escape" && close();
  const agree = () => {
    close();
    onAnswer();
  };
  return (
    <>
      <button
        ref={opener}
        type="button"
        class="quiet"
        aria-label={label}
        aria-expanded={asking.value}
        disabled={disabled}
        onClick={() => (asking.value = true)}
        onKeyDown={onKeyDown}
      >
        {text}
      </button>
      {asking.value && (
        <div class="question" onKeyDown={onKeyDown}>
          <span class="spring">{question}</span>
          <button ref={keep} type="button" onClick={close}>
            Keep
          </button>
          <button type="button" class="danger" disabled={disabled} onClick={agree}>
            {answer}
          </button>
        </div>
      )}
    </>
  );
}

export function Dialog({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onCancel={onClose} onClose={onClose}>
      <h2>{title}</h2>
      {children}
    </dialog>
  );
}

export function FileButton({
  text,
  accept,
  disabled,
  onFile,
}: {
  text: string;
  accept?: string;
  disabled: boolean;
  onFile: (file: File) => unknown;
}) {
  const picker = useRef<HTMLInputElement>(null);
  const onChange = () => {
    const file = picker.current?.files?.[0];
    if (file) onFile(file);
    if (picker.current) picker.current.value = "";
  };
  return (
    <>
      <button type="button" class="quiet" disabled={disabled} onClick={() => picker.current?.click()}>
        {text}
      </button>
      <input ref={picker} type="file" accept={accept} hidden onChange={onChange} />
    </>
  );
}

export function download(name: string, file: Blob): void {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(file),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
