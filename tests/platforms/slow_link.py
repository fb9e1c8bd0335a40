"""A slow network in front of a loopback port: slow_link.py PORT LEAST_MS MOST_MS. It prints its own port."""

import contextlib
import queue
import random
import socket
import sys
import threading
import time

TARGET, LEAST_MS, MOST_MS = map(int, sys.argv[1:])


def carry(source, sink, seed):
    """Each piece waits for its own delay, and for those before it."""
    waiting, delays = queue.Queue(), random.Random(seed)

    def deliver():
        with contextlib.suppress(OSError):
            for due, piece in iter(waiting.get, None):
                time.sleep(max(due - time.monotonic(), 0))
                sink.sendall(piece)
            sink.shutdown(socket.SHUT_RDWR)

    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    threading.Thread(target=deliver, daemon=True).start()
    with contextlib.suppress(OSError):
        while piece := source.recv(65536):
            waiting.put((time.monotonic() + delays.uniform(LEAST_MS, MOST_MS) / 1000, piece))
    waiting.put(None)


listener = socket.create_server(("127.0.0.1", 0))
print(listener.getsockname()[1], flush=True)
for seed in range(0, 1000, 2):
    near, _ = listener.accept()
    try:
        far = socket.create_connection(("127.0.0.1", TARGET))
    except OSError:
        near.close()
        continue
    for ends in (near, far, seed), (far, near, seed + 1):
        threading.Thread(target=carry, args=ends, daemon=True).start()
