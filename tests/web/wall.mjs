// A set that is easy to see in a screenshot.

/** A GLB of one magenta triangle, which fills the view along -Z from anywhere near the origin. */
export function magentaWall(buffer = {}) {
  const corners = Buffer.from(new Float32Array([-99, -50, -9, 99, -50, -9, 0, 99, -9]).buffer);
  const text = JSON.stringify({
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
    bufferViews: [{ buffer: 0, byteLength: corners.length }],
    buffers: [{ byteLength: corners.length, ...buffer }],
  });
  const word = (number) => Buffer.from(new Uint32Array([number]).buffer);
  const chunk = (kind, bytes) => Buffer.concat([word(bytes.length), Buffer.from(kind), bytes]);
  const json = Buffer.from(text.padEnd(4 * Math.ceil(text.length / 4)));
  const chunks = Buffer.concat([chunk("JSON", json), chunk("BIN\0", corners)]);
  return Buffer.concat([Buffer.from("glTF"), word(2), word(12 + chunks.length), chunks]);
}

export function drop(page, bytes) {
  return page.evaluate(
    (numbers) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(numbers)], "wall.glb"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    [...bytes],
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
