"""Stock clients of each door, behind one interface: envelopes in, envelopes out."""

import http.client
import queue
import socket
import ssl
import struct
import time

import grpc
import websocket
from camrail.v1.camrail_pb2 import ClientMessage, ServerMessage
from camrail.v1.camrail_pb2_grpc import CamrailStub
from camrail.v1.error_pb2 import Error

from tests.support.daemon import TIMEOUT_S


def endpoint(daemon, door):
    host, port = daemon.addresses[door].rsplit(":", 1)
    return host, int(port)


def open_socket(daemon, door, certificate=None):
    plain = socket.create_connection(endpoint(daemon, door), TIMEOUT_S)
    if not certificate:
        return plain
    return ssl.create_default_context(cafile=certificate).wrap_socket(plain, server_hostname="127.0.0.1")


def framed(message):
    return struct.pack(">I", len(message)) + message


def line(name, points=2, length_m=10):
    """A straight rail along x."""
    return {"name": name, "points": [{"position": {"x": length_m * i / (points - 1)}} for i in range(points)]}


def until(condition):
    """Waits for `condition()` to be true, and returns what it gave."""
    deadline = time.monotonic() + TIMEOUT_S
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.02)
    return result


class Connection:
    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def send(self, **request):
        self.send_bytes(ClientMessage(id=1, **request).SerializeToString())

    def call(self, **request):
        """The answer to a request, or the error that ends the connection. Pushes are skipped."""
        self.send(**request)
        while (answer := self.receive()).id == 0 and not answer.HasField("error"):
            pass
        return answer

    def reason(self, **request):
        """Why the request was refused; empty if it was not."""
        return self.call(**request).error.reason


class Tcp(Connection):
    def __init__(self, daemon, certificate=None):
        self.socket = open_socket(daemon, "tcp", certificate)
        self._input = self.socket.makefile("rb")

    def send_bytes(self, message):
        self.socket.sendall(framed(message))

    def receive(self):
        header = self._input.read(4)
        if len(header) < 4:
            raise EOFError
        length, = struct.unpack(">I", header)
        if len(message := self._input.read(length)) < length:
            raise EOFError
        return ServerMessage.FromString(message)

    def close(self):
        self._input.close()
        self.socket.close()


class WebSocket(Connection):
    def __init__(self, daemon, certificate=None, **options):
        self.socket = open_socket(daemon, "http", certificate)
        url = f"ws://{daemon.addresses['http']}/v1/connect"
        self._peer = websocket.create_connection(url, TIMEOUT_S, socket=self.socket, **options)

    def send_bytes(self, message):
        self._peer.send_binary(message)

    def receive(self):
        if not (message := self._peer.recv()):
            raise EOFError
        return ServerMessage.FromString(message)

    def send_text(self, message):
        self._peer.send(message)

    def receive_text(self):
        return self._peer.recv()

    def close(self):
        self._peer.shutdown()


def channel(daemon, certificate=None):
    if not certificate:
        return daemon.channel()
    trust = grpc.ssl_channel_credentials(certificate.read_bytes())
    return grpc.secure_channel(daemon.addresses["grpc"], trust, [("grpc.enable_http_proxy", 0)])


def error_of(failure):
    """The `Error` of a failed gRPC call; only its code if gRPC itself refused."""
    trailer = dict(failure.trailing_metadata() or ()).get("camrail-error-bin")
    return Error.FromString(trailer) if trailer else Error(code=failure.code().value[0])


class Grpc(Connection):
    def __init__(self, daemon, certificate=None, token=None):
        self._channel = channel(daemon, certificate)
        self._requests = queue.Queue()
        metadata = [("authorization", f"Bearer {token}")] if token else []
        self._answers = CamrailStub(self._channel).Connect(iter(self._requests.get, None), metadata=metadata)

    def send_bytes(self, message):
        self._requests.put(ClientMessage.FromString(message))

    def receive(self):
        try:
            return next(self._answers)
        except grpc.RpcError as failure:
            return ServerMessage(error=error_of(failure))

    def close(self):
        self._requests.put(None)
        self._channel.close()


def fetch(daemon, method, path, body=None, token=None, certificate=None):
    """One HTTP request: its status and its body."""
    connection = http.client.HTTPConnection(*endpoint(daemon, "http"))
    connection.sock = open_socket(daemon, "http", certificate)
    try:
        connection.request(method, path, body, {"Authorization": f"Bearer {token}"} if token else {})
        response = connection.getresponse()
        return response.status, response.read()
    finally:
        connection.close()


def closures(daemon):
    """The reasons for which the daemon has dropped clients."""
    with Tcp(daemon) as connection:
        return [closure.cause.reason for closure in connection.call(get_status={}).get_status.closures]
