import { computed, effect, signal } from "@preact/signals";
import { Raycaster, Scene, Vector2, Vector3, type Ray } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { App } from "../model/app";
import { gripsOf } from "../model/grips";
import { createCameraDrawing } from "./camera_drawing";
import { fitCamera } from "./fit";
import { RailDrawing } from "./rail_drawing";
import type { Stage } from "./stage";
import { Viewport } from "./viewport";

/** The set is lit less here, so that the rail stands out. */
const DIMMED = 0.4;
const TURN_RAD = Math.PI / 12;

/** The set from outside, with the rail and the camera drawn over it. */
export class OrbitView {
  readonly grips = computed(() => {
    const doc = this.app.drag.doc.value;
    return doc ? gripsOf(doc, this.app.selection.index.value) : [];
  });
  /** Changes whenever a place in the scene moves on the screen. */
  readonly vantage = signal("");

  private readonly viewport: Viewport;
  private readonly controls: OrbitControls;
  private readonly overlay = new Scene();
  private readonly cameraDrawing = createCameraDrawing();
  /** The source that the view was last fitted to. */
  private fitted?: string;
  /** The view's shape at that time, until the user moves it. A panel that opens must not crop the rail. */
  private fittedAspect?: number;

  constructor(
    canvas: HTMLCanvasElement,
    private readonly app: App,
    private readonly stage: Stage,
  ) {
    this.viewport = new Viewport(canvas);
    this.viewport.camera.fov = 40;
    this.viewport.camera.position.set(-10, 18, 22);
    this.controls = new OrbitControls(this.viewport.camera, canvas);
    this.controls.zoomToCursor = true;
    this.controls.addEventListener("change", this.viewport.invalidate);
    this.controls.addEventListener("start", () => (this.fittedAspect = undefined));
    const rail = new RailDrawing();
    this.overlay.add(rail, this.cameraDrawing.object);
    effect(() => rail.show(app.track.value, app.drag.track.value ? [] : (app.breaches.value ?? [])));
    effect(() => rail.showTies(this.grips.value));
    for (const shown of [app.track, app.breaches, app.camera, this.grips, stage.changes])
      shown.subscribe(this.viewport.invalidate);
    // Points that are set in flight may be anywhere.
    app.source.track.subscribe(() => {
      if (app.flight.on.peek() && this.fittedAspect) this.refit();
    });
  }

  get eye(): Vector3 {
    return this.viewport.camera.position;
  }

  /** In pixels of the view; undefined behind the eye. */
  project(place: Vector3): Vector2 | undefined {
    const { camera, width, height } = this.viewport;
    const { x, y, z } = place.clone().project(camera);
    return Math.abs(z) < 1 ? new Vector2(((1 + x) * width) / 2, ((1 - y) * height) / 2) : undefined;
  }

  rayAt({ clientX, clientY }: PointerEvent): Ray {
    const { left, top, width, height } = this.viewport.canvas.getBoundingClientRect();
    const caster = new Raycaster();
    caster.setFromCamera(
      new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height),
      this.viewport.camera,
    );
    return caster.ray;
  }

  /** Brings the whole rail into view. */
  refit(): void {
    this.fitted = undefined;
    this.viewport.invalidate();
  }

  /** For the keyboard: so many steps round, and a factor on the distance. */
  swing(steps: number, distance: number): void {
    const { target } = this.controls;
    this.eye
      .sub(target)
      .applyAxisAngle(this.viewport.camera.up, steps * TURN_RAD)
      .multiplyScalar(distance)
      .add(target);
    this.fittedAspect = undefined;
    this.controls.update();
  }

  draw(): void {
    this.viewport.draw(() => this.prepare(), this.stage.scene, this.overlay);
  }

  private prepare(): void {
    const { camera, width, height } = this.viewport;
    const track = this.app.track.peek();
    const reshaped = (this.fittedAspect ?? camera.aspect) !== camera.aspect && !this.app.drag.held.peek();
    if (track && (track.info.name !== this.fitted || reshaped)) {
      const places = [
        ...track.path.map((frame) => new Vector3(...frame.position)),
        ...this.grips.peek().map(({ at }) => at),
      ];
      this.controls.target.copy(fitCamera(camera, places));
      this.controls.update();
      this.fitted = track.info.name;
      this.fittedAspect = camera.aspect;
    }
    const distance = camera.position.distanceTo(this.controls.target);
    camera.near = distance / 100;
    camera.far = 100 * distance + 5000;
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    const frame = this.app.camera.peek();
    this.stage.light(DIMMED, distance, 8 * distance + 700);
    this.stage.animate(frame?.time_s ?? 0);
    this.cameraDrawing.show(
      frame,
      0.085 * camera.position.distanceTo(new Vector3(...(frame?.position ?? []))),
    );
    this.vantage.value = String([camera.matrixWorld.elements, width, height]);
  }
}
