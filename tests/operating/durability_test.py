"""What is acknowledged stays: through crashes, a full disk, and a backup."""

import itertools
import random
import resource
import shutil
import socket
import sqlite3
import subprocess
import tempfile
import threading
import time
import unittest
from contextlib import closing
from pathlib import Path

from tests.support.connections import Tcp, fetch, line, until
from tests.support.daemon import BUILD, ROOT, TIMEOUT_S, Daemon, run

LOOP = ROOT / "client_examples/rails/loop.json"
POINTS = 300


def stamped(name, stamp):
    """A rail of several database pages, each of whose points tells which edit wrote it."""
    return {"name": name, "points": [{"position": {"x": i, "y": stamp}} for i in range(POINTS)]}


def stamp_of(connection, name, revision=0):
    """None if there is no such rail. Fails if it mixes two edits."""
    answer = connection.call(get_rail={"name": name, "revision": revision, "whole": True})
    if answer.error.reason == "RAIL_NOT_FOUND":
        return None
    heights = [point.position.y for point in answer.get_rail.rail.points]
    assert heights and heights == heights[:1] * POINTS, f"{name} is not whole: {answer.error}"
    return heights[0]


class Writer(threading.Thread):
    """Puts, edits and deletes one rail until its connection ends."""

    def __init__(self, daemon, name, stamps, seed):
        super().__init__()
        self.name, self._stamps, self._random = name, stamps, random.Random(seed)
        self._connection = Tcp(daemon)
        self.acknowledged = self.in_flight = stamp_of(self._connection, name)
        self.history, self.refusals = {}, []
        self.began = threading.Event()

    def run(self):
        revision = None
        try:
            while True:
                revision = self._change(revision)
                self.began.set()
        except (EOFError, ConnectionError):
            self._connection.close()

    def _change(self, revision):
        kinds = ["put_rail", "edit_rail", "edit_rail", "delete_rail"] if revision else ["put_rail"]
        kind = self._random.choice(kinds)
        self.in_flight = None if kind == "delete_rail" else next(self._stamps)
        rail = stamped(self.name, self.in_flight)
        edits = [{"index": index, "replace": point} for index, point in enumerate(rail["points"])]
        requests = {"put_rail": {"rail": rail}, "delete_rail": {"name": self.name},
                    "edit_rail": {"name": self.name, "expected_revision": revision, "edits": edits}}
        answer = self._connection.call(**{kind: requests[kind]})
        if answer.HasField("error"):
            self.refusals.append(answer.error.message)
        self.acknowledged = self.in_flight
        if kind == "delete_rail":
            return None
        self.history[getattr(answer, kind).info.revision] = self.acknowledged
        return getattr(answer, kind).info.revision


class Crashes(unittest.TestCase):
    def test_a_hundred_kills_lose_no_acknowledged_edit_and_leave_none_half_done(self):
        chance, stamps, histories = random.Random(1), itertools.count(1), {name: {} for name in "abc"}
        daemon = self.enterContext(Daemon("--keep-revisions=1000000", "--log-level=error"))
        for kill in range(100):
            writers = [Writer(daemon, name, stamps, f"{kill}{name}") for name in histories]
            for writer in writers:
                writer.start()
            writers[kill % 3].began.wait(TIMEOUT_S)
            time.sleep(chance.uniform(0, 0.05))
            daemon.crash()
            with Tcp(daemon) as connection:
                for writer in writers:
                    writer.join()
                    self.assertEqual(writer.refusals, [])
                    self.assertIn(stamp_of(connection, writer.name), (writer.acknowledged, writer.in_flight),
                                  kill)
                    self.assertFalse(writer.history.keys() & histories[writer.name].keys(),
                                     "a number was reused")
                    histories[writer.name].update(writer.history)
        self.assertGreaterEqual(sum(map(len, histories.values())), 100)
        with Tcp(daemon) as connection:
            for name, history in histories.items():
                self.assertEqual({number: stamp_of(connection, name, number) for number in history}, history)


class FullDisk(unittest.TestCase):
    def test_an_edit_fails_clearly_while_playback_goes_on_and_works_once_there_is_room(self):
        daemon = self.enterContext(Daemon(LOOP, "--play=loop", stderr=subprocess.DEVNULL))
        editor, viewer = self.enterContext(Tcp(daemon)), self.enterContext(Tcp(daemon))
        editor.call(put_rail={"rail": stamped("a", 1)})
        # No file may grow, or even be written to.
        resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
        for edit in {"put_rail": {"rail": stamped("a", 2)}}, {"delete_rail": {"name": "a"}}, {"backup": {}}:
            error = editor.call(**edit).error
            self.assertEqual(error.reason, "STORAGE_FAILED")
            self.assertRegex(error.message, "disk")
        self.assertEqual(stamp_of(editor, "a"), 1)
        viewer.call(watch_frames={"playback": "loop"})
        self.assertNotEqual(viewer.receive().frame.time_s, viewer.receive().frame.time_s)
        paused = run(BUILD / "camrail", "pause", "loop", "--server", daemon.url("tcp"))
        self.assertEqual(paused.returncode, 0)
        self.assertRegex(paused.stderr, "in force but not saved.*disk")
        self.assertRegex(daemon.camrail("status"), r"NOT_SAVED +CAUSE\nloop +.*disk")
        _, metrics = fetch(daemon, "GET", "/metrics")
        self.assertRegex(metrics, rb"\ncamrail_storage_failures_total ([3-9]|\d\d)")

        resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        until(lambda: "saved" not in daemon.camrail("status").lower())
        self.assertEqual(editor.call(put_rail={"rail": stamped("a", 3)}).put_rail.info.revision, 2)
        daemon.crash()
        with Tcp(daemon) as connection:
            self.assertEqual([stamp_of(connection, "a", revision) for revision in (1, 2)], [1, 3])


class Backups(unittest.TestCase):
    def setUp(self):
        self.copy = Path(self.enterContext(tempfile.TemporaryDirectory())) / "show.db"

    def restored(self):
        return Daemon(prepare=lambda data: shutil.copy(self.copy, data / "camrail.db"))

    def test_a_restored_daemon_has_all_that_the_live_one_had(self):
        daemon = self.enterContext(Daemon(*sorted((ROOT / "client_examples/rails").glob("*.json"))))
        receiver = self.enterContext(socket.socket(type=socket.SOCK_DGRAM))
        receiver.bind(("127.0.0.1", 0))
        connection = self.enterContext(Tcp(daemon))
        output = {"playback": "second", "destination": f"freed://127.0.0.1:{receiver.getsockname()[1]}"}
        changes = [{"put_rail": {"rail": line("large", 50_000, 5000)}}] * 8 + [
            {"create_playback": {"name": "second", "source": "loop"}}, {"add_output": {"output": output}}]
        self.assertEqual([connection.reason(**change) for change in changes], [""] * len(changes))

        def contents(source):
            with Tcp(source) as reader:
                return [source.camrail("list"), source.camrail("history", "large"),
                        source.camrail("sample", "showreel", "--time=0,3,9"),
                        reader.call(list_outputs={}).list_outputs.outputs[0].output]

        for door in "tcp", "grpc":
            result = run(BUILD / "camrail", "backup", "--server", daemon.url(door), self.copy)
            self.assertEqual(result.returncode, 0, result.stderr)
            self.assertGreater(self.copy.stat().st_size, 4 * 2**20, "it should need several answers")
            with self.restored() as restored:
                self.assertEqual(contents(restored), contents(daemon))
            self.copy.unlink()

    def test_a_backup_during_edits_is_whole_and_has_those_acknowledged_before_it(self):
        with Daemon("--log-level=error") as daemon:
            writer = Writer(daemon, "a", itertools.count(1), 1)
            writer.start()
            until(lambda: len(writer.history) >= 5)
            before = dict(writer.history)
            daemon.camrail("backup", self.copy)
        writer.join()
        with closing(sqlite3.connect(self.copy)) as database:
            self.assertEqual(database.execute("PRAGMA integrity_check").fetchall(), [("ok",)])
        with self.restored() as restored, Tcp(restored) as connection:
            self.assertEqual(stamp_of(connection, "a", max(before)), before[max(before)])


if __name__ == "__main__":
    unittest.main()
