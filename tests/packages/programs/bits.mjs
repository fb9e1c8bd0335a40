// See ../bits.py.
import { blend, load } from "camrail";
import { readFileSync, writeFileSync } from "node:fs";

import { numbers } from "./numbers.mjs";

const out = [];
for (const line of readFileSync(process.argv[2], "utf8").trim().split("\n")) {
  const move = await load(line);
  for (let i = 0; i < 1000; i++) {
    const kind = move.length_m ? (i >> 2) % 4 : 1 + ((i >> 3) % 2);
    const key = ["distance_m", "fraction", "time_s", "parameter"][kind];
    const value = ((i - 50) / 900) * [move.length_m, 1, move.duration_s, 1][kind];
    out.push(...numbers(move.sample({ [key]: value, space: ["blender", "gltf", "unity", "unreal"][i % 4] })));
  }
  for (let i = 0; i < 50; i++) {
    const [from, to] = [i / 50, 1 - i / 70].map((fraction) => move.sample({ fraction, space: "unity" }));
    const frame = blend(from, to, i / 49);
    out.push(...numbers(frame), move.length_m ? move.nearest(frame.position, { space: "unity" }) : 0);
  }
}
writeFileSync(process.argv[3], new Float64Array(out));
