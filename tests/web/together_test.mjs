// Two of the page's editors on the real daemon, with no browser, over links that are cut at seeded moments.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { withLink } from "./link.mjs";
import { becomes, Daemon, pageModules, requireWeb } from "./support.mjs";

globalThis.WebSocket = class extends requireWeb("ws") {
  constructor(url) {
    super(url);
    this.on("error", () => undefined);
  }
};
// A connection tries again for ever, which must not keep the test alive.
for (const timer of ["setTimeout", "setInterval"]) {
  const start = globalThis[timer];
  globalThis[timer] = (...given) => start(...given).unref();
}
const { Connection, Library, Source, Editor, signal, MathUtils } = await pageModules(
  "./api/connection",
  "./model/library",
  "./model/source",
  "./model/editor",
  "@preact/signals",
  "three/src/math/MathUtils.js",
);
const ROUNDS = 60;
const START = Array.from({ length: 6 }, (_, i) => ({ position: [100 * i, 0, 0], marker: `start ${i}` }));

function openEditor(port) {
  const connection = new Connection(`http://127.0.0.1:${port}`, "", signal(""));
  const source = new Source(connection, new Library(connection), signal("shared"), signal(undefined));
  return new Editor(connection, source.doc, signal(true));
}

/**
 * Points are known by their markers. Each editor sets its own axis of any first point, adds and deletes points
 * of its own, and undoes. So no two edits conflict, and the end follows from each editor's own list of edits.
 */
async function work(editor, link, axis, random) {
  const done = [];
  const answers = [];
  const pick = (list) => list[Math.floor(random() * list.length)];
  const live = () => done.filter(({ added }) => added && !done.some(({ deleted }) => deleted === added));
  await becomes(() => editor.doc.value?.name, "shared");
  for (let round = 1; round <= ROUNDS; ++round) {
    const [marker, choice, own] = [pick(START).marker, random(), pick(live())?.added];
    const at = (draft, name) => draft.doc.items.findIndex(({ values }) => values.marker === name);
    if (choice < 0.15 && done.length > 0) {
      done.pop();
      await Promise.all([...answers, (answers[answers.length] = editor.travel("undo"))]);
    } else if (choice < 0.3 && own) {
      done.push({ deleted: own });
      answers.push(editor.commit("delete", (draft) => draft.remove(at(draft, own))));
    } else if (choice < 0.6) {
      const added = `${axis} ${round}`;
      done.push({ added, after: marker });
      answers.push(
        editor.commit("add", (draft) =>
          draft.insert(at(draft, marker) + 1, { position: [round, 50, axis === "y" ? 1 : 2], marker: added }),
        ),
      );
    } else {
      done.push({ marker, value: round });
      answers.push(
        editor.commit("set", (draft) =>
          draft.set(draft.item(at(draft, marker)).id, `position.${axis}`, round),
        ),
      );
    }
    link.deaf = random() < 0.15;
    await sleep(random() * 12);
    if (link.deaf || random() < 0.05) link.cut();
    link.deaf = false;
  }
  assert.ok((await Promise.all(answers)).every(Boolean));
  return {
    edits: answers.length,
    added: live(),
    values: START.map(({ marker }) => done.findLast((edit) => edit.marker === marker)?.value ?? 0),
  };
}

for (const seed of [1, 2, 3]) {
  test(`no edit is lost, doubled or misplaced, with the seed ${seed}`, async () => {
    const daemon = new Daemon();
    await daemon.start();
    try {
      await daemon.call("PUT", "/rails/shared", { points: START });
      MathUtils.seededRandom(seed);
      const draws = () => {
        const numbers = Array.from({ length: 10 * ROUNDS }, () => MathUtils.seededRandom());
        return () => numbers.pop();
      };
      const editors = [
        ["y", draws()],
        ["z", draws()],
      ].map(([axis, random]) =>
        withLink(daemon.port, (link) => work(openEditor(link.port), link, axis, random)),
      );
      // If one fails, the other still needs the daemon in order to end.
      await Promise.allSettled(editors);
      const [one, other] = await Promise.all(editors);
      const { points } = await daemon.call("GET", "/rails/shared");
      assert.equal(
        (await daemon.call("GET", "/rails/shared/info")).revision,
        String(1 + one.edits + other.edits),
      );
      const first = points.filter(({ marker }) => marker.startsWith("start"));
      assert.deepEqual(
        first,
        START.map(({ marker }, i) => ({ marker, position: [100 * i, one.values[i], other.values[i]] })),
      );
      const places = points.flatMap(({ marker }, i) =>
        marker.startsWith("start")
          ? []
          : [`${marker} after ${points.slice(0, i).findLast((point) => first.includes(point)).marker}`],
      );
      assert.deepEqual(
        places.sort(),
        [...one.added, ...other.added].map(({ added, after }) => `${added} after ${after}`).sort(),
      );
    } finally {
      await daemon.kill();
      rmSync(daemon.data, { recursive: true });
    }
  });
}
