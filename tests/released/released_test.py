"""The last release's programs, beside today's. scripts/test-released builds them."""

import os
import re
import unittest
from pathlib import Path

import numpy as np

from tests.packages.bits import CASES
from tests.shots.shots import ShotTest, columns, turns_deg
from tests.support.daemon import Daemon, run

RELEASED = Path(os.environ["CAMRAIL_RELEASED_DIR"])
LINE = {"points": [[0, 0, 0], [10, 0, 0]]}
# If its new key were ignored, each would be somewhere else at 2 s, or be refused.
NEW_KEYS = {
    "timed": {"curve": "timed", "points": [{"position": [x, 0], "time_s": t}
                                           for t, x in ((0, 0), (3, 9), (4, 1))]},
    "shake": LINE | {"shake": {"position_m": 0.5}},
    "tilted": LINE | {"placement": {"roll_deg": 30}},
    "still": {"points": [[1, 2, 3]], "timing": {"duration_s": 5}},
    "quick": {"shots": [{"rail": "line", "rate": 2}]},
    "held": {"shots": [{"rail": "line", "revision": 1}]},
}


class Released(ShotTest):
    def test_its_rails_give_the_same_frames(self):
        compared = 0
        for case in CASES:
            path = self.file(case["move"])
            before = run(RELEASED / "camrail", "sample", path, "--count=2003")
            if before.returncode != 0:
                continue
            with self.subTest(case["name"]):
                old, new = columns(before.stdout), columns(self.camrail("sample", path, "--count=2003"))
                self.near(new["position"], old["position"], 1e-9)
                self.near(np.radians(turns_deg(new["orientation"], old["orientation"])), 0, 1e-8)
                for key in "time_s", "focal_length_mm", "focus_distance_m", "f_stop":
                    self.near(new[key], old[key], 1e-9)
            compared += 1
        self.assertGreaterEqual(compared, 29)

    def test_its_follower_shows_the_daemon_s_frames_on_new_keys(self):
        daemon = self.enterContext(Daemon(self.file(LINE, "line")))
        daemon.camrail("put", self.file({"points": [[0, 7, 0], [10, 7, 0]]}, "line"))
        for name, move in NEW_KEYS.items():
            with self.subTest(name):
                daemon.camrail("put", self.file(move, name))
                daemon.camrail("seek", name, "--time=2")
                drawn = run(RELEASED / "client_examples/render_loop", name, daemon.url("tcp"), "3")
                self.assertEqual(drawn.returncode, 0, drawn.stderr)
                positions = np.array(re.findall(r"x=(\S+) y=(\S+) z=(\S+)", drawn.stdout), float)
                self.assertEqual(len(positions), 3)
                self.near(positions, columns(daemon.camrail("sample", name, "--time=2"))["position"], 1e-6)


if __name__ == "__main__":
    unittest.main()
