// The page's clock, interpolation and edits, with no browser.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setImmediate as settled } from "node:timers/promises";
import { pageModules } from "./support.mjs";

const {
  ServerClock,
  FrameBuffer,
  LookAhead,
  Draft,
  inverse,
  addPoint,
  deletePoint,
  setArrival,
  Placement,
  draftOutput,
  draftChange,
  outputValues,
  labelAfter,
  houseLabelAt,
  Hand,
  typedNumber,
  worded,
  Refusal,
  notesAsCsv,
  RAIL_FIELDS,
  POINT_FIELDS,
  shotFields,
} = await pageModules(
  ...["clock", "frame_buffer", "look_ahead"].map((name) => `./sync/${name}`),
  ...[
    "document",
    "point_edits",
    "timing_edits",
    "placement",
    "output_draft",
    "timecode",
    "house",
    "hand",
    "typed",
    "wording",
    "notes",
    "rail_fields",
  ].map((name) => `./model/${name}`),
  "./api/connection",
);

function draftOf(points, settings = {}) {
  const items = points.map((values, i) => ({ id: String(i + 1), values, timeS: values.time_s ?? i }));
  return new Draft({ isRail: true, settings, items });
}

const EPOCH_MS = 1.8e12;

function seeded(seed) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

function near(actual, expected, tolerance = 1e-9) {
  const wanted = [expected].flat();
  const close = [actual].flat().every((value, i) => Math.abs(value - wanted[i]) <= tolerance);
  assert.ok(close, `${actual} is not within ${tolerance} of ${expected}`);
}

/** One exchange with a server whose clock is `truth` of ours. Returns when its answer came. */
function probe(clock, truth, sentMs, outMs, backMs) {
  const ns = String(BigInt(Math.round(truth(sentMs + outMs) * 1e3)) * 1000n);
  clock.add(sentMs, { server_receive_ns: ns, server_send_ns: ns }, sentMs + outMs + backMs);
  return sentMs + outMs + backMs;
}

/** A camera that moves along X at 1 m/s and pans at 1 rad/s. */
function frameAt(time_s, cut = "0") {
  const orientation = [0, Math.sin(time_s / 2), 0, Math.cos(time_s / 2)];
  const axes = { tangent: [1, 0, 0], up: [0, 1, 0], right: [0, 0, 1] };
  return { time_s, cut, position: [time_s, 0, 0], orientation, focal_length_mm: 35 + time_s, ...axes };
}

function bufferOf(...entries) {
  const buffer = new FrameBuffer();
  for (const [atMs, frame] of entries) buffer.push(atMs, frame);
  return buffer;
}

test("the clock stays within its uncertainty, never steps, and sees through jitter", () => {
  for (let seed = 1; seed <= 20; ++seed) {
    const random = seeded(7919 * seed);
    const truth = (localMs) => EPOCH_MS + localMs * (1 + 50e-6);
    const clock = new ServerClock();
    let nowMs = 0;
    for (let i = 0; i < 200; ++i) {
      const [outMs, backMs] = [20 + 80 * random() ** 2, 20 + 80 * random() ** 2];
      const before = clock.serverMs(250 * i + outMs + backMs);
      nowMs = probe(clock, truth, 250 * i, outMs, backMs);
      if (i > 0) near(clock.serverMs(nowMs), before, 1e-3);
      near(clock.serverMs(nowMs), truth(nowMs), clock.uncertaintyMs(nowMs));
    }
    near(clock.serverMs(nowMs), truth(nowMs), 2);
    near(clock.uncertaintyMs(nowMs), 22, 2);
  }
});

test("the clock starts again after the machine has slept", () => {
  const clock = new ServerClock();
  probe(clock, (localMs) => EPOCH_MS + localMs, 0, 1, 1);
  probe(clock, (localMs) => EPOCH_MS + 60_000 + localMs, 250, 1, 1);
  near(clock.serverMs(300), EPOCH_MS + 60_300, 1e-3);
});

test("steady motion is interpolated exactly, and held beyond the frames", () => {
  const buffer = bufferOf([0, frameAt(0)], [1000, frameAt(1)]);
  for (const key of ["time_s", "position", "orientation", "focal_length_mm"]) {
    near(buffer.at(250, 10)[key], frameAt(0.25)[key]);
  }
  assert.equal(buffer.at(-5, 10).time_s, 0);
  assert.equal(buffer.at(5000, 10).time_s, 1);
});

test("nothing is interpolated across a cut", () => {
  const buffer = bufferOf([0, frameAt(0)], [100, frameAt(3, "1")]);
  assert.deepEqual(buffer.at(99.9, 10), frameAt(0));
  assert.deepEqual(buffer.at(100, 10), frameAt(3, "1"));
});

test("the playhead does not sweep back at a closed rail's seam", () => {
  assert.equal(bufferOf([0, frameAt(9.99)], [30, frameAt(0.02)]).at(15, 10).time_s, 9.99);
});

test("a seek or a pause replaces the frames that were made before it", () => {
  const ahead = () => bufferOf([0, frameAt(0)], [100, frameAt(0.1)], [200, frameAt(0.2)]);
  const sought = ahead();
  sought.revise(50, frameAt(7, "1"), 10);
  assert.equal(sought.at(50, 10).time_s, 7);
  const paused = ahead();
  paused.revise(50, frameAt(0.05), 10);
  paused.push(250, frameAt(0.05));
  near(paused.at(200, 10).time_s, 0.05);
});

test("the look-ahead grows until a jittery link never starves the display, and shrinks on a good one", () => {
  const random = seeded(12345);
  const lookAhead = new LookAhead();
  for (let i = 0; i < 300; ++i) {
    const delayMs = 100 + 80 * random();
    if (i > 30) assert.ok(delayMs + 1000 / 30 < lookAhead.offsetMs, `frame ${i} is late`);
    lookAhead.note(delayMs);
  }
  assert.ok(lookAhead.offsetMs <= 250);
  for (let i = 0; i < 150; ++i) lookAhead.note(i === 140 ? 900 : 1);
  assert.equal(lookAhead.offsetMs, 75);
});

test("stored points are placed as the rail file says, and a move goes back the same way", () => {
  // Blender's (1, 2, 3), and an offset of 10 m along its X, in each space.
  const spaces = {
    blender: [
      [1, 2, 3],
      [10, 0, 0],
    ],
    gltf: [
      [1, 3, -2],
      [10, 0, 0],
    ],
    unity: [
      [1, 3, 2],
      [10, 0, 0],
    ],
    unreal: [
      [200, 100, 300],
      [0, 1000, 0],
    ],
  };
  for (const [space, [point, offset]] of Object.entries(spaces)) {
    // Doubled and turned right, it is Blender's (4, -2, 6) before the offset.
    const placement = new Placement({ space, placement: { offset, yaw_deg: 90, scale: 2 } });
    near(placement.toScene(point).toArray(), [14, 6, 2]);
    near(placement.toScene(placement.moved(point, { x: 1, y: -2, z: 4 })).toArray(), [15, 4, 6]);
  }
});

test("adding and deleting keep every other on-curve point of a Bezier rail on the curve", () => {
  for (const [curve, step] of [
    ["catmull_rom", 1],
    ["quadratic_bezier", 2],
    ["bezier", 3],
  ]) {
    for (const closed of [false, true]) {
      const length = 3 * step + (closed ? 0 : 1);
      const points = Array.from({ length }, (_, i) => ({ position: [i, i * i, 0], onCurve: i % step === 0 }));
      for (let index = 0; index < length; ++index) {
        for (const [edit, growth] of [
          [addPoint, step],
          [deletePoint, -step],
        ]) {
          const draft = draftOf(points, { curve, closed });
          edit(draft, index);
          const after = draft.doc.items.map(({ values }) => values);
          assert.equal(after.length, length + growth);
          const kept = after.every(({ onCurve }, i) => onCurve === undefined || onCurve === (i % step === 0));
          assert.ok(kept, `${curve}, closed ${closed}: ${edit.name} ${index}`);
          assert.deepEqual(
            new Draft(draft.doc).replay(inverse(draft.amendments)).doc.items.map(({ values }) => values),
            points,
          );
        }
      }
    }
  }
});

test("one arrival time times the whole rail, and its first point can then go", () => {
  const draft = draftOf(
    [0, 1, 2, 3].map((x) => ({ position: [x, 0, 0] })),
    { timing: { duration_s: 3 } },
  );
  const times = () => draft.doc.items.map(({ values }) => values.time_s);
  setArrival(draft, "2", 2.5, 3);
  assert.deepEqual([times(), draft.doc.settings.timing], [[0, 2.5, 3.5, 4.5], undefined]);
  deletePoint(draft, 0);
  assert.deepEqual(times(), [0, 1, 2]);
});

test("every key of a rail and of a shot has a field", () => {
  const schema = readFileSync(new URL("../../client/js/src/messages.gen.ts", import.meta.url), "utf8");
  const keys = (name) =>
    [...new RegExp(`interface ${name} {(.*)}`).exec(schema)[1].matchAll(/(\w+)\?: ([^;]+);/g)].flatMap(
      ([, key, type]) =>
        type !== "FrameRate" && schema.includes(`interface ${type} {`)
          ? keys(type).map((inner) => `${key}.${inner}`)
          : [key],
    );
  const paths = (fields) => [
    ...new Set(
      Object.values(fields)
        .flat()
        .map(({ path }) => path.replace(/\.[xyzw]$/, "")),
    ),
  ];
  assert.deepEqual([...paths(RAIL_FIELDS), "name", "points"].sort(), keys("Rail").sort());
  assert.deepEqual(paths(POINT_FIELDS).sort(), keys("Point").sort());
  assert.deepEqual(paths(shotFields([])).sort(), keys("Shot").sort());
});

test("a refusal has the fields' labels and round numbers, and leaves quoted text alone", () => {
  for (const [field, message, expected] of [
    ["", "commands[0].configure.set.in_s is 15.260853898837663", "In point is 15.26"],
    ["", "points[3].hold_s contradicts timing.duration_s", "Hold of point 3 contradicts Duration"],
    ["alpha", 'alpha is not "time_s 1.234567"', 'Knot spacing is not "time_s 1.234567"'],
  ]) {
    assert.equal(worded(new Refusal({ field, message })), expected);
  }
  assert.deepEqual(["1,5", "−2", " ", "1,000", "0,125"].map(typedNumber), [1.5, -2, undefined, NaN, 0.125]);
});

test("a note stays text in a spreadsheet", () => {
  const note = {
    timecode: "",
    time_s: 1,
    revision: "2",
    author: "@me",
    written_unix_ms: "0",
    text: '=1+1,"x"\ny',
  };
  assert.ok(notesAsCsv([note]).endsWith(`\r\n"",1,2,"'@me",1970-01-01T00:00:00.000Z,"'=1+1,""x""\ny"\r\n`));
});

test("a destination is put together from a host and a port as they are typed", () => {
  for (const [host, port, expected] of [
    [" stage.example ", 40000, "freed://stage.example:40000"],
    ["127.0.0.1:40000", undefined, "freed://127.0.0.1:40000"],
    ["opentrackio://desk:9", 40000, "opentrackio://desk:9"],
    ["::1", "40000", "freed://[::1]:40000"],
    ["[::1]", "40000", "freed://[::1]:40000"],
  ]) {
    assert.equal(draftOutput("dolly", { destination: host, port }).destination, expected);
  }
});

test("lens points are read as typed or pasted, and a doubtful one is refused", () => {
  const expected = [
    { focal_length_mm: 24.5, count: 0 },
    { focal_length_mm: 70, count: 1000 },
  ];
  for (const zoom of ["24.5 0\n70 1000", "24.5\t0\r\n70\t1000\r\n", "\n 24.5, 0\n\n70;1000 "]) {
    assert.deepEqual(draftOutput("dolly", { zoom }).zoom, expected);
  }
  for (const line of ["24,5", "70 1,000", "70", "70 1 000", "mm count"]) {
    assert.throws(() => draftOutput("dolly", { focus: `1 0\n${line}` }), {
      field: "focus",
      message: /^Line 2 /,
    });
  }
});

test("a change to an output names only what differs", () => {
  const output = {
    name: "wall",
    playback: "dolly",
    destination: "freed://[::1]:40000",
    rate: { numerator: 30000, denominator: 1001 },
    delay_frames: 2,
    camera_id: 0,
    source_id: "",
    yaw_deg: 5,
    zoom: [{ focal_length_mm: 24.5, count: 0 }],
    focus: [],
    timecode: "playback",
  };
  const changed = (values) => draftChange(output, { ...outputValues(output), ...values });
  assert.deepEqual(changed({ port: 40000 }).fields, []);
  assert.deepEqual(changed({ yaw_deg: undefined, delay_unit: "ms" }), {
    output: { name: "wall", delay_frames: undefined, delay_ms: 2, yaw_deg: undefined },
    fields: ["delay_frames", "yaw_deg", "delay_ms"],
  });
});

/** The label after one, as an odometer turns. */
function turned([hh, mm, ss, ff], aSecond, dropped) {
  if (ff + 1 < aSecond) return [hh, mm, ss, ff + 1];
  if (ss < 59) return [hh, mm, ss + 1, 0];
  if (mm < 59) return [hh, mm + 1, 0, (mm + 1) % 10 === 0 ? 0 : dropped];
  return [(hh + 1) % 24, 0, 0, 0];
}

test("labels count on and back, through dropped frames and midnight", () => {
  for (const [numerator, denominator, aSecond, dropped] of [
    [24000, 1001, 24, 0],
    [25, 0, 25, 0],
    [30000, 1001, 30, 0],
    [30000, 1001, 30, 2],
    [60000, 1001, 60, 4],
  ]) {
    const spelt = (parts) =>
      parts
        .map((part) => String(part).padStart(2, "0"))
        .join(":")
        .replace(/:(?=\d+$)/, dropped ? ";" : ":");
    let parts = [23, 49, 58, 0];
    const first = spelt(parts);
    for (let frames = 0; frames < 12 * 60 * aSecond; ++frames) {
      assert.equal(labelAfter(first, frames, { numerator, denominator }), spelt(parts));
      assert.equal(labelAfter(spelt(parts), -frames, { numerator, denominator }), first);
      parts = turned(parts, aSecond, dropped);
    }
  }
});

test("house time counts from its frame's start, at its speed", () => {
  const rate = { numerator: 30000, denominator: 1001 };
  const house = { rate, timecode: "10:00:59;29", frame_start_ns: `${EPOCH_MS}000000` };
  const after = (ms, speed = 1) => houseLabelAt({ ...house, speed }, EPOCH_MS + ms);
  assert.deepEqual(
    [after(-0.1), after(0.1), after(33.3), after(33.4), after(33.3, 1.01), after(5000, 0)],
    ["10:00:59;28", "10:00:59;29", "10:00:59;29", "10:01:00;02", "10:01:00;02", "10:00:59;29"],
  );
  assert.equal(houseLabelAt({ timecode: "" }, EPOCH_MS), undefined);
});

test("nudges go one at a time, and the last of every part always goes", async () => {
  const [sent, answers] = [[], []];
  const request = (_, { nudge, clear }) => {
    sent.push([nudge, clear]);
    return new Promise((resolve) => answers.push(resolve));
  };
  const state = { name: "dolly", nudge: { roll_deg: 9 } };
  const hand = new Hand({ request }, { value: state, peek: () => state });
  const answer = () => settled(answers.shift()());
  for (const nudge of [{ pan_deg: 1 }, { pan_deg: 2 }, { tilt_deg: 3 }, { pan_deg: 4 }]) hand.set(nudge);
  assert.deepEqual(hand.nudge.value, { roll_deg: 9, pan_deg: 4, tilt_deg: 3 });
  await answer();
  hand.set({ pan_deg: 5 });
  hand.clear();
  hand.set({ zoom: 2 });
  assert.deepEqual(hand.nudge.value, { zoom: 2 });
  await answer();
  await answer();
  assert.deepEqual(sent, [
    [{ pan_deg: 1 }, false],
    [{ pan_deg: 4, tilt_deg: 3 }, false],
    [{ zoom: 2 }, true],
  ]);
});
