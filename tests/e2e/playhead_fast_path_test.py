"""TCP answers a playhead by a short way that writes its bytes directly. The WebSocket takes the usual way."""

import random
import unittest

from camrail.v1.camrail_pb2 import ClientMessage

from tests.support.connections import Tcp, WebSocket, line
from tests.support.daemon import ROOT, Daemon

RATE = {"numerator": 24}
PLAYHEADS = [{"time_s": 1.5}, {"fraction": 0}, {"distance_m": float("nan")}, {}, {"marker": "none"},
             {"frame_number": 30, "frame_rate": RATE}, {"frame_number": 30},
             {"nearest": {"position": {"x": 5}}},
             {"timecode": "01:00:01:00", "frame_rate": RATE, "start_timecode": "01:00:00:00"}]


class PlayheadLane(unittest.TestCase):
    def setUp(self):
        self.daemon = self.enterContext(Daemon(*(ROOT / "client_examples/rails").glob("*.json")))

    def test_no_request_leaves_a_trace_in_the_next_answer(self):
        chance = random.Random(1)
        doors = [self.enterContext(door(self.daemon)) for door in (Tcp, WebSocket)]
        frames = 0
        for _ in range(1500):
            choices = {"rail": ["loop", "dolly", "flythrough", "showreel", "none"], "playhead": PLAYHEADS,
                       "space": range(5), "revision": [0, 1, 1, 2]}
            sample = {key: chance.choice(values) for key, values in choices.items() if chance.random() < 0.9}
            other = chance.choice([{"list_sequences": {}}, {}])
            request = ClientMessage(id=chance.randrange(3),
                                    **({"sample": sample} if chance.random() < 0.9 else other))
            # Sometimes with a field from a later version, or cut short.
            message = request.SerializeToString() + chance.choice([b""] * 8 + [b"\xf8\x7f\x01", b"\x1a\x05"])
            for door in doors:
                door.send_bytes(message)
            short, usual = (door.receive() for door in doors)
            self.assertEqual(short, usual, message)
            frames += short.HasField("sample")
        self.assertGreater(frames, 200)

    def test_a_playhead_sees_the_edit_sent_before_it(self):
        with Tcp(self.daemon) as connection:
            for length_m in range(1, 20):
                connection.send(put_rail={"rail": line("a", 2, length_m)})
                connection.send(sample={"rail": "a", "playhead": {"fraction": 1}})
            positions = [connection.receive().sample.position.x for _ in range(38)]
        self.assertEqual([round(x, 6) for x in positions[1::2]], list(range(1, 20)))


if __name__ == "__main__":
    unittest.main()
