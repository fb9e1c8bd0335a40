"""A stock gRPC client that sends and does not read. The C++ client library cannot be made to do that."""

import time
import unittest

from camrail.v1.camrail_pb2 import ClientMessage
from camrail.v1.camrail_pb2_grpc import CamrailStub

from tests.support.daemon import ROOT, SANITIZED, TIMEOUT_S, Daemon

# All of their answers would take 2 GB.
MOST_REQUESTS = 25_000


class DeafGrpcClient(unittest.TestCase):
    def test_the_daemon_stops_reading_from_it_and_loses_nothing(self):
        daemon = self.enterContext(Daemon(ROOT / "client_examples/rails/loop.json"))
        before = daemon.peak_memory_bytes()
        request = ClientMessage(sample_batch={"rail": "loop", "playheads": [{"time_s": 1}] * 250})

        def requests():
            while request.id < MOST_REQUESTS:
                request.id += 1
                yield request

        answers = CamrailStub(self.enterContext(daemon.channel())).Connect(requests(), timeout=TIMEOUT_S)
        sent = 0
        while sent == 0 or sent != request.id:
            sent = request.id
            time.sleep(1)
        self.assertLess(sent, MOST_REQUESTS)
        if not SANITIZED:
            self.assertLess(daemon.peak_memory_bytes() - before, 50 * 2**20)
        self.assertIn("loop", daemon.camrail("list"))
        self.assertEqual([next(answers).id for _ in range(sent)], list(range(1, sent + 1)))
        answers.cancel()


if __name__ == "__main__":
    unittest.main()
