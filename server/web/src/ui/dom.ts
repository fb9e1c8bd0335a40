// The only ways in which the page makes elements and writes text. Neither parses markup.
import { effect } from "@preact/signals-core";

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = "",
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/** An element of index.html. */
export function byId(id: string): HTMLElement;
export function byId<T extends Element>(id: string, type: new () => T): T;
export function byId(id: string, type: new () => Element = HTMLElement): Element {
  const node = document.getElementById(id);
  if (!(node instanceof type)) throw new Error(`The page has no ${type.name} #${id}`);
  return node;
}

export function button(text: string, className: string, action: () => void): HTMLButtonElement {
  const node = element("button", className, text);
  node.addEventListener("click", action);
  return node;
}

/** Leaves text that is already right alone, and with it the user's selection. */
export function setText(node: HTMLElement, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

/** Keeps an element's text equal to a function of signals. */
export function bindText(target: string | HTMLElement, text: () => string): void {
  const node = typeof target === "string" ? byId(target) : target;
  effect(() => setText(node, text()));
}

export function onClick(id: string, action: () => unknown): HTMLButtonElement {
  const node = byId(id, HTMLButtonElement);
  node.addEventListener("click", () => void action());
  return node;
}

/** Gives the keys back to the transport once a choice is made. */
export function onChoice(id: string, action: (value: string) => void): HTMLSelectElement {
  const select = byId(id, HTMLSelectElement);
  select.addEventListener("change", () => {
    action(select.value);
    select.blur();
  });
  return select;
}

/** Follows a pressed pointer. `end` is told whether it was released, or else lost or cancelled by Escape. */
export function followPointer(
  node: HTMLElement,
  down: PointerEvent,
  move: (event: PointerEvent) => void,
  end: (released: boolean) => void,
): void {
  const listening = new AbortController();
  const options = { signal: listening.signal };
  const finish = (released: boolean) => {
    listening.abort();
    end(released);
  };
  const own = (handle: (event: PointerEvent) => void) => (event: PointerEvent) => {
    if (event.pointerId === down.pointerId) handle(event);
  };
  node.setPointerCapture(down.pointerId);
  addEventListener("pointermove", own(move), options);
  addEventListener(
    "pointerup",
    own(() => finish(true)),
    options,
  );
  addEventListener(
    "pointercancel",
    own(() => finish(false)),
    options,
  );
  addEventListener(
    "keydown",
    (event) => {
      if (event.key === "Escape") finish(false);
    },
    options,
  );
}
