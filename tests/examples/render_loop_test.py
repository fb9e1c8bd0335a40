"""Runs the C++ render loop against a playing rail on which y is the time."""

import unittest

from camrail.v1 import camrail_pb2_grpc, playback_calls_pb2, rail_calls_pb2
from tests.support.daemon import BUILD, Daemon, run

RENDER_LOOP = BUILD / "client_examples/render_loop"


def play_line(daemon):
    """Returns the server time at which it started."""
    with daemon.channel() as channel:
        stub = camrail_pb2_grpc.CamrailStub(channel)
        rail = {"name": "line", "points": [{"position": {}}, {"position": {"y": 1000}}]}
        stub.PutRail(rail_calls_pb2.PutRailRequest(rail=rail))
        play = playback_calls_pb2.CommandRequest(playback="line", commands=[{"play": {}}])
        return stub.Command(play).effective_ns


class RenderLoop(unittest.TestCase):
    def test_draws_the_camera_of_each_vsync(self):
        with Daemon() as daemon:
            start_ns = play_line(daemon)
            result = run(RENDER_LOOP, "line", daemon.url("tcp"), "20")
        self.assertEqual(result.returncode, 0, result.stderr)
        frames = [dict(pair.split("=") for pair in line.split()) for line in result.stdout.splitlines()]
        self.assertEqual(len(frames), 20)
        self.assertGreater(float(frames[-1]["y"]), float(frames[0]["y"]))
        for frame in frames:
            expected_m = max(int(frame["server_ns"]) - start_ns, 0) / 1e9
            self.assertAlmostEqual(float(frame["y"]), expected_m, delta=2e-6)

    def test_names_a_playback_that_does_not_exist(self):
        with Daemon() as daemon:
            result = run(RENDER_LOOP, "missing", daemon.url("tcp"))
        self.assertEqual(result.returncode, 1)
        self.assertIn("missing", result.stderr)


if __name__ == "__main__":
    unittest.main()
