"""What is exported reads back as the same shot, with its lens, its cuts and its labels."""

import json
import math
import unittest

from tests.support.daemon import BUILD, Daemon, run
from tests.support.importing import ImportTest, orientation, position

KEYED = "fbx", "usda", "glb", "gltf"
ZOOM = {"keys": "steady", "limits": {"speed_mps": 3}, "points": [
    {"position": [0, 0, 1], "time_s": 0, "pan_deg": 0, "focal_length_mm": 20, "focus_distance_m": 2},
    {"position": [2, 1, 2], "time_s": 2, "pan_deg": 200, "tilt_deg": 40, "roll_deg": 10},
    {"position": [5, 0, 1], "time_s": 4, "pan_deg": 400, "focal_length_mm": 80, "focus_distance_m": 9}]}


def line(y, x=8):
    return {"curve": "linear", "points": [[0, y, 0], [x, y, 0]], "timing": {"duration_s": 8},
            "limits": {"speed_mps": 1.5}}


class HandingOn(ImportTest):
    def save(self, name, document):
        return self.write(name + ".json", json.dumps(document))

    def test_each_format_reads_back_with_its_zoom_rate_and_start(self):
        for rate, start in ("25", "10:00:00:05"), ("30000/1001", "01:00:00;00"), ("90", "00:00:01:00"):
            rail = self.save("zoom", {**ZOOM, "frame_rate": rate, "start_timecode": start})
            ours = self.frames(rail, "--fps", rate)
            for ending, *options in [*zip(KEYED), ("fbx", "--space=gltf"), ("usda", "--space=blender")]:
                with self.subTest(ending, rate=rate, options=options):
                    path = self.folder / f"out.{ending}"
                    self.camrail("export", rail, "-o", path, *options)
                    self.assertEqual(self.labels(path), (rate, start))
                    self.assertEqual(len(self.rail(path)["points"]), len(ours))
                    for a, b in zip(self.frames(path, "--fps", rate, "--space=blender"), ours, strict=True):
                        self.assert_pose(a, position(b), orientation(b), metres=1e-5, degrees=1e-3)
                        for key in ["focal_length_mm"] + ["focus_distance_m"] * (ending[0] != "g"):
                            self.assertAlmostEqual(float(a[key]), float(b[key]), delta=1e-3)

    def test_tables_carry_the_start_on_and_other_rates_keep_the_time_of_day(self):
        rail = self.save("zoom", {**ZOOM, "frame_rate": "25", "start_timecode": "00:00:40:00"})
        self.camrail("export", rail, "-o", self.folder / "a.chan")
        self.assertEqual((self.folder / "a.chan").read_text().split()[0], "1000")
        self.camrail("export", rail, "-o", self.folder / "a.csv", "--fps=50")
        self.assertEqual(self.labels(self.folder / "a.csv"), ("50", "00:00:40:00"))

    def test_a_move_with_no_rate_needs_one_and_a_start_needs_a_rate(self):
        for document, message in (ZOOM, "--fps is needed"), \
                ({**ZOOM, "start_timecode": "01:00:00:00"}, "start_timecode needs frame_rate"):
            result = run(BUILD / "camrail", "export", self.save("a", document), "-o", self.folder / "a.fbx")
            self.assertIn(message, result.stderr)
            self.assertFalse((self.folder / "a.fbx").exists())

    def test_a_cut_stays_a_cut_at_any_rate(self):
        self.save("near", line(0))
        self.save("far", line(50))
        reel = self.save("reel", {"shots": [{"rail": "near", "out_s": 1}, {"rail": "far", "out_s": 1}]})
        for ending in KEYED:
            self.camrail("export", reel, "--rails", self.folder, "--fps=24", "-o",
                         self.folder / f"a.{ending}")
            frames = self.frames(self.folder / f"a.{ending}", "--fps=500", "--space=blender")
            self.assertEqual({round(float(frame["y"]), 3) for frame in frames}, {0, 50}, ending)

    def test_a_playback_gives_its_pin_range_and_rate(self):
        reel = self.save("reel", {"shots": [{"rail": "track"}]})
        with Daemon(self.save("track", line(0)), reel) as daemon:
            def camrail(*arguments):
                return run(BUILD / "camrail", *arguments, "--server", daemon.url("tcp"))

            for name in "track", "reel":
                daemon.camrail("set", name, "--pin", "--rate=-2", "--fps=25", "--start-timecode=01:00:00:00",
                               "--in=01:00:02:00", "--out=01:00:06:00")
            daemon.camrail("put", self.save("track", line(7)))
            for name in "track", "reel":
                path = self.folder / "played.usda"
                daemon.camrail("export", "--playback", name, "-o", path)
                frames = self.frames(path, "--fps=1", "--space=blender")
                self.assertEqual(len(frames), 3)
                for frame, x in zip(frames, (6, 4, 2)):
                    self.assertLess(math.dist(position(frame), (x, 0, 0)), 1e-9)
                self.assertEqual(self.rail(path)["start_timecode"], "01:00:06:00")
                self.assertRegex(camrail("export", name, "--fps=25", "-o", path).stderr,
                                 f"warning: .* is pinned to .* --playback {name}")
                self.assertEqual(camrail("check", name).returncode, 0)
                (breach,) = json.loads(camrail("check", "--playback", name,
                                               "--format=json").stdout)["breaches"]
                got = breach["value"], breach["limit"], breach["from"]["time_s"], breach["to"]["time_s"]
                self.assertLess(math.dist(got, (2, 1.5, 2, 6)), 1e-6)
            self.assertIn("camrail: --rate ", camrail("set", "track", "--rate=5000").stderr)


if __name__ == "__main__":
    unittest.main()
