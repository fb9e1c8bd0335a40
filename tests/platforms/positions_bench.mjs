// Prints the nanoseconds that a position takes: by camrail, and by three.js on the same points.
import { load } from "camrail";
import { CatmullRomCurve3, Vector3 } from "three";

const points = JSON.parse(process.argv[2]);
const move = await load({ alpha: 0, points });
const curve = new CatmullRomCurve3(
  points.map((point) => new Vector3(...point)),
  false,
  "catmullrom",
);
const shares = Float64Array.from({ length: 1e6 }, (_, i) => (i * 0.6180339887) % 1);
const [own, theirs] = [[0, 0, 0], new Vector3()];
const ways = [
  () => shares.reduce((sum, share) => sum + move.positionAt(share * move.length_m, undefined, own)[0], 0),
  () => shares.reduce((sum, share) => sum + curve.getPointAt(share, theirs).x, 0),
];
const best = [Infinity, Infinity];
for (let round = 0; round < 10; round++) {
  const start = performance.now();
  ways[round % 2]();
  best[round % 2] = Math.min(best[round % 2], performance.now() - start);
}
console.log(...best);
