import { Color, Matrix4, Mesh, PlaneGeometry, ShaderMaterial, type Camera, type Fog } from "three";

const VERTEX = `
  uniform mat4 unproject;
  varying vec3 ray;
  void main() {
    ray = (unproject * vec4(position.xy, 0.0, 1.0)).xyz;
    gl_Position = vec4(position.xy, 0.0, 1.0);
  }`;

const FRAGMENT = `
  uniform vec3 eye, haze;
  uniform vec2 fogRange;
  varying vec3 ray;

  // Lines one pixel wide, which fade before they crowd.
  float grid(vec2 at, vec2 pixel, float spacing) {
    vec2 away = abs(fract(at / spacing - 0.5) - 0.5) * spacing / pixel;
    vec2 line = (1.0 - min(away, 1.0)) * (1.0 - smoothstep(0.02, 0.2, pixel / spacing));
    return max(line.x, line.y);
  }

  void main() {
    float depth = -eye.y / ray.y;
    vec2 at = eye.xz + ray.xz * depth;
    vec2 pixel = fwidth(at) + 1e-9;
    float lines = 0.05 * grid(at, pixel, 1.0) + 0.08 * grid(at, pixel, 10.0) + 0.06 * grid(at, pixel, 100.0);
    vec3 ground = mix(vec3(0.135, 0.15, 0.175) + lines, haze, smoothstep(fogRange.x, fogRange.y, depth));
    float height = abs(normalize(ray).y);
    vec3 sky = mix(vec3(0.80, 0.60, 0.45), vec3(0.25, 0.34, 0.46), smoothstep(-0.08, 0.24, height));
    sky = mix(sky, vec3(0.08, 0.13, 0.22), smoothstep(0.12, 0.8, height));
    sky = mix(haze, sky, smoothstep(0.0, 0.015, height));
    gl_FragColor = vec4(depth > 0.0 ? ground : sky, 1.0);
  }`;

/** A dusk sky and an endless floor, gridded at 1, 10 and 100 m, behind everything else. */
export function createBackdrop(fog: Fog): Mesh {
  const uniforms = {
    unproject: { value: new Matrix4() },
    eye: { value: [0, 0, 0] },
    haze: { value: new Color(fog.color).convertLinearToSRGB() },
    fogRange: { value: [0, 1] },
  };
  const material = new ShaderMaterial({
    uniforms,
    vertexShader: VERTEX,
    fragmentShader: FRAGMENT,
    depthTest: false,
    depthWrite: false,
  });
  const mesh = new Mesh(new PlaneGeometry(2, 2), material);
  mesh.frustumCulled = false;
  mesh.renderOrder = -1;
  mesh.onBeforeRender = (_renderer, _scene, camera: Camera) => {
    uniforms.unproject.value.extractRotation(camera.matrixWorld).multiply(camera.projectionMatrixInverse);
    uniforms.eye.value = camera.position.toArray();
    uniforms.fogRange.value = [fog.near, fog.far];
  };
  return mesh;
}
