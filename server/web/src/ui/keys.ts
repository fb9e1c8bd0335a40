import type { App } from "../model/app";

const VIEWERS_KEYS = ["f", "escape"];

/** Keys as in a video editor. They are left alone while the user types. */
export function mountKeys({ connection, transport, editor }: App, fit: () => void): void {
  const frames = (event: KeyboardEvent) => (event.shiftKey ? Math.round(transport.framesASecond) : 1);
  const plain: Record<string, (event: KeyboardEvent) => unknown> = {
    " ": () => transport.toggle(),
    j: () => transport.shuttle(-1),
    k: () => transport.pause(),
    l: () => transport.shuttle(1),
    arrowleft: (event) => transport.step(-frames(event)),
    arrowright: (event) => transport.step(frames(event)),
    arrowup: () => transport.skip(-1),
    arrowdown: () => transport.skip(1),
    home: () => transport.seek(0),
    end: () => transport.seekEnd(),
    i: () => transport.mark("in_s"),
    o: () => transport.mark("out_s"),
    x: () => transport.configure({}, ["in_s", "out_s"]),
    f: fit,
    a: () => editor.addPoint(),
    delete: () => editor.deletePoint(),
    backspace: () => editor.deletePoint(),
    escape: () => editor.select(undefined),
  };
  const withControl: typeof plain = {
    z: (event) => editor.travel(event.shiftKey ? "redo" : "undo"),
    y: () => editor.travel("redo"),
  };
  addEventListener("keydown", (event) => {
    const typing = event.target instanceof Element && event.target.matches("input, select, textarea");
    if (event.altKey || typing) return;
    const key = event.key.toLowerCase();
    const action = (event.ctrlKey || event.metaKey ? withControl : plain)[key];
    if (!action || (connection.viewOnly.peek() && !VIEWERS_KEYS.includes(key))) return;
    event.preventDefault();
    if (!event.repeat || key.startsWith("arrow")) action(event);
  });
}
