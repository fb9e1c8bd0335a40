// Sets that are easy to see in a screenshot.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const CORNERS = [-99, -50, -9, 99, -50, -9, 0, 99, -9];
const floats = (numbers) => Buffer.from(new Float32Array(numbers).buffer);

/** A GLB of one magenta triangle, which fills the view along -Z from anywhere near the origin. `change` may alter its JSON, and give other data. */
export function magentaWall(change = () => undefined) {
  const gltf = {
    asset: { version: "2.0" },
    extensionsUsed: ["KHR_materials_unlit"],
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [
      { pbrMetallicRoughness: { baseColorFactor: [1, 0, 1, 1] }, extensions: { KHR_materials_unlit: {} } },
    ],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 3, type: "VEC3", min: [-99, -50, -9], max: [99, 99, -9] },
    ],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{}],
  };
  const data = change(gltf) ?? floats(CORNERS);
  const corners = Buffer.concat([data], 4 * Math.ceil(data.length / 4));
  gltf.buffers[0].byteLength = corners.length;
  const text = JSON.stringify(gltf);
  const word = (number) => Buffer.from(new Uint32Array([number]).buffer);
  const chunk = (kind, bytes) => Buffer.concat([word(bytes.length), Buffer.from(kind), bytes]);
  const json = Buffer.from(text.padEnd(4 * Math.ceil(text.length / 4)));
  const chunks = Buffer.concat([chunk("JSON", json), chunk("BIN\0", corners)]);
  return Buffer.concat([Buffer.from("glTF"), word(2), word(12 + chunks.length), chunks]);
}

/** It rises into view between 1 and 2 s. */
export function risingWall() {
  return magentaWall((gltf) => {
    gltf.bufferViews.push({ buffer: 0, byteOffset: 36, byteLength: 32 });
    gltf.accessors.push(
      { bufferView: 1, componentType: 5126, count: 2, type: "SCALAR", min: [1], max: [2] },
      { bufferView: 1, byteOffset: 8, componentType: 5126, count: 2, type: "VEC3" },
    );
    gltf.animations = [
      {
        samplers: [{ input: 1, output: 2 }],
        channels: [{ sampler: 0, target: { node: 0, path: "translation" } }],
      },
    ];
    return floats([...CORNERS, 1, 2, 0, -900, 0, 0, 0, 0]);
  });
}

/** As Draco's own encoder and gltfpack compress it, in that folder. */
export function compressedWalls(folder) {
  const at = (name) => join(folder, name);
  writeFileSync(
    at("wall.obj"),
    `${[0, 3, 6].map((i) => `v ${CORNERS.slice(i, i + 3).join(" ")}\n`).join("")}f 1 2 3\n`,
  );
  writeFileSync(at("wall.glb"), magentaWall());
  execFileSync("draco_encoder", ["-i", at("wall.obj"), "-o", at("wall.drc")]);
  execFileSync("gltfpack", ["-cc", "-i", at("wall.glb"), "-o", at("packed.glb")]);
  const draco = magentaWall((gltf) => {
    const data = readFileSync(at("wall.drc"));
    gltf.extensionsUsed.push(...(gltf.extensionsRequired = ["KHR_draco_mesh_compression"]));
    gltf.meshes[0].primitives[0].extensions = {
      KHR_draco_mesh_compression: { bufferView: 0, attributes: { POSITION: 0 } },
    };
    gltf.bufferViews[0].byteLength = data.length;
    delete gltf.accessors[0].bufferView;
    return data;
  });
  return [draco, readFileSync(at("packed.glb"))];
}

export function drop(page, bytes, name = "wall.glb") {
  return page.evaluate(
    ([numbers, name]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(numbers)], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    [[...bytes], name],
  );
}

/** Whether the view through the lens is magenta, on the screen. */
export async function seesWall(page) {
  const { x, y } = await page.locator("#gate").boundingBox();
  const png = await page.screenshot({ clip: { x: x + 30, y: y + 20, width: 2, height: 2 } });
  const [red, green, blue] = await page.evaluate(
    async (numbers) => {
      const context = new OffscreenCanvas(1, 1).getContext("2d");
      context.drawImage(await createImageBitmap(new Blob([new Uint8Array(numbers)])), 0, 0);
      return [...context.getImageData(0, 0, 1, 1).data];
    },
    [...png],
  );
  return red > 200 && green < 60 && blue > 200;
}
