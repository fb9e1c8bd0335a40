"""Addresses on loopback at which no daemon answers."""

import contextlib
import socket


@contextlib.contextmanager
def unanswered(silent=False):
    """A "HOST:PORT" that refuses connections, or with `silent` takes them and says nothing."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        if silent:
            held.listen()
        yield f"127.0.0.1:{held.getsockname()[1]}"
