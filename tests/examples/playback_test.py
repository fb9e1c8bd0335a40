"""Playback as seen by the Python examples, and by a stock gRPC client."""

import re
import sys
import unittest

import grpc

from camrail.v1 import error_pb2, playback_pb2, rail_calls_pb2
from camrail.v1 import playback_calls_pb2 as calls
from camrail.v1.camrail_pb2_grpc import CamrailStub
from tests.support.daemon import ROOT, TIMEOUT_S, Daemon, run

# x is twice the time, for 1,000 s.
LINE = {"name": "line", "points": [{"position": {}}, {"position": {"x": 2000}}], "timing": {"speed_mps": 2}}


class OnALine(unittest.TestCase):
    def setUp(self):
        self.daemon = self.enterContext(Daemon())
        self.stub = CamrailStub(self.enterContext(self.daemon.channel()))
        self.stub.PutRail(rail_calls_pb2.PutRailRequest(rail=LINE), timeout=TIMEOUT_S)

    def command(self, **command):
        return self.stub.Command(calls.CommandRequest(playback="line", commands=[command]), timeout=TIMEOUT_S)

    def states(self):
        events = self.stub.WatchPlayback(calls.WatchPlaybackRequest(playback="line"), timeout=TIMEOUT_S)
        return (event.state for event in events)


class Examples(OnALine):
    def example(self, name, playback, *options):
        program = ROOT / "client_examples/python" / name
        return run(sys.executable, "-B", program, playback, self.daemon.addresses["grpc"], *options)

    def test_the_follower_shows_each_camera_for_the_instant_that_it_is_due(self):
        start_ns = self.command(play={}).effective_ns
        result = self.example("follower.py", "line", "--count=6")
        self.assertEqual(result.returncode, 0, result.stderr)
        rows = [dict(re.findall(r"(\w+)=(\S+)", line)) for line in result.stdout.splitlines()]
        self.assertEqual(len(rows), 6)
        for row in rows:
            self.assertAlmostEqual(float(row["x"]), 2 * (int(row["due_ns"]) - start_ns) / 1e9, delta=1e-4)
            self.assertGreaterEqual(float(row["late_ms"]), 0)

    def test_the_driver_has_control_sends_a_rate_and_stops_on_the_end(self):
        states = self.states()
        next(states)
        result = self.example("driver.py", "line", "--seconds=2")
        self.assertEqual(result.stdout, "drove line from 0 to 1000.000 s\n", result.stderr)
        driven = []
        for state in states:
            if state.HasField("driver"):
                driven.append(state)
            elif driven and state.mode == playback_pb2.PLAYBACK_MODE_PAUSED:
                break
        self.assertAlmostEqual(state.time_s, 1000, delta=1e-6)
        self.assertEqual({(each.controller.name, each.driver.name) for each in driven},
                         {("python driver", "python driver")})
        self.assertTrue(any(leg.rate > 0 for each in driven for leg in each.legs))

    def test_each_names_a_playback_that_is_not_there(self):
        for name in ("follower.py", "driver.py"):
            with self.subTest(name):
                result = self.example(name, "missing")
                self.assertEqual((result.returncode, result.stdout), (1, ""))
                self.assertRegex(result.stderr, '^error: .*"missing"')


class StockSubscriptions(OnALine):
    def frames(self, **fields):
        return self.stub.WatchFrames(calls.WatchFramesRequest(playback="line", **fields), timeout=TIMEOUT_S)

    def test_frames_lie_on_the_grid_and_account_for_every_tick(self):
        start_ns = self.command(play={}).effective_ns
        stream = self.frames(rate={"numerator": 120000, "denominator": 1001}, offset_m=3)
        events = [next(stream) for _ in range(10)]
        for before, event in zip(events, events[1:]):
            frame = event.frame
            self.assertEqual(frame.tick, before.frame.tick + 1 + event.missed_frames)
            self.assertEqual(frame.server_time_ns, -(-frame.tick * 1001 * 10**9 // 120000))
            elapsed_s = (frame.server_time_ns - start_ns) / 1e9
            self.assertAlmostEqual(frame.position.x, 3 + 2 * elapsed_s, places=5)

    def test_state_is_a_snapshot_and_then_every_change_in_order(self):
        states = self.states()
        snapshot = next(states)
        self.assertEqual((snapshot.mode, snapshot.time_s), (playback_pb2.PLAYBACK_MODE_PAUSED, 0))
        for time_s in (5, 3, 8):
            self.command(seek={"time_s": time_s})
        changes = [next(states)]
        while changes[-1].legs[-1].time_s != 8:
            changes.append(next(states))
        self.assertEqual(list(dict.fromkeys(state.legs[-1].time_s for state in changes)), [5, 3, 8])
        numbers = [state.change - snapshot.change for state in changes]
        self.assertEqual(numbers, list(range(1, len(changes) + 1)))

    def test_deleting_the_rail_ends_both_kinds_with_the_reason(self):
        streams = [self.frames(), self.states()]
        for stream in streams:
            next(stream)
        self.stub.DeleteRail(rail_calls_pb2.DeleteRailRequest(name="line"), timeout=TIMEOUT_S)
        for stream in streams:
            with self.assertRaises(grpc.RpcError) as caught:
                list(stream)
            status = caught.exception
            self.assertEqual(status.code(), grpc.StatusCode.NOT_FOUND)
            self.assertEqual(status.details(), '"line" was deleted')
            error = error_pb2.Error.FromString(dict(status.trailing_metadata())["camrail-error-bin"])
            self.assertEqual(error.reason, "DELETED")

    def test_a_bad_request_is_the_status_of_the_call(self):
        with self.assertRaises(grpc.RpcError) as caught:
            next(self.frames(rate={"numerator": 5000}))
        self.assertEqual(caught.exception.code(), grpc.StatusCode.INVALID_ARGUMENT)
        self.assertIn("rate", caught.exception.details())


if __name__ == "__main__":
    unittest.main()
