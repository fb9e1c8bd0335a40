// See ../in_step.py.
import { follow } from "camrail";

import { numbers } from "./numbers.mjs";

const follower = await follow(process.argv[2], process.argv[3], { name: "JavaScript" });
// Both count the same clock, from different starts. The closest of many readings gives the difference.
const gaps = Array.from({ length: 1000 }, () => -performance.now() * 1e6 + Number(process.hrtime.bigint()));
const originNs = Math.min(...gaps);
setInterval(() => {
  const ms = performance.now();
  const frame = follower.frameAt(ms);
  if (!frame) return;
  const ticked = follower.frameAtTick(frame.tick);
  const bits = Buffer.from(new Float64Array(numbers(ticked)).buffer).toString("hex");
  console.log(
    Math.round(originNs + ms * 1e6),
    frame.time_s,
    frame.cut + frame.restarts,
    frame.tick,
    Number(ticked.origin === "local"),
    bits,
  );
}, 20);
