import { MathUtils, Matrix4, Vector3 } from "three";
import type { Rail, Space, Vec3 } from "../api/types";

const TO_GLTF: Record<Space, Matrix4> = {
  gltf: new Matrix4(),
  blender: new Matrix4().set(1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1),
  unity: new Matrix4().makeScale(1, 1, -1),
  unreal: new Matrix4().set(0, 0.01, 0, 0, 0, 0, 0.01, 0, -0.01, 0, 0, 0, 0, 0, 0, 1),
};

/** Converts between a rail's points as they are stored and the scene, which is in glTF's space. */
export class Placement {
  private readonly matrix: Matrix4;

  constructor(rail: Rail) {
    const axes = TO_GLTF[rail.space ?? "blender"];
    const { offset = [0, 0, 0], yaw_deg = 0, scale = 1 } = rail.placement ?? {};
    this.matrix = new Matrix4()
      .makeRotationY(-MathUtils.degToRad(yaw_deg))
      .scale(new Vector3(scale, scale, scale))
      .setPosition(new Vector3(...offset).applyMatrix4(axes))
      .multiply(axes);
  }

  toScene(stored: Vec3): Vector3 {
    return new Vector3(...stored).applyMatrix4(this.matrix);
  }

  /** `stored` after a move in the scene. What the move changes is rounded to a thousandth; the rest stays. */
  moved(stored: Vec3, by: Vector3): Vec3 {
    const to = this.toScene(stored).add(by).applyMatrix4(this.matrix.clone().invert());
    return stored.map((from, axis) => {
      const value = to.getComponent(axis);
      return Math.abs(value - from) < 5e-4 ? from : Number(value.toFixed(3));
    }) as Vec3;
  }
}
