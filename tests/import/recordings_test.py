"""A recording plays back through its samples, or within the tolerance that it was thinned to."""

import math
import random
import unittest

from tests.support.importing import ImportTest, multiply, position, turn


def handheld(count, noise):
    """At 100 Hz: a curved walk, a pan on the spot from 4 s to 7 s, and a walk on."""
    jitter = random.Random(9)
    for i in range(count):
        time = i / 100
        walked = min(time, 4) + max(time - 7, 0)
        place = [v + jitter.uniform(-noise, noise) for v in (walked, 2 * math.sin(walked / 2), 1.6)]
        yield time, place, multiply(turn("z", 40 * time + 20 * math.sin(time)), turn("x", 85)), 30 + time


class Recordings(ImportTest):
    def check(self, samples, metres, degrees, *options):
        rows = [",".join(map(str, (time, *place, *aim, lens, "cue" if time == 2.5 else "")))
                for time, place, aim, lens in samples]
        path = self.write("take.csv", "\n".join(["t,x,y,z,qx,qy,qz,qw,focal,marker", *rows]))
        frames = self.frames(path, "--fps=100", *options)
        for frame, (_, place, aim, lens) in zip(frames, samples, strict=True):
            self.assert_pose(frame, place, aim, metres, degrees)
            self.assertAlmostEqual(float(frame["horizontal_fov_deg"]), math.degrees(2 * math.atan(18 / lens)),
                                   delta=degrees)
        return self.rail(path, *options)["points"]

    def test_it_passes_through_every_sample(self):
        for noise in [0, 0.002]:
            self.assertEqual(len(self.check(list(handheld(1200, noise)), 1e-6, 1e-6)), 1200)

    def test_a_noisy_one_thins_to_a_few_points_and_keeps_its_marker(self):
        points = self.check(list(handheld(1200, 0.001)), 0.01, 0.2, "--simplify=0.01", "--simplify-deg=0.2")
        self.assertLess(len(points), 45)
        self.assertEqual([point["time_s"] for point in points if "marker" in point], [2.5])

    def test_a_tolerance_below_the_noise_still_holds(self):
        self.check(list(handheld(600, 0.002)), 0.001, 0.1, "--simplify=0.001")

    def test_a_closed_path_with_no_times_keeps_its_shape(self):
        ring = [(5 * math.cos(i * math.tau / 500), 0, 5 * math.sin(i * math.tau / 500)) for i in range(500)]
        text = "".join("v {} {} {}\n".format(*v) for v in ring) + f"l {' '.join(map(str, range(1, 501)))} 1"
        path = self.write("ring.obj", text)
        rail = self.rail(path, "--simplify=0.01")
        self.assertTrue(rail["closed"])
        self.assertLess(len(rail["points"]), 40)
        for frame in self.frames(path, "--simplify=0.01", "--count=300"):
            self.assertAlmostEqual(math.hypot(*position(frame)), 5, delta=0.0101)


if __name__ == "__main__":
    unittest.main()
