import { effect } from "@preact/signals-core";
import { Scene, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { App } from "../model/app";
import { createCameraDrawing } from "./camera_drawing";
import { fitCamera } from "./fit";
import { Handles } from "./handles";
import { RailDrawing } from "./rail_drawing";
import type { Stage } from "./stage";
import { Viewport } from "./viewport";

/** The set is lit less here, so that the rail stands out. */
const DIMMED = 0.4;

/** The set from outside, with the rail and the camera drawn over it. */
export class OrbitView {
  readonly handles: Handles;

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
    layer: HTMLElement,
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
    this.handles = new Handles(layer, this.viewport, app);
    const rail = new RailDrawing();
    this.overlay.add(rail, this.cameraDrawing.object);
    effect(() => rail.show(app.source.track.value));
    effect(() => rail.showHull(this.handles.hull.value));
    for (const shown of [app.source.track, app.camera, stage.changes])
      shown.subscribe(this.viewport.invalidate);
  }

  /** Brings the whole rail into view. */
  refit(): void {
    this.fitted = undefined;
    this.viewport.invalidate();
  }

  draw(): void {
    this.viewport.draw(() => this.prepare(), this.stage.scene, this.overlay);
  }

  private prepare(): void {
    const { camera } = this.viewport;
    const track = this.app.source.track.peek();
    const reshaped = (this.fittedAspect ?? camera.aspect) !== camera.aspect && !this.app.drag.held.peek();
    if (track && (track.info.name !== this.fitted || reshaped)) {
      this.controls.target.copy(fitCamera(camera, track));
      this.controls.update();
      this.fitted = track.info.name;
      this.fittedAspect = camera.aspect;
    }
    const distance = camera.position.distanceTo(this.controls.target);
    camera.near = distance / 100;
    camera.far = 100 * distance + 5000;
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    this.stage.light(DIMMED, distance, 8 * distance + 700);
    const frame = this.app.camera.peek();
    const away = camera.position.distanceTo(new Vector3(...(frame?.position ?? [])));
    this.cameraDrawing.show(frame, 0.085 * away);
    this.handles.place();
  }
}
