import { computed, effect, signal } from "@preact/signals-core";
import { MathUtils, Plane, Raycaster, Vector2, Vector3 } from "three";
import type { App } from "../model/app";
import { pointAt, stride } from "../model/edits";
import { Placement } from "../model/placement";
import { element, followPointer } from "../ui/dom";
import type { Viewport } from "./viewport";

/** A longer rail shows those around the selected point. */
const MOST_HANDLES = 200;
/** A press that moves less is a click. */
const SLOP_PX = 4;
/** Near the horizon a pixel is miles of floor, so a drag goes only this many times as far from the eye. */
const FURTHEST_REACH = 10;

/** The rail's points and marker names, as elements over the orbit view. */
export class Handles {
  /** Whether a drag changes the height, as it does with Shift, and not the place on the floor. */
  readonly lifting = signal(false);

  private readonly points = computed(() => {
    const rail = this.app.source.rail.value?.rail;
    if (!rail) return [];
    const length = Math.min(rail.points.length, MOST_HANDLES);
    const centred = (this.app.editor.selected.value ?? 0) - MOST_HANDLES / 2;
    const first = MathUtils.clamp(centred, 0, rail.points.length - length);
    const placement = new Placement(rail);
    const held = this.app.drag.held.value;
    return Array.from({ length }, (_, i) => {
      const index = first + i;
      const stored = held?.index === index ? held.position : pointAt(rail, index).position;
      return { index, at: placement.toScene(stored), isHandle: index % stride(rail) !== 0 };
    });
  });

  /** The points in order, for a curve that does not pass through them all. */
  readonly hull = computed(() => {
    const offCurve = /bezier|bspline/.test(this.app.source.rail.value?.rail.curve ?? "");
    return offCurve ? this.points.value.map(({ at }) => at) : [];
  });

  /** By index, and kept through edits, so that a drag keeps its pointer. */
  private buttons = new Map<number, HTMLElement>();
  private labels: { node: HTMLElement; at: Vector3 }[] = [];

  constructor(
    private readonly layer: HTMLElement,
    private readonly viewport: Viewport,
    private app: App,
  ) {
    effect(() => this.showPoints());
    effect(() => this.showMarkers());
  }

  /** Moves the elements to where the camera now sees them. */
  place(): void {
    const { camera, width, height } = this.viewport;
    const put = (node: HTMLElement | undefined, at: Vector3) => {
      const { x, y, z } = at.clone().project(camera);
      const seen = Math.abs(z) < 1;
      node?.style.setProperty("translate", `${((1 + x) * width) / 2}px ${((1 - y) * height) / 2}px`);
      node?.style.setProperty("visibility", seen ? "visible" : "hidden");
    };
    for (const { index, at } of this.points.peek()) put(this.buttons.get(index), at);
    for (const { node, at } of this.labels) put(node, at);
  }

  private showPoints(): void {
    const buttons = new Map<number, HTMLElement>();
    for (const { index, isHandle } of this.points.value) {
      const button = this.buttons.get(index) ?? this.createButton(index);
      button.classList.toggle("off-curve", isHandle);
      button.setAttribute("aria-pressed", String(index === this.app.editor.selected.value));
      buttons.set(index, button);
    }
    for (const [index, button] of this.buttons) if (!buttons.has(index)) button.remove();
    this.buttons = buttons;
    this.viewport.invalidate();
  }

  private showMarkers(): void {
    for (const { node } of this.labels) node.remove();
    this.labels = (this.app.source.track.value?.markers ?? []).map(({ name, frame }) => ({
      node: this.layer.appendChild(element("span", "marker-label", name)),
      at: new Vector3(...frame.position),
    }));
  }

  private createButton(index: number): HTMLElement {
    const button = element("button", "handle");
    button.setAttribute("aria-label", `Point ${index}`);
    button.addEventListener("click", () => this.app.editor.select(index));
    button.addEventListener("pointerdown", (down) => this.press(button, index, down));
    return this.layer.appendChild(button);
  }

  private press(button: HTMLElement, index: number, down: PointerEvent): void {
    const start = this.points.peek().find((point) => point.index === index)?.at;
    if (!start || down.button !== 0 || !down.isPrimary) return;
    const { camera } = this.viewport;
    const lifting = this.lifting.peek() !== down.shiftKey;
    const normal = lifting ? camera.position.clone().sub(start).setY(0).normalize() : new Vector3(0, 1, 0);
    const plane = new Plane().setFromNormalAndCoplanarPoint(normal, start);
    const reach = FURTHEST_REACH * camera.position.distanceTo(start);
    const grabbed = this.pointOn(plane, down) ?? start;
    let moving = false;
    this.app.editor.select(index);
    this.app.drag.begin(index);
    followPointer(
      button,
      down,
      (event) => {
        moving ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > SLOP_PX;
        const to = this.pointOn(plane, event);
        if (!moving || !to || to.distanceTo(camera.position) > reach) return;
        const by = to.sub(grabbed);
        this.app.drag.move(lifting ? new Vector3(0, by.y, 0) : by.setY(0));
      },
      (released) => void this.app.drag.end(released),
    );
  }

  private pointOn(plane: Plane, { clientX, clientY }: PointerEvent): Vector3 | null {
    const { left, top, width, height } = this.viewport.canvas.getBoundingClientRect();
    const caster = new Raycaster();
    const pointer = new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height);
    caster.setFromCamera(pointer, this.viewport.camera);
    return caster.ray.intersectPlane(plane, new Vector3());
  }
}
