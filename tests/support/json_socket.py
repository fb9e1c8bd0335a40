"""The WebSocket in JSON, for tests that need subscriptions and no generated code."""

import json
import socket

import websocket

from tests.support.cluster import Refused
from tests.support.daemon import TIMEOUT_S


class JsonSocket:
    def __init__(self, node):
        host, port = node.addresses["http"].rsplit(":", 1)
        plain = socket.create_connection((host, int(port)), TIMEOUT_S)
        plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._peer = websocket.create_connection(f"ws://{host}:{port}/v1/connect", TIMEOUT_S, socket=plain,
                                                 skip_utf8_validation=True)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._peer.shutdown()

    def send(self, request, /, **fields):
        self._peer.send(json.dumps({"id": 1, request: fields}))

    def call(self, request, /, **fields):
        self.send(request, **fields)
        return self.receive(request)

    def receive(self, kind):
        """The next answer or push of this kind, such as "frame". Raises `Refused` at an error."""
        while kind not in (message := json.loads(self._peer.recv())):
            if error := message.get("error") or message.get("ended"):
                raise Refused(error.get("code"), error)
        return message[kind]
