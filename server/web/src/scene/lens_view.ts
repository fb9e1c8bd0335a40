import type { App } from "../model/app";
import type { Stage } from "./stage";
import { Viewport } from "./viewport";

/** The set through the camera. Returns the function that draws it. */
export function createLensView(canvas: HTMLCanvasElement, app: App, stage: Stage): () => void {
  const viewport = new Viewport(canvas);
  const { camera } = viewport;
  app.camera.subscribe(viewport.invalidate);
  stage.changes.subscribe(viewport.invalidate);
  const prepare = () => {
    const frame = app.camera.peek();
    camera.position.fromArray(frame?.position ?? [0, 1.6, 8]);
    camera.quaternion.fromArray(frame?.orientation ?? [0, 0, 0, 1]);
    camera.fov = frame?.vertical_fov_deg ?? 32;
    camera.near = 0.05;
    camera.far = 20_000;
    stage.light(1, 0, 700 + 4 * Math.abs(camera.position.y));
  };
  return () => viewport.draw(prepare, stage.scene);
}
