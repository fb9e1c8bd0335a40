import { Box3, MathUtils, Matrix4, Vector3, type PerspectiveCamera } from "three";

const ELEVATION = MathUtils.degToRad(38);
/** In order of preference: a later one must be clearly tighter. */
const AZIMUTHS = [-25, -55, 25, 55].map(MathUtils.degToRad);
/** The share of the view that the rail may fill, which leaves room for tools and labels. */
const FILL = 0.74;
const NEAREST_M = 8;

/** Puts the camera where all these places look largest. Returns the point that it should look at. */
export function fitCamera(camera: PerspectiveCamera, places: Vector3[]): Vector3 {
  const centre = new Box3().setFromPoints(places).getCenter(new Vector3());
  const slope = FILL * Math.tan(MathUtils.degToRad(camera.fov / 2));
  let least = Infinity;
  for (const azimuth of AZIMUTHS) {
    const back = new Vector3().setFromSphericalCoords(1, Math.PI / 2 - ELEVATION, azimuth);
    const toView = new Matrix4().lookAt(back, new Vector3(), camera.up).transpose();
    const distance = Math.max(
      NEAREST_M,
      ...places.map((place) => {
        const { x, y, z } = place.clone().sub(centre).applyMatrix4(toView);
        return z + Math.max(Math.abs(x) / camera.aspect, Math.abs(y)) / slope;
      }),
    );
    if (distance > 0.85 * least) continue;
    least = distance;
    camera.position.copy(centre).addScaledVector(back, distance);
  }
  return centre;
}
