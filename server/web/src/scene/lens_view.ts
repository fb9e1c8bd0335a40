import type { PerspectiveCamera } from "three";
import type { Frame } from "../api/types";
import type { App } from "../model/app";
import type { Stage } from "./stage";
import { Viewport } from "./viewport";

/** Sets a camera, and the stage, for a frame. */
export function lookThrough(camera: PerspectiveCamera, stage: Stage, frame: Frame | undefined): void {
  camera.position.fromArray(frame?.position ?? [0, 1.6, 8]);
  camera.quaternion.fromArray(frame?.orientation ?? [0, 0, 0, 1]);
  camera.fov = frame?.vertical_fov_deg ?? 32;
  camera.near = 0.05;
  camera.far = 20_000;
  stage.light(1, 0, 700 + 4 * Math.abs(camera.position.y));
  stage.animate(frame?.time_s ?? 0);
}

/** The set through the camera. Returns the function that draws it. */
export function createLensView(canvas: HTMLCanvasElement, app: App, stage: Stage): () => void {
  const viewport = new Viewport(canvas);
  app.camera.subscribe(viewport.invalidate);
  stage.changes.subscribe(viewport.invalidate);
  return () => viewport.draw(() => lookThrough(viewport.camera, stage, app.camera.peek()), stage.scene);
}
