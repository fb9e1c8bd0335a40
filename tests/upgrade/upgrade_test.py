"""What an earlier release stored must open whole, and play as it did.

format1.csv holds the frames that the daemon gave when it wrote format1.sql. Other suites show that they are
right; this one shows that they stay. If it fails, change the code or add a migration, never these files.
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
    def open(self, dump):
        def restore(folder):
            with contextlib.closing(sqlite3.connect(folder / "camrail.db")) as database:
                database.executescript((HERE / dump).read_text())

        self.daemon = self.enterContext(Daemon(prepare=restore))

    def get(self, path):
        address = self.daemon.addresses["http"]
        with contextlib.closing(http.client.HTTPConnection(address, timeout=TIMEOUT_S)) as connection:
            connection.request("GET", f"/v1/{path}")
            response = connection.getresponse()
            self.assertEqual(response.status, 200, path)
            return response.read()


class Format1(Upgraded):
    def setUp(self):
        self.open("format1.sql")

    def test_every_shot_plays_as_it_did(self):
        rows = list(csv.reader((HERE / "format1.csv").read_text().splitlines()))[1:]
        self.assertEqual(len(rows), 25)
        for name, fraction, *before in rows:
            frame = json.loads(self.get(f"rails/{name}/frame?fraction={fraction}"))
            lens = [frame["focal_length_mm"], frame["focus_distance_m"]]
            now = [frame["time_s"], *frame["position"], *frame["orientation"], *lens]
            for was, value in zip(before, now, strict=True):
                self.assertAlmostEqual(value, float(was), delta=1e-6, msg=f"{name} at {fraction}")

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


if __name__ == "__main__":
    unittest.main()
