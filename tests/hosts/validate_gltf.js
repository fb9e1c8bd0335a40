// Prints the issues that Khronos's validator finds in the file named, as JSON.
const { readFileSync } = require("node:fs");
const { validateBytes } = require("gltf-validator");

validateBytes(new Uint8Array(readFileSync(process.argv[2]))).then((report) => {
  console.log(JSON.stringify(report.issues.messages));
});
