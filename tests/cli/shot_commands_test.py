"""The commands for editing, history, markers and nearest points, against the real daemon."""

import json
import math
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

from tests.support.cameras import angle_deg, orientation, position, rows_of
from tests.support.daemon import BUILD, TIMEOUT_S, Daemon, run

MIDDLE = {"position": [4, 0, 0], "marker": "mid, 峡谷", "roll_deg": 5}
LINE = {"curve": "linear", "points": [[0, 0, 0], MIDDLE, [10, 0, 0]], "timing": {"speed_mps": 2}}


class ShotCommands(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.daemon = self.enterContext(Daemon(self.file("line", LINE)))
        self.camrail = self.daemon.camrail

    def file(self, name, content):
        path = self.folder / f"{name}.json"
        path.write_text(json.dumps(content))
        return path

    def points(self):
        return json.loads(self.camrail("get", "line"))["points"]

    def refused(self, status, cause, *command):
        result = run(BUILD / "camrail", *command, "--server", self.daemon.url("tcp"))
        self.assertEqual((result.returncode, result.stdout), (status, ""))
        self.assertIn(cause, result.stderr)

    def start(self, *command):
        command = [BUILD / "camrail", *command, "--server", self.daemon.url("grpc")]
        pipe = subprocess.PIPE
        process = self.enterContext(subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True))
        watchdog = threading.Timer(TIMEOUT_S, process.kill)
        watchdog.start()
        self.addCleanup(watchdog.cancel)
        self.addCleanup(process.kill)
        return process

    def test_edit_inserts_changes_and_removes_points(self):
        said = self.camrail("edit", "line", "--insert", "3", "[12, 0, 0]")
        self.assertEqual(said, "line: revision 2, 12.000 m, 6.000 s\n")
        self.camrail("edit", "line", "--change=1", '{"position": [0, 3, 0], "f_stop": 4}', "--unset=roll_deg")
        self.camrail("edit", "line", "--remove=2", "--expected-revision=3")
        changed = {"position": [0, 3, 0], "marker": MIDDLE["marker"], "f_stop": 4}
        self.assertEqual(self.points(), [[0, 0, 0], changed, [12, 0, 0]])

    def test_a_refused_edit_changes_nothing(self):
        self.camrail("put", self.file("line", LINE | {"title": "second"}))
        self.refused(1, "revision", "edit", "line", "--change=0", "[1, 1, 1]", "--expected-revision=1")
        self.refused(1, "has 3 points", "edit", "line", "--change=3", "[1, 1, 1]")
        self.refused(1, "f_stop", "edit", "line", "--change=0", '{"f_stop": -1}')
        self.refused(2, "in POINT", "edit", "line", "--insert=0", '{"postion": [1, 1]}')
        self.refused(2, "no key of a point", "edit", "line", "--change=0", "--unset=zoom")
        self.refused(2, "needs a POINT", "edit", "line", "--insert=0")
        self.refused(2, "exactly one of --insert", "edit", "line", "--insert=0", "--remove=0")
        self.assertEqual(self.points(), LINE["points"])

    def test_revert_undoes_an_edit_and_a_delete(self):
        self.refused(1, "no earlier revision", "revert", "line")
        self.camrail("edit", "line", "--remove=1")
        self.assertRegex(self.camrail("revert", "line"), "^line: revision 3, .* a copy of revision 1\n")
        self.assertEqual(self.points(), LINE["points"])
        self.refused(1, "revision", "revert", "line", "2", "--expected-revision=2")
        self.camrail("revert", "line", "2")
        self.camrail("delete", "line")
        self.assertIn("a copy of revision 4", self.camrail("revert", "line"))
        self.assertEqual(len(self.points()), 2)

    def test_history_shows_labels_as_text(self):
        self.camrail("edit", "line", "--remove=1")
        self.camrail("label", "line", "good\x1b[2J", "--revision=1")
        self.camrail("label", "line", "newest")
        self.assertRegex(self.camrail("history", "line"), r"\n2 +\d{4}-.* newest\n1 .* good\\x1b\[2J\n$")
        self.camrail("label", "line", "--remove")
        kept = map(json.loads, self.camrail("history", "line", "--format=jsonl").splitlines())
        self.assertEqual({each["revision"]: each["label"] for each in kept}, {"2": "", "1": "good\x1b[2J"})
        self.refused(2, "UTF-8", "label", "line", b"caf\xe9")
        self.refused(1, r'"caf\xe9"', "history", b"caf\xe9")
        self.refused(1, "absent", "history", "absent")

    def test_changes_reports_each_change_in_order(self):
        everything, one = self.start("changes", "--count=3"), self.start("changes", "line", "--format=jsonl")
        for process in everything, one:
            self.assertIn("watching", process.stderr.readline())
        self.camrail("put", self.file("other", LINE))
        self.camrail("edit", "line", "--remove=0")
        self.camrail("delete", "line")
        self.assertEqual(everything.stdout.read().splitlines(), [
            "other: revision 1, 10.000 m, 5.000 s", "line: revision 2, 6.000 m, 3.000 s", "line: deleted"])
        self.assertEqual(json.loads(one.stdout.readline())["rail"]["revision"], "2")

    def test_a_marker_is_listed_sampled_sought_and_crossed(self):
        name = MIDDLE["marker"]
        self.assertIn(f"\nmarker     {name} at 2.000 s, 4.000 m\n", self.camrail("info", "line"))
        self.assertAlmostEqual(rows_of(self.camrail("sample", "line", "--marker", name))[0]["x"], 4)
        self.refused(1, "nowhere", "sample", "line", "--marker=nowhere")
        events = map(json.loads, self.start("watch", "line", "--state").stdout)
        next(events)
        self.camrail("seek", "line", "--marker", name)
        self.assertTrue(any(math.isclose(event["time_s"], 2) for event in events))
        self.camrail("play", "line", "--time=2.01", "--rate=-1")
        crossing = next(event for event in events if "marker" in event)
        self.assertEqual((crossing["marker"], crossing["reverse"]), (name, True))

    def test_a_hint_keeps_the_nearest_point_on_its_own_stretch(self):
        hairpin = self.file("hairpin", {"curve": "linear", "points": [[0, 0], [10, 0], [10, 2], [0, 2]]})
        for distance_m, *options in [
            (19, "--nearest=3,1.5,0"),
            (3, "--nearest=3,1.5,0", "--hint=2"),
            (19, "--nearest=150,300,0", "--space=unreal"),
        ]:
            (frame,) = rows_of(self.camrail("sample", hairpin, *options))
            self.assertAlmostEqual(frame["distance_m"], distance_m)
        self.refused(2, "three numbers", "sample", "line", "--nearest=1,2")
        self.refused(2, "--hint needs --nearest", "sample", "line", "--time=1", "--hint=2")

    def test_a_bezier_copy_plays_the_same_shot(self):
        start = {"position": [0, 0, 1], "time_s": 0, "look_at": [5, 5, 0], "focal_length_mm": 24}
        points = [
            start,
            {"position": [6, 1, 2], "time_s": 2, "marker": "wait", "roll_deg": 4},
            {"position": [6, 1, 2], "time_s": 3, "orientation": [0.5, 0.5, 0.5, 0.5], "focal_length_mm": 85},
            {"position": [3, 8, 1], "hold_s": 0.5, "f_stop": 8},
            start | {"time_s": 7},
        ]
        placed = {"placement": {"offset": [1, 2, 3], "yaw_deg": 30, "scale": 2}}
        for rail in [
            placed | {"points": points},
            placed | {"points": points, "closed": True, "curve": "bspline"},
            placed | {"points": [[0, 0], [4, 1], [2, 5]], "closed": True, "aim": {"look_at": [2, 2, -1]}},
            {"points": [points[1] | {"time_s": 0}, points[2]]},
        ]:
            original = self.file("original", rail)
            copy = self.file("copy", json.loads(self.camrail("bezier", original, "--space=unreal")))
            shots = (self.camrail("sample", file, "--fps=7", "--space=gltf") for file in (original, copy))
            for ours, theirs in zip(*map(rows_of, shots), strict=True):
                self.assertLess(math.dist(position(ours), position(theirs)), 1e-6)
                self.assertLess(angle_deg(orientation(ours), orientation(theirs)), 1e-3)
                self.assertAlmostEqual(ours["focal_length_mm"], theirs["focal_length_mm"], places=4)

    def test_bezier_says_when_the_heading_may_change(self):
        lift = self.file("lift", {"points": [[0, 0, 0], [0, 0, 5]], "placement": {"yaw_deg": 30}})
        self.assertIn("another heading", run(BUILD / "camrail", "bezier", lift).stderr)


if __name__ == "__main__":
    unittest.main()
