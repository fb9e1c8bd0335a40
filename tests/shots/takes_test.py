"""The timed curve, against scipy's splines, and the recordings that are read as one."""

import unittest
from pathlib import Path

import numpy as np
from scipy.integrate import quad
from scipy.interpolate import CubicHermiteSpline, CubicSpline

from tests.shots.shots import ShotTest, columns

HERE = Path(__file__).parent


def timed(times, positions, **keys):
    points = [{"position": list(position), "time_s": time} for time, position in zip(times, positions)]
    return {"curve": "timed", "points": points, **keys}


def random_keys(seed, count=9):
    random = np.random.default_rng(seed)
    return np.cumsum([0, *random.uniform(0.4, 1.2, count - 1)]), random.uniform(-3, 3, (count, 3))


class TimedCurve(ShotTest):
    def assert_follows(self, rail, spline):
        times = np.linspace(0, spline.x[-1], 101)
        frames = self.at(rail, times)
        self.near(frames["position"], spline(times), 1e-9)
        self.near(frames["speed_mps"], np.linalg.norm(spline(times, 1), axis=1), 1e-8)

    def test_it_is_the_cubic_spline_in_time(self):
        for count in 2, 3, 4, 9:
            times, positions = random_keys(count, count)
            self.assert_follows(timed(times, positions), CubicSpline(times, positions))

    def test_a_closed_one_is_periodic(self):
        times, positions = random_keys(1)
        positions[-1] = positions[0]
        self.assert_follows(timed(times, positions, closed=True),
                            CubicSpline(times, positions, bc_type="periodic"))

    def test_a_tangent_is_a_velocity(self):
        (times, positions), (_, velocities) = random_keys(2), random_keys(3)
        rail = timed(times, positions)
        for point, velocity in zip(rail["points"], velocities):
            point["tangent"] = list(velocity)
        self.assert_follows(rail, CubicHermiteSpline(times, positions, velocities))

    def test_a_vanishing_velocity_is_a_wait(self):
        for speed in 1e-10, 1e-19, 1e-21, 1e-100, 1e-158, 1e-161, 1e-300:
            rail = timed([0, 1], [(0, 0, 0)] * 2)
            rail["points"][0]["tangent"], rail["points"][1]["tangent"] = [speed, 0, 0], [3 * speed, speed, 0]
            self.near(self.at(rail, [0.3, 0.8])["position"], np.zeros((2, 3)), 1e-9)

    def test_distances_keep_the_accuracy_contract(self):
        times, positions = random_keys(4)
        spline = CubicSpline(times, positions)
        looks = np.union1d(times, np.linspace(0, times[-1], 30))
        gaps_m = [quad(lambda time: np.linalg.norm(spline(time, 1)), *gap, epsabs=1e-12)[0]
                  for gap in zip(looks, looks[1:])]
        distances_m = np.cumsum([0, *gaps_m])
        rail = self.file(timed(times, positions))
        self.near(self.at(rail, looks)["distance_m"], distances_m, 1e-9 * distances_m[-1])
        frames = columns(self.camrail("sample", rail, "--distance=" + ",".join(map(str, distances_m))))
        self.near(frames["position"], spline(looks), 1e-9 * distances_m[-1])
        self.near(frames["time_s"], looks, 1e-6)

    def test_it_comes_to_rest_for_a_wait(self):
        frames = self.at(timed([0, 1, 2, 4, 5], [[0, 0], [1, 0], [3, 1], [3, 1], [4, 4]]),
                         [2 - 1e-6, 3, 4 + 1e-6])
        self.near(frames["position"], [3, 1, 0], 1e-9)
        self.near(frames["speed_mps"], 0, 1e-4)


class Recordings(ShotTest):
    TIMES = np.arange(241) / 24

    def test_a_take_that_turns_back_has_its_true_acceleration(self):
        for drift in 0, 1e-3:
            path = self.table("swing.csv", time=self.TIMES, x=np.sin(self.TIMES), y=drift * self.TIMES, z=0,
                              pan=0)
            self.near(self.peak(path, "accel_mps2"), 1, 0.002)

    def test_simplifying_never_makes_a_take_harsher(self):
        noise = np.random.default_rng(5).normal(0, 1, (3, len(self.TIMES)))
        for size_m in 0, 1e-5, 1e-3:
            x, y, z = size_m * noise
            path = self.table("noisy.csv", time=self.TIMES, x=np.sin(self.TIMES) + x, y=y, z=z, pan=0)
            whole_mps2 = self.peak(path, "accel_mps2")
            for tolerance in "0.003", "0.05":
                with self.subTest(size_m=size_m, tolerance=tolerance):
                    self.assertLessEqual(self.peak(path, "accel_mps2", "--simplify", tolerance),
                                         1.01 * whole_mps2)
            self.assertLess(len(self.rail(path, "--simplify", "0.01")["points"]), 60)

    def test_a_channel_of_two_keys_leaves_a_gltf_recording_smooth(self):
        for name in "scale_noise.gltf", "two_key_zoom.gltf":
            self.near(self.peak(HERE / name, "accel_mps2"), 5, 0.05)


if __name__ == "__main__":
    unittest.main()
