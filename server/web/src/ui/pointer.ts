/** A press that moves less is a click. */
const SLOP_PX = 4;

/**
 * Follows a pressed pointer, once it has moved. `end` is told whether it was dragged and released; else it was a
 * click, was lost, or was cancelled by Escape. The element takes the focus first, which stores what was being typed.
 */
export function followPointer(
  down: PointerEvent,
  move: (event: PointerEvent) => void,
  end: (dropped: boolean) => void = () => undefined,
): void {
  const node = down.currentTarget as HTMLElement;
  const listening = new AbortController();
  const options = { signal: listening.signal };
  let moving = false;
  const finish = (released: boolean) => {
    listening.abort();
    end(released && moving);
  };
  const on = (type: "pointermove" | "pointerup" | "pointercancel", handle: (event: PointerEvent) => void) =>
    addEventListener(type, (event) => event.pointerId === down.pointerId && handle(event), options);
  node.focus({ preventScroll: true });
  node.setPointerCapture(down.pointerId);
  on("pointermove", (event) => {
    moving ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > SLOP_PX;
    if (moving) move(event);
  });
  on("pointerup", () => finish(true));
  on("pointercancel", () => finish(false));
  addEventListener("keydown", (event) => event.key === "Escape" && finish(false), options);
}

export const isMainPress = (event: PointerEvent) => event.button === 0 && event.isPrimary;
