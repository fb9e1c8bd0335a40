// Keys as in a video editor. They belong to the two views and the timeline, and work only where the focus is.
import type { App } from "../model/app";

export type Keys = Partial<Record<string, (event: KeyboardEvent) => unknown>>;

/** A handler for an element's own keys, and not for those of the controls within it. Of two sets the first wins. */
export function onKeys(...sets: Keys[]): (event: KeyboardEvent) => void {
  return (event) => {
    if (event.altKey || event.target !== event.currentTarget) return;
    const key = (event.ctrlKey || event.metaKey ? "ctrl+" : "") + event.key.toLowerCase();
    const action = sets.find((set) => Object.hasOwn(set, key))?.[key];
    if (!action) return;
    event.preventDefault();
    if (!event.repeat || key.startsWith("arrow")) action(event);
  };
}

export function transportKeys({ transport, source }: App): Keys {
  const frames = (event: KeyboardEvent) => (event.shiftKey ? Math.round(transport.framesASecond.peek()) : 1);
  return {
    " ": () => transport.toggle(),
    j: () => transport.shuttle(-1),
    k: () => transport.pause(),
    l: () => transport.shuttle(1),
    arrowleft: (event) => transport.step(-frames(event)),
    arrowright: (event) => transport.step(frames(event)),
    arrowup: () => transport.skip(-1),
    arrowdown: () => transport.skip(1),
    home: () => transport.seek(0),
    end: () => transport.seek(source.track.peek()?.info.duration_s ?? 0),
    i: () => transport.mark({ in_s: transport.timeS.peek() }),
    o: () => transport.mark({ out_s: transport.timeS.peek() }),
    x: () => transport.mark({ in_s: undefined, out_s: undefined }),
  };
}

export function editingKeys({ editable, editor, selection }: App): Keys {
  const editing = (action: (event: KeyboardEvent) => unknown) => (event: KeyboardEvent) =>
    editable.peek() && action(event);
  return {
    "[": () => selection.choose(selection.index.peek() - 1),
    "]": () => selection.choose(selection.index.peek() + 1),
    escape: () => (selection.id.value = undefined),
    a: editing(() => selection.addPoint()),
    delete: editing(() => selection.delete()),
    backspace: editing(() => selection.delete()),
    "ctrl+z": editing((event) => editor.travel(event.shiftKey ? "redo" : "undo")),
    "ctrl+y": editing(() => editor.travel("redo")),
  };
}

/** Gives the keys to the view that is shown. */
export function focusView(): void {
  const views = [...document.querySelectorAll<HTMLElement>("#gate, #orbit canvas")];
  views.find((view) => view.offsetParent)?.focus({ preventScroll: true });
}
