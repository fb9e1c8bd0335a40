// Usage: node bundle.js FOLDER. Writes index.html, app.js, app.css and the Draco decoder there.
import { build } from "esbuild";
import { copyFileSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

const here = fileURLToPath(new URL(".", import.meta.url));
const notice = (name) => `/*! ${name}\n\n${readFileSync(`${here}node_modules/${name}/LICENSE`, "utf8")}*/`;

await build({
  absWorkingDir: here,
  entryPoints: [
    { in: "src/index.html", out: "index" },
    { in: "src/main.tsx", out: "app" },
    { in: "src/style/app.css", out: "app" },
  ],
  outdir: resolve(process.argv[2]),
  loader: { ".html": "copy" },
  banner: { js: ["three", "preact", "@preact/signals", "mediabunny"].map(notice).join("\n") },
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  logLevel: "warning",
});
for (const name of ["draco_wasm_wrapper.js", "draco_decoder.wasm"])
  copyFileSync(
    `${here}node_modules/three/examples/jsm/libs/draco/gltf/${name}`,
    resolve(process.argv[2], name),
  );
