// Uploads a rail and streams playheads to it with the stock gRPC client.
// The argument is the door's HOST:PORT, or grpcs://HOST:PORT for TLS.
// CAMRAIL_TOKEN and CAMRAIL_CA_FILE are used if they are set.
import { readFileSync } from "node:fs";
import process from "node:process";
import { fileURLToPath, URL } from "node:url";
import { promisify } from "node:util";
import { credentials, makeGenericClientConstructor, Metadata } from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

/** @typedef {{ time_s: number, bank_deg: number, position: { x: number, y: number, z: number } }} Frame */
/** @typedef {{ frame?: Frame, error?: { message: string } }} PlayheadAnswer */

const schema = loadSync("camrail/v1/camrail.proto", {
  includeDirs: [fileURLToPath(new URL("../../proto", import.meta.url))],
  keepCase: true,
  longs: String,
  defaults: true,
});
const service = /** @type {import("@grpc/grpc-js").ServiceDefinition} */ (schema["camrail.v1.Camrail"]);
const Camrail = makeGenericClientConstructor(service, "Camrail");

/** @param {string} address */
function connect(address) {
  const caFile = process.env.CAMRAIL_CA_FILE;
  const security = address.startsWith("grpcs://")
    ? credentials.createSsl(caFile ? readFileSync(caFile) : null)
    : credentials.createInsecure();
  // gRPC would otherwise send even a local call to the proxy named in http_proxy.
  return new Camrail(address.replace(/^grpcs?:\/\//, ""), security, { "grpc.enable_http_proxy": 0 });
}

/** @param {InstanceType<typeof Camrail>} camrail */
async function run(camrail) {
  const token = process.env.CAMRAIL_TOKEN?.trim() ?? "";
  // gRPC's own complaint would print the token.
  if (/[^ -~]/.test(token)) throw new Error("CAMRAIL_TOKEN must be one line of printable ASCII");
  const metadata = new Metadata();
  if (token) metadata.set("authorization", `Bearer ${token}`);

  const positions = [
    [0, 0, 2],
    [20, 10, 4],
    [40, -5, 3],
    [60, 0, 8],
  ];
  const points = positions.map(([x, y, z]) => ({ position: { x, y, z } }));
  const rail = { name: "example", points, timing: { duration_s: 8 } };
  /** @type {{ info: { name: string, length_m: number } }} */
  const { info } = await promisify(camrail.PutRail).call(camrail, { rail }, metadata);
  console.log(`${info.name} is ${info.length_m.toFixed(4)} m long`);

  /** @type {import("@grpc/grpc-js").ClientDuplexStream<object, PlayheadAnswer>} */
  const stream = camrail.StreamPlayheads(metadata);
  for (let time_s = 0; time_s <= 8; ++time_s) stream.write({ rail: rail.name, playhead: { time_s } });
  stream.end();
  for await (const { frame, error } of /** @type {AsyncIterable<PlayheadAnswer>} */ (stream)) {
    if (!frame) throw new Error(error?.message);
    const [x, y, z] = [frame.position.x, frame.position.y, frame.position.z].map((m) => m.toFixed(4));
    console.log(`t=${frame.time_s.toFixed(2)} x=${x} y=${y} z=${z} bank=${frame.bank_deg.toFixed(2)}`);
  }
}

const address = process.argv[2] ?? "127.0.0.1:7451";
try {
  const camrail = connect(address);
  await run(camrail).finally(() => camrail.close());
} catch (failure) {
  console.error(`error: ${address}: ${failure instanceof Error ? failure.message : failure}`);
  process.exitCode = 1;
}
