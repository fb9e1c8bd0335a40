"""A shot's rate, target and revision, labels that freeze a sequence, and the check of one."""

import json
import unittest

import numpy as np

from tests.shots.shots import ShotTest, columns, times_option
from tests.support.daemon import BUILD, Daemon, run

TIMES = np.linspace(0, 7.9, 80)


def line(y, duration_s=10, **keys):
    """At 1 m/s along X."""
    return {"points": [[0, y, 0], [duration_s, y, 0]], **keys}


class CutsceneTest(ShotTest):
    def setUp(self):
        super().setUp()
        rails = {"near": line(0), "far": line(-6), "hero": line(4, 8)}
        self.daemon = self.enterContext(Daemon("--keep-revisions=2"))
        self.daemon.camrail("put", *(self.file(rail, name) for name, rail in rails.items()))

    def ask(self, *command):
        return run(BUILD / "camrail", *command, "--server", self.daemon.url("tcp"))

    def put(self, name, content):
        result = self.ask("put", self.file(content, name))
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stderr

    def cut(self, *shots):
        self.put("cut", {"shots": shots})

    def shown(self, times=TIMES, *options):
        return columns(self.daemon.camrail("sample", "cut", times_option(times), *options))

    def played_y(self):
        return columns(self.daemon.camrail("watch", "cut", "--count=1"))["y"]

    def bury(self, name):
        """Edits it until its earlier revisions are pruned, unless something keeps them."""
        for y in range(9, 13):
            self.put(name, line(y))


class Shots(CutsceneTest):
    def test_rate_sets_a_shot_s_speed_and_length(self):
        self.cut({"rail": "near", "in_s": 2, "out_s": 8, "rate": 2}, {"rail": "far", "out_s": 3, "rate": 0.5})
        frames = self.shown([0, 1, 2.9, 3, 9, 20])
        self.near(frames["x"], [2, 4, 7.8, 0, 3, 3], 1e-9)
        self.near(frames["speed_mps"][:4], [2, 2, 2, 0.5], 1e-9)

    def test_shots_follow_one_character_by_the_sequence_s_time(self):
        aim = {"target": "hero", "target_offset": [0, 0, 1.5]}
        self.cut({"rail": "near", "in_s": 5, "out_s": 9, **aim},
                 {"rail": "far", "out_s": 2, "rate": 0.5, **aim})
        for hero_y in 4, 7:
            self.put("hero", line(hero_y, 8))
            frames = self.shown()
            x, y, z = (np.column_stack(np.broadcast_arrays(TIMES, hero_y, 1.5)) - frames["position"]).T
            self.near(frames["pan_deg"], np.degrees(np.arctan2(x, y)), 1e-9)
            self.near(frames["tilt_deg"], np.degrees(np.arctan2(z, np.hypot(x, y))), 1e-9)
        self.assertIn('"cut"', self.ask("delete", "hero").stderr)

    def test_a_shot_holds_its_revision_through_edits_restarts_and_packing(self):
        self.cut({"rail": "near", "out_s": 4, "revision": 1}, {"rail": "near", "out_s": 4})
        self.bury("near")
        self.daemon.restart()
        self.near(self.shown([1, 5])["y"], [0, 12], 0)
        self.daemon.camrail("pack", "cut", "-o", self.folder / "packed.json")
        self.near(self.at(self.folder / "packed.json", [1, 5])["y"], [0, 12], 0)

    def test_a_bad_shot_is_refused_by_its_key(self):
        for key, value in ("rate", 0), ("target", "nobody"), ("revision", 9), ("target_offset", [0, 0, 1]):
            result = self.ask("put", self.file({"shots": [{"rail": "near", key: value}]}, "cut"))
            self.assertEqual(result.returncode, 1)
            self.assertIn(f"shots[0].{key}", result.stderr)

    def test_an_edit_that_shortens_a_shot_warns(self):
        self.cut({"rail": "near", "in_s": 4, "out_s": 8}, {"rail": "far"})
        self.assertEqual(self.put("near", line(0, 9)), "")
        self.assertRegex(self.put("near", line(0, 6)), r'warning: .*"cut"')
        self.assertRegex(self.put("near", line(0, 3)), r"warning: .*empties it")
        (warning,) = json.loads(self.daemon.camrail("info", "cut", "--format=json"))["warnings"]
        self.assertEqual(warning["kind"], "shortened_shot")


class Labels(CutsceneTest):
    def setUp(self):
        super().setUp()
        self.cut({"rail": "near", "target": "hero"})
        self.daemon.camrail("label", "cut", "approved")
        self.approved = self.daemon.camrail("sample", "cut", times_option(TIMES))

    def test_a_label_freezes_the_rails_and_the_name_goes_on(self):
        self.bury("near")
        self.bury("hero")
        for _ in range(2):
            self.assertEqual(self.daemon.camrail("sample", "cut", times_option(TIMES), "--revision=1"),
                             self.approved)
            self.near(self.shown()["y"], 12, 0)
            self.daemon.restart()

    def test_a_pin_plays_what_was_approved(self):
        self.bury("near")
        self.near(self.played_y(), 12, 0)
        self.daemon.camrail("set", "cut", "--pin-revision=1")
        self.near(self.played_y(), 0, 0)
        self.daemon.crash()
        self.near(self.played_y(), 0, 0)

    def test_without_its_label_it_keeps_nothing(self):
        self.bury("near")
        self.daemon.camrail("get", "near", "--revision=1")
        self.daemon.camrail("label", "cut", "--revision=1", "--remove")
        self.bury("near")
        self.assertEqual(self.ask("get", "near", "--revision=1").returncode, 1)


class Checking(CutsceneTest):
    def checked(self):
        result = self.ask("check", "cut", "--format=json")
        return result.returncode, json.loads(result.stdout)

    def test_a_blend_s_peaks_are_those_of_its_weight(self):
        self.cut({"rail": "near", "out_s": 6}, {"rail": "far", "in_s": 4, "blend_s": 2})
        status, report = self.checked()
        (blend,) = report["blends"]
        self.assertEqual((status, blend["shot"], blend["from_s"], blend["to_s"]), (0, 1, 4, 6))
        # Across 6 m in 2 s, with a weight whose derivatives peak at 15/8, 10/√3 and 60.
        self.near([peak["value"] for peak in blend["peaks"][:3]],
                  [np.hypot(1, 3 * 15 / 8), 1.5 * 10 / 3**0.5, 0.75 * 60], 1e-4)

    def test_a_cut_is_no_step_and_a_rate_counts_against_the_limits(self):
        self.put("far", line(-6, limits={"speed_mps": 1.5, "accel_mps2": 1}))
        for rate, breaches in (1, []), (2, [(10, 15, 2)]):
            self.cut({"rail": "near"}, {"rail": "far", "rate": rate})
            status, report = self.checked()
            self.assertEqual(status, len(breaches))
            self.near([(breach["from"]["time_s"], breach["to"]["time_s"], breach["value"])
                       for breach in report["breaches"]], breaches, 1e-6)


if __name__ == "__main__":
    unittest.main()
