import { Box3, Light, LoadingManager, type AnimationClip, type Object3D } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

export interface Scenery {
  scene: Object3D;
  animations: AnimationClip[];
}

interface Contents {
  meshes?: unknown[];
  cameras?: unknown[];
  extensionsRequired?: string[];
}

/** The daemon serves its decoder. */
const draco = new DRACOLoader().setDecoderPath("/");

/** What a GLB's JSON lists. Throws for any other file. */
export async function contentsOf(file: Blob): Promise<Contents> {
  const header = new DataView(await file.slice(0, 20).arrayBuffer());
  try {
    if (header.getUint32(0) !== 0x676c5446) throw new Error("no magic");
    return JSON.parse(await file.slice(20, 20 + header.getUint32(12, true)).text()) as Contents;
  } catch {
    throw new Error("It is not a GLB file; export the set as binary glTF");
  }
}

/** Throws for a file that needs anything outside itself, and fetches none of it. */
export async function parseGlb(file: Blob): Promise<Scenery> {
  if ((await contentsOf(file)).extensionsRequired?.includes("KHR_texture_basisu"))
    throw new Error("Its textures are KTX2; export them as PNG or JPEG");
  const outside: string[] = [];
  const manager = new LoadingManager().setURLModifier((url) => {
    if (/^(blob|data):/i.test(url)) return url;
    outside.push(url);
    return "data:,";
  });
  const loader = new GLTFLoader(manager).setDRACOLoader(draco).setMeshoptDecoder(MeshoptDecoder);
  const gltf = await loader.parseAsync(await file.arrayBuffer(), "").catch(() => undefined);
  if (outside[0] !== undefined) throw new Error(`It refers to “${outside[0]}”; embed that in the file`);
  if (!gltf) throw new Error("It is damaged, or needs an extension that this page does not have");
  const scene = gltf.scene as Object3D | undefined;
  if (!scene || new Box3().setFromObject(scene).isEmpty())
    throw new Error("It has no scene with anything to show");
  // A lamp of 1,000 W, as Blender exports it, would turn the picture white.
  scene.traverse((object) => {
    if (object instanceof Light) object.intensity = 0;
  });
  return { scene, animations: gltf.animations };
}
