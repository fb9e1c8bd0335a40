import { Color, ConeGeometry, DoubleSide, Group, MathUtils, Mesh, MeshBasicMaterial, Vector3 } from "three";
import type { Frame } from "../api/types";
import { Strokes, type Stroke } from "./strokes";

const WHITE = new Color(0xffffff);

/** A pyramid from the origin to a square of side 2 at z = -1, with a peak that says which way is up. */
function frustum(): Group {
  const corners = [
    [-1, 1],
    [1, 1],
    [1, -1],
    [-1, -1],
  ].map(([x, y]) => new Vector3(x, y, -1));
  const peak = new Vector3(0, 1.5, -1);
  const edges = new Strokes(1.5).set([
    ...corners.map((corner): Stroke => [new Vector3(), corner, WHITE]),
    ...corners.map((corner, i): Stroke => [corner, corners[(i + 1) % 4] ?? corner, WHITE]),
    ...[-0.3, 0.3].map((x): Stroke => [new Vector3(x, 1, -1), peak, WHITE]),
  ]);
  const sides = new ConeGeometry(Math.SQRT2, 1, 4).rotateY(Math.PI / 4).rotateX(Math.PI / 2);
  const glass = new MeshBasicMaterial({
    opacity: 0.1,
    transparent: true,
    depthWrite: false,
    side: DoubleSide,
  });
  return new Group().add(edges, new Mesh(sides.translate(0, 0, -0.5), glass));
}

/** The camera's frustum, at its true angles of view. */
export function createCameraDrawing(): {
  object: Group;
  show: (frame: Frame | undefined, depthM: number) => void;
} {
  const object = frustum();
  const show = (frame: Frame | undefined, depthM: number) => {
    object.visible = frame !== undefined;
    if (!frame) return;
    const height = Math.tan(MathUtils.degToRad(frame.vertical_fov_deg / 2));
    const width = (height * frame.sensor_width_mm) / frame.sensor_height_mm;
    object.position.fromArray(frame.position);
    object.quaternion.fromArray(frame.orientation);
    object.scale.set(width, height, 1).multiplyScalar(depthM / Math.max(1, width, height));
  };
  return { object, show };
}
