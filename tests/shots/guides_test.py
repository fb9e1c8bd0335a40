"""The guides to making shots, followed as they are written, and the cutscene that they point to."""

import unittest

import numpy as np

from tests.shots.shots import ShotTest, wrapped_deg
from tests.support.daemon import ROOT
from tests.support.guide import Guide

CHASE = ROOT / "client_examples/chase"


class Guides(ShotTest):
    def setUp(self):
        super().setUp()
        self.guide = self.enterContext(Guide(self.folder))

    def test_the_recipes(self):
        self.guide.follow("docs/shots.md")
        recipes = {path.stem: path for path in self.folder.glob("*.json")}
        self.assertEqual(sorted(recipes), ["clean", "handheld", "orbit", "spin", "tracking", "vertigo"])
        for name, path in recipes.items():
            self.assertEqual(self.info(path)["warnings"], [], name)
        self.near(wrapped_deg(self.at(recipes["spin"], [2.5, 12.5])["pan_deg"]), 90, 1e-9)
        self.assertLess(self.peak(recipes["clean"], "accel_mps2"), 1.5)

    def test_processing(self):
        self.guide.follow("docs/processing.md")
        self.camrail("check", self.folder / "slowed.json")

    def test_sequences(self):
        self.guide.shell("camrail serve")
        self.assertIn("chase: revision 1", self.guide.follow("docs/sequences.md"))

    def test_the_chase_never_loses_its_runner(self):
        times = np.linspace(0, 16, 161)
        frames = self.at(CHASE / "chase.json", times, f"--rails={CHASE}")
        x, y, _ = (self.at(CHASE / "runner.json", times)["position"] - frames["position"]).T
        off_deg = wrapped_deg(frames["pan_deg"] - np.degrees(np.arctan2(x, y)))
        self.assertLess(np.abs(off_deg / frames["horizontal_fov_deg"]).max(), 0.3)
        self.near((frames["focal_length_mm"] / frames["focus_distance_m"])[80:].std(), 0, 1e-9)


if __name__ == "__main__":
    unittest.main()
