"""Aim and lens keys, still cameras, shake and placement, against closed forms."""

import unittest

import numpy as np
from scipy.spatial.transform import Rotation

from tests.shots.shots import ShotTest, turns_deg, wrapped_deg

TIMES = np.linspace(0, 10, 201)
TRACKING = {"points": [{"position": [0, -3, 0], "look_at": [0, 0, 0]},
                       {"position": [20, -3, 0], "look_at": [20, 0, 0]}], "timing": {"duration_s": 10}}
PUSH = {"points": [[0, -10, 0], [0, -2, 0]], "aim": {"look_at": [0, 0, 0]}, "timing": {"duration_s": 10}}


def panning(*pans, **keys):
    step_s = 10 / (len(pans) - 1)
    return {"points": [{"position": [i, 0, 2], "time_s": i * step_s, "pan_deg": pan}
                       for i, pan in enumerate(pans)], **keys}


class ImportedKeys(ShotTest):
    """Each with no option."""

    def test_a_camera_beside_its_subject_does_not_swing(self):
        for name, times in ("two.csv", np.array([0, 10])), ("three.csv", np.array([0, 5, 10])):
            path = self.table(name, time=times, x=2 * times, y=-3, z=0, look_at_x=2 * times, look_at_y=0,
                              look_at_z=0)
            self.near(self.at(path, TIMES)["pan_deg"], 0, 1e-6)

    def test_a_dolly_zoom_keeps_its_subject_s_size(self):
        path = self.table("zoom.csv", time=[0, 8], x=0, y=[-10, -2], z=0, look_at_x=0, look_at_y=0,
                          look_at_z=0, focal_length=[100, 20])
        self.near(self.at(path, [2, 6.8])["focal_length_mm"], [80, 32], 1e-6)

    def test_a_pan_is_steady_and_goes_as_far_as_it_says(self):
        for pan, travel in (90, 10), (270, 1), (360, 0), (-720, 0):
            path = self.table("pan.csv", time=[0, 10], x=[0, travel], y=0, z=2, pan=[0, pan])
            self.near(wrapped_deg(self.at(path, TIMES)["pan_deg"] - pan * TIMES / 10), 0, 1e-6)

    def test_so_does_a_turn_in_a_chan_file(self):
        path = self.write("turn.chan", "1 0 2 0 0 0 0\n241 0 2 0 0 -270 0\n")
        self.near(self.at(path, [2.5, 5])["pan_deg"], [67.5, 135], 1e-6)

    def test_dense_rows_that_wrap_turn_the_short_way(self):
        times = np.arange(241) / 24
        path = self.table("wraps.csv", time=times, x=0, y=0, z=2, pan=wrapped_deg(100 * times))
        self.near(wrapped_deg(self.at(path, TIMES)["pan_deg"] - 100 * TIMES), 0, 1e-3)

    def test_tilt_keys_keep_a_take_off_level(self):
        rows = {"time": [0, 5, 10], "x": 0, "y": [0, 0, 30], "z": [0, 20, 20]}
        self.assertGreater(self.at(self.table("up.csv", **rows), [1])["tilt_deg"], 80)
        self.near(self.at(self.table("level.csv", **rows, tilt=0), TIMES)["tilt_deg"], 0, 1e-9)


class KeyStyles(ShotTest):
    def test_eased_is_the_default_and_warns_of_its_cost(self):
        x = TIMES / 10
        swing_deg = np.degrees(np.arctan2(20 * (3 * x**2 - 2 * x**3 - x), 3))
        for rail in TRACKING, TRACKING | {"keys": "eased"}:
            self.near(self.at(rail, TIMES)["pan_deg"], swing_deg, 1e-6)
        (warning,) = self.info(TRACKING)["warnings"]
        self.assertEqual(warning["kind"], "eased_keys")
        self.assertIn(f"{swing_deg.max():.1f} degrees", warning["message"])

    def test_no_warning_where_it_is_chosen_or_too_small_to_see(self):
        for rail in (TRACKING | {"keys": "eased"}, TRACKING | {"keys": "travel"}, panning(0, 5)):
            self.assertEqual(self.info(rail).get("warnings", []), [])
        self.assertEqual(len(self.info(panning(0, 6))["warnings"]), 1)

    def test_travel_keeps_pace_with_the_camera_whatever_its_timing(self):
        for timing in {"ease": "smootherstep"}, {"ease": "ease_in"}, {"ramp_in_s": 4, "ramp_out_s": 1}:
            rail = TRACKING | {"keys": "travel", "timing": {"duration_s": 10, **timing}}
            self.near(self.at(rail, TIMES)["pan_deg"], 0, 1e-6)

    def test_travel_eases_in_time_where_the_camera_stands(self):
        points = [{"position": [0, 0], "time_s": 0}, {"position": [4, 0], "time_s": 4, "focal_length_mm": 20},
                  {"position": [4, 0], "time_s": 8, "focal_length_mm": 60},
                  {"position": [8, 0], "time_s": 12}]
        x = np.linspace(0, 1, 9)
        frames = self.at({"keys": "travel", "points": points}, 4 + 4 * x)
        self.near(frames["focal_length_mm"], 20 + 40 * (3 * x**2 - 2 * x**3), 1e-9)

    def test_a_camera_that_flies_through_its_target_turns_smoothly(self):
        through = PUSH | {"points": [[0, -10, 0], [0, 10, 0]]}
        for keys, least_deg, most_deg in ("eased", 179, 180), ("steady", 1, 10), ("travel", 1, 10):
            frames = self.at(through | {"keys": keys}, TIMES + 0.01)
            step_deg = turns_deg(frames["orientation"][1:], frames["orientation"][:-1]).max()
            self.assertTrue(least_deg <= step_deg <= most_deg + 1e-6, (keys, step_deg))
            self.near(np.abs(frames["pan_deg"][[0, 75, 125, 199]]), [0, 0, 180, 180], 1e-6)
            self.near(frames["tilt_deg"], 0, 1e-6)


class Aim(ShotTest):
    def test_head_angles_are_keyed_apart_and_do_not_wrap(self):
        rail = panning(0, 360, 720, keys="steady")
        rail["points"][0] |= {"tilt_deg": -10, "roll_deg": 0}
        rail["points"][2] |= {"tilt_deg": 30, "roll_deg": 20}
        frames = self.at(rail, TIMES)
        self.near(wrapped_deg(frames["pan_deg"] - 72 * TIMES), 0, 1e-9)
        self.near(frames["tilt_deg"], 4 * TIMES - 10, 1e-9)
        self.near(frames["camera_roll_deg"], 2 * TIMES, 1e-9)
        self.assertGreater((frames["orientation"][1:] * frames["orientation"][:-1]).sum(axis=1).min(), 0.99)

    def test_look_along_holds_off_a_later_aim_key(self):
        back = {"look_at": [0, 0, 2]}
        for first, pan_deg in ({}, 180), ({"look_along": True}, 0):
            rail = {"points": [{"position": [0, 10 * i, 2], **keys}
                               for i, keys in enumerate([first, first, back, back])]}
            self.near(np.abs(self.at(rail, [1, 5, 10, 20, 25])["pan_deg"]), 3 * [pan_deg] + [180, 180], 1e-6)

    def test_one_point_is_a_still_camera(self):
        still = {"points": [{"position": [1, 2, 3], "look_at": [0, 0, 0]}]}
        frames = self.at(still, [0, 0.5, 1])
        self.near(frames["position"], [1, 2, 3], 0)
        self.near(frames["pan_deg"], np.degrees(np.arctan2(-1, -2)), 1e-9)
        self.near(frames["tilt_deg"], -np.degrees(np.arctan2(3, 5**0.5)), 1e-9)
        self.assertEqual(self.info(still)["duration_s"], 1)
        self.assertEqual(self.info(still | {"timing": {"duration_s": 7}})["duration_s"], 7)

    def test_keep_size_zooms_with_the_distance(self):
        rail = PUSH | {"lens": {"focal_length_mm": 100, "keep_size": True},
                       "timing": {"duration_s": 10, "ease": "ease_in_out"}}
        frames = self.at(rail, TIMES)
        self.near(frames["focal_length_mm"], -10 * frames["y"], 1e-9)

    def test_a_placement_rolls_tilts_and_then_turns(self):
        rail = panning(0, 50, 20) | {"aim": {}}
        placement = {"yaw_deg": 30, "tilt_deg": 10, "roll_deg": -5, "scale": 2, "offset": [1, 2, 3]}
        turn = Rotation.from_euler("ZXY", [-30, 10, -5], degrees=True)
        before, after = self.at(rail, TIMES), self.at(rail | {"placement": placement}, TIMES)
        self.near(after["position"], turn.apply(2 * before["position"]) + [1, 2, 3], 1e-6)
        self.near(turns_deg(after["orientation"],
                            (turn * Rotation.from_quat(before["orientation"])).as_quat()),
                  0, 1e-6)

    def test_contradictions_are_refused_naming_both(self):
        def keyed(first, second=None, **rest):
            return {"points": [{"position": [0, 0], **first}, {"position": [1, 0], **(second or {})}], **rest}

        target, keep = {"look_at": [0, 5, 0]}, {"keep_size": True}
        for rail, *names in (
                (keyed({"pan_deg": 1, **target}), "pan_deg", "look_at"),
                (keyed({"tilt_deg": 1, "orientation": [0, 0, 0, 1]}), "tilt_deg", "orientation"),
                (keyed({"look_along": True, "pan_deg": 0}), "look_along", "pan_deg"),
                (keyed({"look_along": True}, aim=target), "look_along", "aim.look_at"),
                (keyed({"pan_deg": 0}, aim={"look_ahead_m": 1}), "pan_deg", "aim.look_ahead_m"),
                (keyed({}, lens=keep), "keep_size", "look_at"),
                (keyed({}, {"focal_length_mm": 50}, lens=keep, aim=target), "keep_size", "focal_length_mm"),
                (keyed({}, curve="timed"), "timed", "time_s"),
                (keyed({"time_s": 0, "pan_deg": 0}, {"position": [0, 0], "time_s": 0, "pan_deg": 9}),
                 "time_s"),
                ({"points": [[0, 0]], "timing": {"speed_mps": 2}}, "speed_mps", "one point"),
                (keyed({}, shake={"position_m": -1}), "shake.position_m")):
            with self.subTest(names):
                message = self.refusal("info", self.file(rail))
                self.assertEqual([name for name in names if name not in message], [], message)


class Shake(ShotTest):
    STILL = {"points": [[0, 0, 2]], "timing": {"duration_s": 400}}
    SHAKE = {"seed": 7, "position_m": 0.02, "angle_deg": 0.5, "frequency_hz": 2}

    def test_it_has_the_size_and_frequency_asked_for(self):
        times = np.arange(6000) / 40
        frames = self.at(self.STILL | {"shake": self.SHAKE}, times)
        moved = frames["position"] - [0, 0, 2]
        turned_deg = turns_deg(frames["orientation"], self.at(self.STILL, [0])["orientation"])
        self.near(np.sqrt((moved**2).sum(axis=1).mean()) / 0.02, 1, 0.05)
        self.near(np.sqrt((turned_deg**2).mean()) / 0.5, 1, 0.05)
        self.near(((moved[:-1] < 0) & (moved[1:] >= 0)).sum(axis=0).mean() / 150, 2, 0.2)

    def test_it_depends_on_time_and_seed_alone(self):
        def moved(rail, times, seed):
            shaken = self.at(rail | {"shake": self.SHAKE | {"seed": seed}}, times)
            return shaken["position"] - self.at(rail, times)["position"]

        self.near(moved(PUSH, TIMES[::-1], 7)[::-1], moved(self.STILL, TIMES, 7), 1e-12)
        self.assertGreater(np.abs(moved(PUSH, TIMES, 7) - moved(PUSH, TIMES, 8)).max(), 0.02)
        self.assertEqual(self.info(PUSH | {"shake": self.SHAKE})["length_m"], 8)

    def test_it_has_no_seam_and_the_check_sees_it(self):
        ring = {"closed": True, "curve": "natural", "points": [[1, 0], [0, 1], [-1, 0], [0, -1]],
                "timing": {"duration_s": 3.3}, "shake": self.SHAKE}
        step_s = 1e-3
        position = self.at(ring, np.arange(-100, 3400) * step_s)["position"]
        felt_mps2 = np.linalg.norm(np.diff(position, 2, axis=0), axis=1).max() / step_s**2
        self.near(self.peak(ring, "accel_mps2") / felt_mps2, 1, 0.01)
        self.assertGreater(felt_mps2, 1.5 * self.peak(ring | {"shake": {}}, "accel_mps2"))


if __name__ == "__main__":
    unittest.main()
