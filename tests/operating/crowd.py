"""View-only clients at their worst, all at once. Run by itself, it keeps at a daemon until it is killed."""

import argparse
import json
import math
import select
import signal
import socket
import struct
import threading
import time
from collections import Counter
from types import SimpleNamespace

from tests.support.connections import Tcp, WebSocket, fetch

RING_POINTS = 20_000
CENTRE = {"nearest": {"position": {}}}


def ring(points=RING_POINTS, radius_m=50):
    """A circle, so that all of it is equally near to the origin."""
    angles = (2 * math.pi * i / points for i in range(points))
    places = [{"position": {"x": radius_m * math.cos(a), "y": radius_m * math.sin(a)}} for a in angles]
    return {"name": "ring", "closed": True, "limits": {"speed_mps": 0.5}, "points": places}


class Crowd:
    """For the span of a `with`. Each habit has a thread, and `rounds` counts how often each has run."""

    def __init__(self, daemon, control_token, view_token, certificate=None):
        self._daemon, self._token, self._certificate = daemon, view_token, certificate
        self._going = True
        self.rounds = Counter()
        with Tcp(daemon, certificate) as desk:
            desk.call(hello={"token": control_token})
            for radius_m in (49, 48, 50):
                assert not desk.reason(put_rail={"rail": ring(radius_m=radius_m)})
            assert not desk.reason(command={"playback": "ring", "commands": [{"play": {}}]})
        habits = [self.search, self.check, self.abandon, self.bake_old_revisions, self.read_nothing,
                  self.take_every_frame, self.send_large_bodies, self.ask_for_text, self.pipeline, self.knock]
        self._threads = [threading.Thread(target=self._repeat, args=[habit]) for habit in habits]

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self._going = False
        for thread in self._threads:
            thread.join()

    def _repeat(self, habit):
        while self._going:
            try:
                habit()
            except (OSError, EOFError):
                time.sleep(0.05)  # The daemon may close any of them.
            self.rounds[habit.__name__] += 1

    def _connect(self, door=Tcp):
        connection = door(self._daemon, self._certificate)
        connection.call(hello={"token": self._token})
        return connection

    def _ask_and_wait(self, most_s, **request):
        with self._connect() as connection:
            connection.send(**request)
            select.select([connection.socket], [], [], most_s)

    def _discard(self, connection, seconds):
        end = time.monotonic() + seconds
        while self._going and time.monotonic() < end and connection.socket.recv(1 << 20):
            time.sleep(0.002)

    def search(self):
        self._ask_and_wait(2, sample_batch={"rail": "ring", "playheads": [CENTRE] * 4096})

    def check(self):
        self._ask_and_wait(2, check_rail={"rail": "ring"})

    def abandon(self):
        with self._connect() as connection:
            connection.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            connection.send(check_rail={"rail": "ring"})
            time.sleep(0.02)

    def bake_old_revisions(self):
        for revision in (1, 2):
            self._ask_and_wait(1, sample={"rail": "ring", "revision": revision, "playhead": {"fraction": 0}})

    def read_nothing(self):
        with self._connect() as connection:
            for _ in range(20):
                connection.send(flatten_rail={"rail": "ring", "tolerance_m": 1e-6})
                connection.send(get_rail={"name": "ring"})
            time.sleep(1)

    def take_every_frame(self):
        with self._connect() as connection:
            view = {"playback": "ring", "rate": {"numerator": 1000}}
            for offset_m in range(256):
                connection.send(watch_frames={**view, "offset_m": offset_m})
            self._discard(connection, 5)

    def send_large_bodies(self):
        body = b"{" + b" " * 8_000_000 + b"}"
        fetch(self._daemon, "POST", "/v1/calls/get_status", body, self._token, self._certificate)
        time.sleep(0.1)

    def ask_for_text(self):
        body = json.dumps({"playheads": [{"fraction": 0.5}] * 4096})
        fetch(self._daemon, "POST", "/v1/rails/ring/frames", body, self._token, self._certificate)
        fetch(self._daemon, "GET", "/metrics", None, self._token, self._certificate)

    def pipeline(self):
        with self._connect() as connection:
            for _ in range(200):
                connection.send(sample={"rail": "ring", "playhead": CENTRE})
                connection.send(get_status={})
                connection.send(list_playbacks={})
            self._discard(connection, 0.01)
            time.sleep(0.5)

    def knock(self):
        self._connect(WebSocket).close()
        time.sleep(0.005)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("tcp", "http", "control_token", "view_token"):
        parser.add_argument(name)
    given = parser.parse_args()
    with Crowd(SimpleNamespace(addresses=vars(given)), given.control_token, given.view_token):
        print("ready", flush=True)
        signal.pause()


if __name__ == "__main__":
    main()
