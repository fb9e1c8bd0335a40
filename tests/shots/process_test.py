"""`camrail process` and its call, against closed forms."""

import json
import unittest
import urllib.request

import numpy as np

from tests.shots.shots import ShotTest, turns_deg, wrapped_deg
from tests.support.daemon import ROOT, TIMEOUT_S, Daemon

TIMES = np.arange(481) / 24
LINE = {"points": [[0, 0, 0], [10, 0, 0]], "timing": {"duration_s": 2},
        "limits": {"speed_mps": 1, "accel_mps2": 0.5}}
SAMPLES = [ROOT / "client_examples/rails" / f"{name}.json" for name in ("dolly", "flythrough", "loop")]


class ProcessTest(ShotTest):
    def processed(self, source, *steps):
        self.camrail("process", self.path(source), *steps, "-o", self.folder / "processed.json")
        self.said = self.notes
        return json.loads((self.folder / "processed.json").read_text())

    def assert_same_camera(self, got, expected, metres=1e-4, degrees=0.02):
        self.near(got["position"], expected["position"], metres)
        self.near(turns_deg(got["orientation"], expected["orientation"]), 0, degrees)
        for key in "focal_length_mm", "focus_distance_m":
            self.near(got[key] / expected[key], 1, 1e-3)


class Cleaning(ProcessTest):
    def test_a_noisy_take_with_a_glitch_comes_clean(self):
        inner = TIMES[24:-24]
        for seed in range(4):
            x = np.sin(TIMES) + np.random.default_rng(seed).normal(0, 1e-3, len(TIMES))
            x[100 + 50 * seed] += 0.25
            clean = self.processed(self.table("take.csv", time=TIMES, x=x, y=0, z=0), "--despike",
                                   "--smooth=0.5")
            self.assertRegex(self.said, r"despike: moved the camera by up to 0\.2[45]\d+ m")
            error_m = self.at(clean, inner)["x"] - np.sin(inner)
            self.near(error_m, 0, 2e-3)
            lag_s = -error_m @ np.cos(inner) / (np.cos(inner) @ np.cos(inner))
            self.near(lag_s, 0, 3e-4)
            self.assertLess(self.peak(clean, "accel_mps2"), 1.5)

    def test_despike_mends_aim_and_lens_and_leaves_a_corner(self):
        pan, focal = 3 * TIMES, np.full(len(TIMES), 35.0)
        pan[50] += 40
        focal[90] = 300
        path = self.table("take.csv", time=TIMES, x=np.abs(TIMES - 10), y=0, z=0, pan=pan, focal_length=focal)
        frames = self.at(self.processed(path, "--despike"), TIMES)
        self.near(frames["x"], np.abs(TIMES - 10), 1e-9)
        self.near(frames["pan_deg"], 3 * TIMES, 1e-6)
        self.near(frames["focal_length_mm"], 35, 1e-6)

    def test_half_is_left_at_the_period_of_position_aim_and_lens(self):
        inner = TIMES[120:-120]
        for period_s, least, most in (1, 0.49, 0.51), (0.25, 0, 0.01), (4, 0.99, 1):
            wave = np.sin(2 * np.pi * TIMES / period_s)
            path = self.table("take.csv", time=TIMES, x=TIMES, y=0.1 * wave, z=0, pan=175 + 10 * wave,
                              focal_length=50 + 5 * wave)
            frames, wave = self.at(self.processed(path, "--smooth=1"), inner), wave[120:-120]
            for got in (frames["y"] / 0.1, wrapped_deg(frames["pan_deg"] - 175) / 10,
                        frames["focal_length_mm"] / 5 - 10):
                left = got @ wave / (wave @ wave)
                self.assertTrue(least <= left <= most, (period_s, left))
                self.near(got, left * wave, 0.01)

    def test_a_hold_stays_still(self):
        take = self.table("take.csv", time=TIMES, x=np.minimum(TIMES, 5) + np.maximum(TIMES - 8, 0), y=0, z=0)
        self.near(self.at(self.processed(take, "--smooth=2"), np.linspace(5, 8, 50))["x"], 5, 1e-9)
        self.near(self.at(self.processed(SAMPLES[0], "--smooth=2"), [10.1, 11, 12])["position"],
                  [0, -1.5, 1.6], 1e-9)


class Retiming(ProcessTest):
    def test_a_trim_shows_what_that_range_did(self):
        take = self.table("take.csv", time=TIMES, x=np.sin(TIMES), y=TIMES, z=0, pan=9 * TIMES)
        times = np.linspace(0, 6.3, 150)
        for source in take, *SAMPLES:
            with self.subTest(source.name):
                trimmed = self.processed(source, "--trim=2.21,8.51")
                self.near(self.info(trimmed)["duration_s"], 6.3, 1e-9)
                self.assert_same_camera(self.at(trimmed, times), self.at(source, times + 2.21))

    def test_a_trim_takes_timecodes_and_keeps_its_markers(self):
        trimmed = self.processed(SAMPLES[0], "--trim=01:00:01:05,01:00:11:00", "--fps=25",
                                 "--start-timecode=01:00:00:00")
        before, after = self.info(SAMPLES[0]), self.info(trimmed)
        self.near(after["duration_s"], 9.8, 1e-9)
        self.assertEqual([marker["name"] for marker in after["markers"]], ["sweep", "close_up"])
        self.near([marker["time_s"] + 1.2 for marker in after["markers"]],
                  [marker["time_s"] for marker in before["markers"]], 1e-3)

    def test_speed_and_duration_retime_evenly(self):
        times = np.linspace(0, 12, 50)
        for step, factor in ("--speed=2", 2), ("--duration=48", 0.25):
            retimed = self.processed(SAMPLES[0], step)
            self.near(self.info(retimed)["duration_s"], 12 / factor, 1e-9)
            self.assert_same_camera(self.at(retimed, times / factor), self.at(SAMPLES[0], times), 1e-7, 1e-5)

    def test_a_line_is_fitted_to_the_shortest_trapezium(self):
        fitted = self.processed(LINE, "--fit-limits")
        self.camrail("check", self.file(fitted))
        duration_s = self.info(fitted)["duration_s"]
        self.assertTrue(12 <= duration_s <= 12 * 1.05, duration_s)
        self.near(self.at(fitted, [0, duration_s])["speed_mps"], 0, 1e-9)

    def test_fitting_slows_only_where_it_must(self):
        rail = {"keys": "steady", "limits": {"turn_rate_dps": 10}, "points": [
            {"position": [x, 0], "time_s": x, "pan_deg": pan} for x,
            pan in ((0, 0), (4, 0), (6, 90), (10, 90))]}
        fitted = self.processed(rail, "--fit-limits")
        self.camrail("check", self.file(fitted))
        duration_s = self.info(fitted)["duration_s"]
        self.assertTrue(17 <= duration_s <= 17 * 1.05, duration_s)
        frames = self.at(fitted, np.linspace(0, duration_s, 200))
        self.near(frames["speed_mps"][(frames["x"] < 3.9) | (frames["x"] > 6.1)], 1, 1e-3)
        self.assert_same_camera(frames, self.at(rail, frames["x"]))


class Refusals(ProcessTest):
    def test_a_bad_step_names_its_flag(self):
        path = self.file(LINE | {"limits": {}})
        for status, cause, *steps in ((2, "give a step"), (2, "--smooth", "--smooth=0"),
                                      (2, "--trim", "--trim=1,5"),
                                      (2, "--trim", "--trim=1"), (2, "--speed", "--speed=-1"),
                                      (2, "--speed and --duration", "--speed=1", "--duration=2"),
                                      (1, "limits is missing", "--fit-limits"),
                                      (2, "another name", "--speed=2", "-o", path)):
            self.assertIn(cause, self.refusal("process", path, *steps, status=status))


class Stored(ProcessTest):
    def test_the_command_and_the_call_store_the_same_rail(self):
        daemon = self.enterContext(Daemon(self.file(LINE, "line")))
        self.assertIn("slow: revision 1", daemon.camrail("process", "line", "--fit-limits", "--name=slow"))

        def call(**request):
            body = json.dumps({"rail": "line", "steps": {"fit_limits": True}, **request}).encode()
            post = urllib.request.Request(f"{daemon.url('http')}/v1/calls/process_rail", body,
                                          {"Content-Type": "application/json"})
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(post, timeout=TIMEOUT_S) as answer:
                return json.load(answer)

        tried, stored = call(), call(name="line", expected_revision=1)
        self.assertEqual((tried["info"]["revision"], stored["info"]["revision"]), ("0", "2"))
        self.assertEqual(tried["steps"], stored["steps"])
        self.assertEqual(stored["steps"][0]["step"], "fit_limits")
        by_command, by_call = (json.loads(daemon.camrail("get", name))["points"] for name in ("slow", "line"))
        self.assertEqual(by_command, by_call)


if __name__ == "__main__":
    unittest.main()
