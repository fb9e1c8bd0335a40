import type { Color, Vector3 } from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";

export type Stroke = [from: Vector3, to: Vector3, color: Color];

/** Straight lines of one width on the screen. */
export class Strokes extends LineSegments2 {
  constructor(widthPx: number, opacity = 1) {
    const style = { linewidth: widthPx, vertexColors: true, opacity, transparent: opacity < 1 };
    super(new LineSegmentsGeometry(), new LineMaterial(style));
    this.frustumCulled = this.visible = false;
  }

  set(strokes: Stroke[]): this {
    this.visible = strokes.length > 0;
    this.geometry.dispose();
    this.geometry = new LineSegmentsGeometry()
      .setPositions(strokes.flatMap(([from, to]) => [...from, ...to]))
      .setColors(strokes.flatMap(([, , color]) => [...color, ...color]));
    return this;
  }
}
