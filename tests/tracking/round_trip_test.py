"""A move that the daemon sends out, recorded back and compared with what a subscriber got."""

import json
import math
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.support.cameras import angle_deg, orientation, position, rows_of
from tests.support.daemon import BUILD, Daemon
from tests.tracking.line import Listening

FPS = 50
MOVE = {
    "name": "move",
    "timing": {"duration_s": 60},
    "bank": {"speed_mps": 9},
    "points": [
        {"position": [0, 0, 1], "focal_length_mm": 24, "focus_distance_m": 2, "roll_deg": -20},
        [30, 20, 9],
        [-10, 50, 3],
        {"position": [-40, -5, 20], "focal_length_mm": 90, "focus_distance_m": 30, "roll_deg": 40},
    ],
}


class RoundTrip(unittest.TestCase):
    def send_and_record(self, protocol):
        """Pairs each key of the take with the subscriber's frame at that place."""
        daemon = self.enterContext(Daemon())
        file = Path(self.enterContext(tempfile.TemporaryDirectory())) / "move.json"
        file.write_text(json.dumps(MOVE))
        daemon.camrail("put", file)
        daemon.camrail("play", "move")
        server = f"--server={daemon.url('tcp')}"
        watched = self.enterContext(tempfile.TemporaryFile("w+"))
        watch = [BUILD / "camrail", "watch", "move", f"--fps={FPS}", server]
        with subprocess.Popen(watch, stdout=watched) as watcher:
            daemon.camrail("watch", "move", f"--fps={FPS}", "--count=25")
            with Listening("record", "take", server, f"--fps={FPS}", "--count=100") as recorder:
                destination = f"--to={protocol}://127.0.0.1:{recorder.port}"
                daemon.camrail("output add", "move", destination, f"--fps={FPS}")
                status = recorder.finish()
            watcher.terminate()
        self.assertEqual(status, 0, recorder.errors)
        watched.seek(0)
        frames = rows_of(watched.read())
        times = [point["time_s"] for point in json.loads(daemon.camrail("get", "take"))["points"]]
        keys = rows_of(daemon.camrail("sample", "take", "--time=" + ",".join(map(str, times))))
        self.assertEqual(len(keys), 100)
        pairs = [(key, min(frames, key=lambda one: math.dist(position(one), position(key)))) for key in keys]
        # On a busy machine the subscriber may miss a tick that the output did not.
        ticks = {frame["tick"] for frame in frames}
        return [(key, frame) for key, frame in pairs if {frame["tick"] - 1, frame["tick"] + 1} <= ticks]

    def assert_within(self, pairs, metres, degrees, lens):
        self.assertGreater(len(pairs), 30)
        apart = max(math.dist(position(key), position(frame)) for key, frame in pairs)
        turned = max(angle_deg(orientation(key), orientation(frame)) for key, frame in pairs)
        print(f"worst: {apart:.2g} m, {turned:.2g} degrees")
        self.assertLessEqual(apart, metres)
        self.assertLessEqual(turned, degrees)
        for column in "focal_length_mm", "focus_distance_m":
            self.assertLessEqual(max(abs(key[column] - frame[column]) for key, frame in pairs), lens)
        ticks = [frame["tick"] for _, frame in pairs]
        self.assertEqual(ticks, sorted(set(ticks)))

    def test_freed_comes_back_within_half_a_step_on_each_axis(self):
        self.assert_within(self.send_and_record("freed"), math.sqrt(3) / 128000, 3 / 65536, 0.005 + 1e-9)

    def test_opentrackio_comes_back_whole_and_on_time(self):
        pairs = self.send_and_record("opentrackio")
        self.assert_within(pairs, 1e-9, 1e-9, 1e-9)
        for key, frame in pairs:
            self.assertAlmostEqual(key["time_s"] - pairs[0][0]["time_s"],
                                   (frame["tick"] - pairs[0][1]["tick"]) / FPS)


if __name__ == "__main__":
    unittest.main()
