import { PerspectiveCamera, WebGLRenderer, type Scene } from "three";

/** A canvas that keeps to its size on the page, and is drawn only when something has changed. */
export class Viewport {
  readonly camera = new PerspectiveCamera();
  width = 0;
  height = 0;

  private readonly renderer: WebGLRenderer;
  private stale = true;
  private resized = false;

  constructor(readonly canvas: HTMLCanvasElement) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true });
    this.renderer.autoClear = false;
    canvas.addEventListener("webglcontextrestored", this.invalidate);
    new ResizeObserver(() => {
      this.width = canvas.clientWidth;
      this.height = canvas.clientHeight;
      this.stale = this.resized = true;
    }).observe(canvas);
  }

  readonly invalidate = (): void => {
    this.stale = true;
  };

  /** If a picture is due, calls `prepare` and then draws each scene over the one before. */
  draw(prepare: () => void, ...scenes: Scene[]): void {
    if (!this.stale || this.width === 0 || this.height === 0) return;
    if (this.resized)
      this.renderer.setDrawingBufferSize(this.width, this.height, Math.min(devicePixelRatio, 2));
    this.camera.aspect = this.width / this.height;
    prepare();
    this.stale = this.resized = false;
    this.camera.updateProjectionMatrix();
    this.renderer.clear();
    for (const scene of scenes) {
      this.renderer.render(scene, this.camera);
      this.renderer.clearDepth();
    }
  }
}
