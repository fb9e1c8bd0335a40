import {
  Box3,
  BoxGeometry,
  CapsuleGeometry,
  Color,
  Group,
  InstancedMesh,
  MathUtils,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  Quaternion,
  Ray,
  SphereGeometry,
  Vector3,
  type BufferGeometry,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import type { Frame } from "../api/types";

/** Towards the sun. */
export const SUN = new Vector3(-0.85, 0.5, 0.32);

const BLOCKS = 340;
const NEAREST_M = 9;
const FURTHEST_M = 800;
/** The middle of the first stand-in. */
const CAST = new Vector3(0, 1, 0);
/** How many places along a path have their view cleared, how far off its axis as a cosine, and how far. */
const LOOKS = 100;
const IN_VIEW = 0.85;
const FURTHEST_SUBJECT_M = 200;

/** Blocks that grow with their distance from the origin, so that a dolly and a flight both pass some. */
function scatterBlocks(): Box3[] {
  MathUtils.seededRandom(7);
  const random = (from: number, to: number) => MathUtils.lerp(from, to, MathUtils.seededRandom());
  return Array.from({ length: BLOCKS }, (_, i) => {
    const radius = NEAREST_M + (FURTHEST_M - NEAREST_M) * (i / BLOCKS) ** 2;
    const goldenAngle = 2.39996 * i;
    const scale = 0.17 * radius ** 0.72;
    const size = new Vector3(random(0.6, 1.3), 0.6 + 2.6 * random(0, 1) ** 2, random(0.6, 1.3));
    size.multiplyScalar(scale);
    const centre = new Vector3(radius * Math.cos(goldenAngle), size.y / 2, radius * Math.sin(goldenAngle));
    return new Box3().setFromCenterAndSize(centre, size);
  });
}

/** A stand-in, 1.75 m tall. */
function figure(x: number, z: number): BufferGeometry {
  const limb = (radius: number, length: number) => new CapsuleGeometry(radius, length, 4, 12);
  return mergeGeometries([
    new SphereGeometry(0.1, 20, 14).scale(0.9, 1.15, 1).translate(0, 1.635, 0),
    limb(0.17, 0.33).scale(1.05, 1, 0.65).translate(0, 1.17, 0),
    ...[-1, 1].map((side) => limb(0.075, 0.82).translate(0.085 * side, 0.485, 0)),
    ...[-1, 1].map((side) =>
      limb(0.045, 0.56)
        .rotateZ(0.1 * side)
        .translate(0.225 * side, 1.11, 0),
    ),
  ]).translate(x, 0, z);
}

/** Scenery that is the same for every viewer: three stand-ins at the origin, among blocks. */
export class DefaultSet extends Group {
  private readonly boxes = scatterBlocks();
  private readonly blocks = new InstancedMesh(new BoxGeometry(), new MeshLambertMaterial(), BLOCKS);

  constructor() {
    super();
    const cast = mergeGeometries([figure(0, 0), figure(-1.9, -2.6), figure(2.4, -4)]);
    this.boxes.forEach((_, i) => {
      this.blocks.setColorAt(i, new Color(i % 11 === 3 ? 0xb98a62 : i % 3 ? 0x8d96a3 : 0x717c8c));
    });
    // Shadows are the same shapes, flattened along the sunlight: far cheaper than a shadow map.
    const shade = new MeshBasicMaterial({ color: 0, opacity: 0.3, transparent: true, depthWrite: false });
    const blockShadows = new InstancedMesh(this.blocks.geometry, shade, BLOCKS);
    blockShadows.instanceMatrix = this.blocks.instanceMatrix;
    const shadows = new Group().add(blockShadows, new Mesh(cast, shade));
    shadows.matrixAutoUpdate = this.blocks.frustumCulled = blockShadows.frustumCulled = false;
    shadows.matrix.set(1, -SUN.x / SUN.y, 0, 0, 0, 1e-5, 0, 0, 0, -SUN.z / SUN.y, 1, 0, 0, 0, 0, 1);
    this.add(this.blocks, shadows, new Mesh(cast, new MeshLambertMaterial({ color: 0xd9cbb8 })));
  }

  /** Strikes the blocks that the camera would brush, and those between it and its subject or the stand-ins. */
  makeWayFor(path: Frame[], targets: Vector3[]): void {
    const places = path.map((frame) => new Vector3(...frame.position));
    const looks = path.filter((_, i) => i % Math.ceil(path.length / LOOKS) === 0);
    const sights = looks.flatMap((frame) => {
      const from = new Vector3(...frame.position);
      const ahead = new Vector3(0, 0, -1).applyQuaternion(new Quaternion(...frame.orientation));
      const focus = from.clone().addScaledVector(ahead, frame.focus_distance_m);
      return [focus, CAST, ...targets]
        .map((to) => ({ ray: new Ray(from, to.clone().sub(from).normalize()), reachM: from.distanceTo(to) }))
        .filter(({ ray, reachM }) => ray.direction.dot(ahead) > IN_VIEW && reachM < FURTHEST_SUBJECT_M);
    });
    const hit = new Vector3();
    const hides = (box: Box3) =>
      sights.some(({ ray, reachM }) => ray.intersectBox(box, hit) && hit.distanceTo(ray.origin) < reachM);
    this.boxes.forEach((box, i) => {
      const size = box.getSize(new Vector3());
      const brushed = places.some((place) => box.distanceToPoint(place) < 1 + 0.8 * size.x);
      if (brushed || hides(box.clone().expandByScalar(1))) size.setScalar(0);
      this.blocks.setMatrixAt(i, new Matrix4().scale(size).setPosition(box.getCenter(new Vector3())));
    });
    this.blocks.instanceMatrix.needsUpdate = true;
  }
}
