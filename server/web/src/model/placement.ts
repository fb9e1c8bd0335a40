import { Euler, MathUtils, Matrix4, Quaternion, Vector3 } from "three";
import type { Space, Vec3 } from "../api/types";
import type { Settings } from "./document";

const TO_GLTF: Partial<Record<Space, Matrix4>> = {
  gltf: new Matrix4(),
  unity: new Matrix4().makeScale(1, 1, -1),
  unreal: new Matrix4().set(0, 0.01, 0, 0, 0, 0, 0.01, 0, -0.01, 0, 0, 0, 0, 0, 0, 1),
};
const FROM_BLENDER = new Matrix4().set(1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1);

/** A camera head's angles: right, up and clockwise from behind. */
export interface Head {
  pan_deg: number;
  tilt_deg: number;
  roll_deg: number;
}

/** In the scene. */
export function orientationOf({ pan_deg, tilt_deg, roll_deg }: Head): Quaternion {
  const [x, y, z] = [tilt_deg, -pan_deg, -roll_deg].map(MathUtils.degToRad);
  return new Quaternion().setFromEuler(new Euler(x, y, z, "YXZ"));
}

/** Converts between a rail's points as they are stored and the scene, which is in glTF's space. */
export class Placement {
  private readonly matrix: Matrix4;
  private readonly turn: Quaternion;

  constructor({ space = "blender", placement = {} }: Settings) {
    const axes = TO_GLTF[space] ?? FROM_BLENDER;
    const { offset = [0, 0, 0], yaw_deg = 0, tilt_deg = 0, roll_deg = 0, scale = 1 } = placement;
    this.turn = orientationOf({ pan_deg: yaw_deg, tilt_deg, roll_deg });
    const origin = new Vector3(...offset).applyMatrix4(axes);
    this.matrix = new Matrix4().compose(origin, this.turn, new Vector3(scale, scale, scale)).multiply(axes);
  }

  toScene(stored: Vec3): Vector3 {
    return new Vector3(...stored).applyMatrix4(this.matrix);
  }

  /** The scene's direction of the rail's X, Y or Z. */
  axis(index: number): Vector3 {
    return new Vector3().setFromMatrixColumn(this.matrix, index).normalize();
  }

  /** Rounded to a thousandth. */
  fromScene(place: Vector3): Vec3 {
    const stored = place.clone().applyMatrix4(this.matrix.clone().invert());
    return stored.toArray().map((value) => Number(value.toFixed(3)) + 0) as Vec3;
  }

  /** `stored` after a move in the scene. What the move does not change stays, to the bit. */
  moved(stored: Vec3, by: Vector3): Vec3 {
    const to = this.fromScene(this.toScene(stored).add(by));
    return stored.map((from, axis) =>
      Math.abs((to[axis] ?? 0) - from) <= 5.01e-4 ? from : to[axis],
    ) as Vec3;
  }

  /** The keys that give a head's angles in the scene. */
  keysFor(head: Head): Head {
    const { x, y, z } = new Euler().setFromQuaternion(
      this.turn.clone().invert().multiply(orientationOf(head)),
      "YXZ",
    );
    const degrees = (radians: number) => Number(MathUtils.radToDeg(radians).toFixed(2)) + 0;
    return { pan_deg: degrees(-y), tilt_deg: degrees(x), roll_deg: degrees(-z) };
  }
}
