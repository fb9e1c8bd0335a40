"""A receiver of one OpenTrackIO output, whichever nodes send it."""

import json
import socket
import threading
import time

from tests.cluster.stage import RATE_HZ
from tests.support.cluster import await_true

_HEADER_BYTES = 16


def _differences(first, second):
    bodies = (packet[_HEADER_BYTES:].decode().split(",") for packet in (first, second))
    return [pair for pair in zip(*bodies) if pair[0] != pair[1]]


class Feed:
    """For the span of a `with`. It takes the packets of a tick as one, and notes any that differ."""

    def __init__(self, address):
        self._socket = socket.socket(type=socket.SOCK_DGRAM)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 22)
        self._socket.bind((address, 0))
        self._socket.settimeout(0.1)
        self.url = f"opentrackio://{address}:{self._socket.getsockname()[1]}"
        self._thread, self._going = threading.Thread(target=self._receive), True
        self._packets, self._arrivals_s = {}, {}
        self.last_tick = self.duplicates = 0
        # For each packet at odds with the first of its tick: the tick, and what differs.
        self.conflicts = []

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._going = False
        self._thread.join()
        self._socket.close()

    def await_more(self):
        """Returns the tick of a packet that has yet to come."""
        before = self.last_tick
        await_true(lambda: self.last_tick > before)
        return self.last_tick

    def lost(self, first_tick, last_tick):
        return sum(tick not in self._packets for tick in range(first_tick, last_tick + 1))

    def longest_silence_s(self, first_tick, last_tick):
        """It shows packets that came late, which `lost` does not."""
        times_s = sorted(filter(None, map(self._arrivals_s.get, range(first_tick, last_tick + 1))))
        return max(later - earlier for earlier, later in zip(times_s, times_s[1:]))

    def _receive(self):
        while self._going:
            try:
                packet = self._socket.recv(2048)
            except TimeoutError:
                continue
            stamp = json.loads(packet[_HEADER_BYTES:])["timing"]["sampleTimestamp"]
            tick = stamp["seconds"] * RATE_HZ + round(stamp["nanoseconds"] * RATE_HZ / 1e9)
            if tick not in self._packets:
                self._packets[tick], self._arrivals_s[tick] = packet, time.monotonic()
                self.last_tick = max(self.last_tick, tick)
            elif self._packets[tick] == packet:
                self.duplicates += 1
            else:
                self.conflicts.append((tick, _differences(self._packets[tick], packet)))
