"""Clients come and go on every door, with tokens and TLS, while memory and descriptors are read."""

import argparse
import random
import socket
import statistics
import struct
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path

from tests.operating.crowd import Crowd
from tests.support.connections import Grpc, Tcp, WebSocket, endpoint, fetch, line, open_socket, until
from tests.support.credentials import Credentials
from tests.support.daemon import ROOT, Daemon

VISITORS = 8
# The allocator's own wandering. Some 7,000 visits lie between the readings, so 300 bytes lost at each show.
MOST_GROWTH_KB = 2048
# From one crowd to the next it wanders by 4 MB, with no trend over 14 of them.
MOST_CROWD_GROWTH_KB = 6144


class Visitor:
    def __init__(self, daemon, keys, seed):
        self._daemon, self._keys, self._random = daemon, keys, random.Random(seed)
        self._name = f"rail{seed}"

    def visit_until(self, end):
        kinds = [self.watch] * 3 + [self.edit, self.fetch, self.fail_to_enter, self.send_osc]
        visits = 0
        while time.monotonic() < end:
            self._random.choice(kinds)()
            time.sleep(self._random.uniform(0, 0.3))
            visits += 1
        return visits

    def connect(self, token):
        door = self._random.choice([Tcp, WebSocket, Grpc])
        connection = door(self._daemon, self._keys.certificate, **({"token": token} if door is Grpc else {}))
        connection.call(hello={"token": token})
        if door is not Grpc and self._random.random() < 0.5:
            # It will leave with a reset, as after a crash.
            connection.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        return connection

    def watch(self):
        with self.connect(self._keys.view) as connection:
            rate = {"numerator": self._random.choice([24, 60, 240])}
            assert not connection.reason(watch_playback={"playback": "loop"})
            # The crowd may have taken all the frames that viewers may have.
            if refusal := connection.reason(watch_frames={"playback": "loop", "rate": rate}):
                assert refusal == "LIMIT_EXCEEDED", refusal
                return
            for _ in range(self._random.randrange(20)):
                assert not connection.receive().HasField("error")

    def edit(self):
        with self.connect(self._keys.control) as connection:
            assert not connection.reason(put_rail={"rail": line(self._name, self._random.randrange(2, 200))})
            assert not connection.reason(command={"playback": self._name, "commands": [{"play": {}}]})
            assert not connection.reason(delete_rail={"name": self._name})

    def fetch(self):
        path = self._random.choice(["/metrics", "/v1/status", "/v1/rails/loop", "/healthz"])
        assert fetch(self._daemon, "GET", path, None, self._keys.view, self._keys.certificate)[0] == 200

    def fail_to_enter(self):
        self.connect("not-the-token-0123456789").close()
        with open_socket(self._daemon, self._random.choice(["tcp", "grpc", "http"])) as peer:
            peer.sendall(self._random.randbytes(self._random.randrange(40)))

    def send_osc(self):
        with socket.socket(type=socket.SOCK_DGRAM) as desk:
            desk.sendto(b"/camrail/loop/play\0\0,\0\0\0", endpoint(self._daemon, "osc"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("minutes", type=float, nargs="?", default=10)
    seconds = 60 * parser.parse_args().minutes
    with Credentials() as keys, Daemon(ROOT / "client_examples/rails/loop.json", "--play=loop",
                                       "--osc-port=0", *keys.token_options, *keys.tls_options,
                                       stderr=subprocess.DEVNULL) as daemon:
        process = Path(f"/proc/{daemon.pid}")

        def descriptors():
            return len(list((process / "fd").iterdir()))

        at_rest, end, readings = descriptors(), time.monotonic() + seconds, []
        print("anonymous_kb,descriptors")
        with ThreadPoolExecutor(VISITORS) as pool:
            visits = [pool.submit(Visitor(daemon, keys, seed).visit_until, end) for seed in range(VISITORS)]
            for crowded, count in (True, 10), (False, 35), (True, 10), (False, 5):
                with Crowd(daemon, keys.control, keys.view, keys.certificate) if crowded else nullcontext():
                    for _ in range(count):
                        time.sleep(seconds / 60)
                        # Not all of RSS: the kernel may drop pages of code, which would hide a leak.
                        readings.append(int((process / "status").read_text().split("RssAnon:")[1].split()[0]))
                        print(f"{readings[-1]},{descriptors()}", flush=True)
        until(lambda: descriptors() <= at_rest)
        spans = readings[10:20], readings[35:45], readings[55:]
        early, late, last = map(statistics.median, spans)
        print(f"{sum(visit.result() for visit in visits)} visits.",
              f"Memory: {early} KB after the first crowd, {late} KB before the second, {last} KB after it.",
              f"Descriptors: {at_rest} before, {descriptors()} after.", file=sys.stderr)
    return late - early > MOST_GROWTH_KB or last - late > MOST_CROWD_GROWTH_KB


if __name__ == "__main__":
    sys.exit(main())
