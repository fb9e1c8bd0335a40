"""Playback as seen by a stock gRPC client."""

import unittest

import grpc

from camrail.v1 import error_pb2, playback_pb2, rail_calls_pb2
from camrail.v1 import playback_calls_pb2 as calls
from camrail.v1.camrail_pb2_grpc import CamrailStub
from tests.support.daemon import TIMEOUT_S, Daemon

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
