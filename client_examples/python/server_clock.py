"""The daemon's clock as seen from here. The follower and the driver share it."""

import time
from collections import deque

from grpc_door import METADATA

from camrail.v1.camrail_pb2_grpc import CamrailStub
from camrail.v1.time_pb2 import SyncClockRequest


class ServerClock:
    """Trusts the quickest of the recent exchanges, whose error is at most half its delay.

    It fits no drift, so call `probe` a few times a second. The C++ library does better under jitter.
    """

    def __init__(self, camrail: CamrailStub) -> None:
        self._camrail = camrail
        self._exchanges: deque[tuple[int, int]] = deque(maxlen=32)  # Delay and offset, in nanoseconds.
        self._probed_ns = 0
        for _ in range(8):
            self._exchange()

    def _exchange(self) -> None:
        request = SyncClockRequest(client_send_ns=time.monotonic_ns())
        answer = self._camrail.SyncClock(request, metadata=METADATA, timeout=30)
        self._probed_ns = time.monotonic_ns()
        there_ns = answer.server_receive_ns - answer.client_send_ns
        back_ns = self._probed_ns - answer.server_send_ns
        self._exchanges.append((there_ns + back_ns, (there_ns - back_ns) // 2))

    def probe(self) -> None:
        """Takes one round trip if the last was over 0.2 s ago, and else no time."""
        if time.monotonic_ns() - self._probed_ns > 200_000_000:
            self._exchange()

    def now_ns(self) -> int:
        _, offset_ns = min(self._exchanges)
        return time.monotonic_ns() + offset_ns

    def sleep_until(self, server_ns: int) -> None:
        time.sleep(max(server_ns - self.now_ns(), 0) / 1e9)
