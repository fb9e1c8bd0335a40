"""Runs the formula printed in docs/synchronisation.md on the daemon's legs, and compares its frames."""

import itertools
import math
import re
import unittest
from fractions import Fraction

from camrail.v1 import playback_pb2
from camrail.v1.camrail_pb2_grpc import CamrailStub
from camrail.v1.playback_calls_pb2 import WatchFramesRequest, WatchPlaybackRequest

from tests.support.daemon import ROOT, TIMEOUT_S, Daemon


def documented_formula():
    page = (ROOT / "docs/synchronisation.md").read_text()
    names = vars(math) | vars(playback_pb2)
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    return names["playhead"]


class LegFormula(unittest.TestCase):
    def check(self, fps, *settings):
        daemon = self.enterContext(Daemon(ROOT / "client_examples/rails/flythrough.json"))
        daemon.camrail("play", "flythrough", "--in=1", "--out=2", *settings)
        daemon.camrail("nudge", "flythrough", "--pan=1")
        camrail = CamrailStub(self.enterContext(daemon.channel()))
        states = camrail.WatchPlayback(WatchPlaybackRequest(playback="flythrough"), timeout=TIMEOUT_S)
        legs = next(states).state.legs
        events = camrail.WatchFrames(WatchFramesRequest(playback="flythrough"), timeout=TIMEOUT_S)
        frames = [event.frame for event in itertools.islice(events, 15)]
        playhead = documented_formula()
        for frame in frames[2:]:
            leg = [leg for leg in legs if leg.start_ns <= frame.server_time_ns][-1]
            self.assertEqual(playhead(leg, frame.server_time_ns, fps), frame.time_s)
        self.assertGreater(len({frame.time_s for frame in frames}), 5)

    def test_a_loop_in_reverse(self):
        self.check(None, "--loop=loop", "--rate=-13.7")

    def test_a_run_up_from_before_the_rail(self):
        self.check(None, "--run-up=20")

    def test_a_ping_pong_on_whole_frames(self):
        self.check(Fraction(60000, 1001), "--loop=ping_pong", "--rate=7", "--fps=59.94")


if __name__ == "__main__":
    unittest.main()
