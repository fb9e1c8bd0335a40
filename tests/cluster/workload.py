"""Clients that change a show through any node, and record what they are told."""

import itertools
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from tests.cluster.history import ACKNOWLEDGED, REFUSED, UNKNOWN, Operation
from tests.cluster.stage import STAGE, stamped
from tests.support.cluster import NO_ANSWER, Refused

# The source of the desks' playbacks. Nobody edits it.
TRACK = "track"
KINDS = {"put", "edit", "delete", "read", "label", "note", "create", "queue", "cue", "roll", "nudge"}
_CLIENTS = 4
_PATIENCE_S = 3
# Clients move on to new names after this many changes, so that the end of each stretch can be checked.
_STRETCH = 250
_DAY_NS = 86_400 * 10**9
# What clients that race each other are told.
_FAIR_REFUSALS = {"RAIL_NOT_FOUND", "REVISION_NOT_FOUND", "REVISION_CONFLICT", "PLAYBACK_NOT_FOUND",
                  "NOTE_NOT_FOUND", "NAME_TAKEN"}


def stamp_of(rail):
    """Half an edit gives a stamp that nobody wrote."""
    heights = [(point["position"] if isinstance(point, dict) else point)[2] for point in rail["points"]]
    return heights[0] if len(set(heights)) == 1 else str(heights)


def cue_rate(stamp):
    return 1 + stamp / 2**20


class Workload:
    """For the span of a `with`. The stage must be rolling. `began_s` is the history's time 0."""

    def __init__(self, nodes, seed):
        self.nodes, self._seed = list(nodes), seed
        self.began_s, self.stamps, self.ending = time.monotonic(), itertools.count(1), threading.Event()
        self.nodes[0].call("put_rail", rail=stamped(TRACK, 0))
        self.operations = [Operation("put", name, 0, revision=1) for name in (STAGE, TRACK)]

    def __enter__(self):
        self._pool = ThreadPoolExecutor(_CLIENTS)
        self._runs = [self._pool.submit(_Client(self, f"{self._seed}/{number}").run)
                      for number in range(_CLIENTS)]
        return self

    def __exit__(self, *_):
        self.ending.set()
        self._pool.shutdown()
        for run in self._runs:
            run.result()

    def acknowledged(self, since=0):
        return [each for each in self.operations[since:] if each.outcome == ACKNOWLEDGED]

    def unfair_refusals(self):
        return [each for each in self.operations
                if each.outcome == REFUSED and each.reason not in _FAIR_REFUSALS]


class _Client:
    def __init__(self, workload, seed):
        self._workload, self._random = workload, random.Random(seed)
        self._notes = []

    def run(self):
        habits = {self._put: 4, self._edit: 4, self._delete: 1, self._label: 2, self._add_note: 2,
                  self._remove_note: 1, self._cue: 4, self._queue: 0.5, self._roll: 0.5, self._nudge: 1}
        while not self._workload.ending.wait(self._random.uniform(0, 0.08)):
            self._stamp = next(self._workload.stamps)
            stretch = self._stamp // _STRETCH
            self._rail, self._desk = f"rail{stretch}{self._random.choice('ab')}", f"desk{stretch}"
            self._random.choices(list(habits), habits.values())[0]()

    def _ask(self, operation, request, /, **fields):
        """Records it, and returns the answer or None."""
        node, answer = self._random.choice(self._workload.nodes), None
        operation.node, operation.began_s = node.name, time.monotonic() - self._workload.began_s
        try:
            answer = node.call(request, timeout_s=_PATIENCE_S, **fields)
        except Refused as error:
            operation.outcome, operation.reason = UNKNOWN if error.status == 503 else REFUSED, error.reason
        except ConnectionRefusedError:
            return None
        except NO_ANSWER as error:
            operation.outcome, operation.reason = UNKNOWN, type(error).__name__
        operation.ended_s = time.monotonic() - self._workload.began_s
        self._workload.operations.append(operation)
        return answer

    def _store(self, operation, request, /, **fields):
        if answer := self._ask(operation, request, **fields):
            operation.revision = int(answer["info"]["revision"])

    def _read(self, name):
        """The latest revision that some node has, or 0."""
        operation = Operation("read", name)
        if answer := self._ask(operation, "get_rail", name=name):
            operation.revision, operation.value = int(answer["info"]["revision"]), stamp_of(answer["rail"])
        return operation.revision

    def _put(self):
        self._store(Operation("put", self._rail, self._stamp), "put_rail",
                    rail=stamped(self._rail, self._stamp))

    def _edit(self):
        name = STAGE if self._random.random() < 0.1 else self._rail
        if latest := self._read(name):
            edits = [{"index": index, "replace": point}
                     for index, point in enumerate(stamped(name, self._stamp)["points"])]
            self._store(Operation("edit", name, self._stamp, expected=latest), "edit_rail", name=name,
                        expected_revision=latest, edits=edits)

    def _delete(self):
        if latest := self._read(self._rail):
            self._ask(Operation("delete", self._rail, expected=latest), "delete_rail", name=self._rail,
                      expected_revision=latest)

    def _label(self):
        if latest := self._read(self._rail):
            label = f"label {self._stamp}"
            self._ask(Operation("label", f"{self._rail}/label/{latest}", label), "label_revision",
                      name=self._rail, revision=latest, label=label)

    def _add_note(self):
        self._notes.append((self._rail, self._stamp))
        note = {"id": self._stamp, "text": f"note {self._stamp}"}
        self._ask(Operation("note", f"{self._rail}/note/{self._stamp}", note["text"]), "add_note",
                  name=self._rail, note=note)

    def _remove_note(self):
        if self._notes:
            rail, number = self._notes.pop(self._random.randrange(len(self._notes)))
            self._ask(Operation("note", f"{rail}/note/{number}"), "remove_note", name=rail, id=number)

    def _cue(self):
        rate = cue_rate(self._stamp)
        operation = Operation("cue", f"{self._desk}/cue", rate)
        self._ask(operation, "command", playback=self._desk,
                  commands=[{"seek": {"time_s": self._stamp / 100}}, {"configure": {"set": {"rate": rate}}}])
        if operation.reason == "PLAYBACK_NOT_FOUND":
            self._ask(Operation("create", f"{self._desk}/source", TRACK), "create_playback", name=self._desk,
                      source=TRACK)

    def _queue(self):
        at_ns = time.time_ns() + _DAY_NS
        self._ask(Operation("queue", f"{self._desk}/queue/{at_ns}", "play"), "command", playback=self._desk,
                  commands=[{"play": {}}], at_ns=str(at_ns))

    def _roll(self):
        operation, command = Operation("roll", STAGE), self._random.choice(["play", "play", "pause"])
        if answer := self._ask(operation, "command", playback=STAGE, commands=[{command: {}}]):
            operation.value = int(answer["state"]["take"])

    def _nudge(self):
        self._ask(Operation("nudge", STAGE), "nudge", playback=STAGE, nudge={"pan_deg": self._stamp % 20})
