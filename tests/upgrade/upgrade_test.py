"""What an earlier release stored must open whole, and play as it did.

Each .csv holds the frames that the daemon gave when it wrote the .sql of that name. Other suites show that
they are right; this one shows that they stay. If it fails, change the code or add a migration, never these
files.
"""

import contextlib
import csv
import http.client
import json
import sqlite3
import unittest
from pathlib import Path

from tests.outputs.receiver import Receiver
from tests.support.daemon import TIMEOUT_S, Daemon

HERE = Path(__file__).parent


class Upgraded(unittest.TestCase):
    def open(self, dump, *options, then=""):
        def restore(folder):
            with contextlib.closing(sqlite3.connect(folder / "camrail.db")) as database:
                database.executescript((HERE / dump).read_text() + then)

        self.daemon = self.enterContext(Daemon(*options, prepare=restore))

    def get(self, path):
        address = self.daemon.addresses["http"]
        with contextlib.closing(http.client.HTTPConnection(address, timeout=TIMEOUT_S)) as connection:
            connection.request("GET", f"/v1/{path}")
            response = connection.getresponse()
            self.assertEqual(response.status, 200, path)
            return response.read()

    def check_frames(self, file, count):
        rows = list(csv.reader((HERE / file).read_text().splitlines()))[1:]
        self.assertEqual(len(rows), count)
        for name, fraction, *before in rows:
            frame = json.loads(self.get(f"rails/{name}/frame?fraction={fraction}"))
            lens = [frame["focal_length_mm"], frame["focus_distance_m"]]
            now = [frame["time_s"], *frame["position"], *frame["orientation"], *lens]
            for was, value in zip(before, now, strict=True):
                self.assertAlmostEqual(value, float(was), delta=1e-6, msg=f"{name} at {fraction}")

    def playback(self, name):
        return json.loads(self.get(f"playbacks/{name}"))


class Format1(Upgraded):
    def setUp(self):
        self.open("format1.sql")

    def test_every_shot_plays_as_it_did(self):
        self.check_frames("format1.csv", 25)

    def test_history_playbacks_and_the_set_are_there(self):
        first = json.loads(self.get("rails/banked/revisions"))["revisions"][1]
        self.assertEqual((first["label"], first["pinned"]), ("kept", True))
        self.assertEqual(json.loads(self.get("rails/gone?revision=1"))["points"], [[0, 0, 0], [7, 0, 0]])
        wall = json.loads(self.get("playbacks/wall"))
        self.assertEqual((wall["timecode"], wall["settings"]["loop"]), ("01:00:02:00", "ping_pong"))
        self.assertAlmostEqual(wall["duration_s"], 3)
        self.assertIn(b'"version":"2.0"', self.get("set"))

    def test_it_takes_an_output_and_opens_again(self):
        receiver = self.enterContext(Receiver("freed"))
        self.daemon.camrail("output add", "wall", "--to", receiver.url)
        self.daemon.restart()
        self.assertEqual(len(json.loads(self.get("outputs"))["outputs"]), 1)
        self.test_history_playbacks_and_the_set_are_there()


class Format2(Upgraded):
    def test_outputs_keep_their_settings(self):
        self.open("format2.sql")
        floor, wall = (entry["output"] for entry in json.loads(self.get("outputs"))["outputs"])
        self.assertEqual(floor["delay_ms"], -40)
        self.assertEqual(floor["source_id"], "99720c9a-c27a-458c-8a60-f479e38f8f04")
        self.assertEqual(wall["rate"], {"numerator": 60000, "denominator": 1001})
        keys = "delay_frames", "camera_id", "offset_m", "yaw_deg"
        self.assertEqual([wall[key] for key in keys], [2, 7, [1, 2, 3], 90])
        self.assertEqual(wall["zoom"][1], {"focal_length_mm": 70, "count": 65535})

    def test_every_shot_plays_as_it_did_before_and_after_a_restart(self):
        self.open("format2_show.sql", "--resume")
        for _ in range(2):
            self.check_frames("format2_show.csv", 20)
            wall, film = self.playback("wall"), self.playback("film")
            self.assertEqual((wall["mode"], wall["time_s"], wall["duration_s"]), ("paused", 2.5, 4))
            self.assertEqual((film["settings"]["pinned_revision"], film["duration_s"]), ("1", 7))
            self.assertEqual(json.loads(self.get("status"))["set_aside"], [])
            self.daemon.restart()

    def test_a_playback_that_was_saved_with_another_sources_pin_is_set_aside(self):
        self.open("format2_show.sql", then="UPDATE playbacks SET source = 'film' WHERE name = 'wall';")
        wall = self.playback("wall")
        self.assertEqual((wall["source"], wall["time_s"]), ("film", 2.5))
        self.assertNotIn("pinned_revision", wall["settings"])
        self.assertRegex(self.daemon.camrail("status"), r"SET_ASIDE.*\nplayback +wall ")
        self.check_frames("format2_show.csv", 20)


class Format3(Upgraded):
    """`wall` was playing its pinned revision from 2.5 s, with a pause at 1 s in its queue."""

    def test_it_comes_back_paused_where_it_was(self):
        self.open("format3.sql")
        self.check_frames("format2_show.csv", 20)
        wall = self.playback("wall")
        self.assertEqual((wall["mode"], wall["queue"], wall["duration_s"]), ("paused", [], 4))
        self.assertAlmostEqual(wall["time_s"], 2.6, delta=0.1)

    def test_resuming_runs_its_queue(self):
        self.open("format3.sql", "--resume")
        wall = self.playback("wall")
        self.assertEqual((wall["mode"], wall["time_s"], wall["duration_s"]), ("paused", 1, 4))


class Format3Takes(Upgraded):
    def test_a_nudged_take_gives_the_frames_that_it_did(self):
        self.open("format3_takes.sql")
        [take] = json.loads(self.get("playbacks/push/takes"))["takes"]
        self.assertEqual((take["slate"], take["circled"], take["state"]), ("12A", True, "complete"))
        frames = json.loads(self.get("playbacks/push/take?number=1"))["frames"]
        rows = list(csv.reader((HERE / "format3_takes.csv").read_text().splitlines()))[1:]
        for frame, (label, *before) in zip(frames, rows, strict=True):
            self.assertEqual(frame["timecode"], label)
            now = [*frame["position"], *frame["orientation"], frame["focal_length_mm"]]
            for was, value in zip(before, now, strict=True):
                self.assertAlmostEqual(value, float(was), delta=1e-6)
        self.assertEqual(self.playback("push")["nudge"], {"pan_deg": 9, "zoom": 2})


if __name__ == "__main__":
    unittest.main()
