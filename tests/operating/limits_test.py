"""Each limit of the real daemon, lowered by its flag: the last that fits, and the first that does not."""

import json
import resource
import socket
import struct
import unittest
from pathlib import Path

from camrail.v1.camrail_pb2 import ROLE_VIEW, ClientMessage
from camrail.v1.error_pb2 import CODE_RESOURCE_EXHAUSTED
from camrail.v1.rail_pb2 import Rail
from google.protobuf.internal import encoder

from tests.support.connections import Grpc, Tcp, WebSocket, closures, fetch, line, open_socket, until
from tests.support.credentials import Credentials
from tests.support.daemon import BUILD, ROOT, SANITIZED, Daemon, run

LOOP = ROOT / "client_examples/rails/loop.json"
MIB = 2**20


def hello_of_size(size, **hello):
    """A hello, padded with a field that no version knows."""
    message = ClientMessage(id=1, hello=hello).SerializeToString() + b"\xfa\x7f"
    padding = size - len(message) - 2
    return message + bytes([padding & 127 | 128, padding >> 7]) + bytes(padding)


class Limits(unittest.TestCase):
    def connect(self, *options):
        self.daemon = self.enterContext(Daemon(LOOP, *options))
        return self.enterContext(Tcp(self.daemon))

    def assert_edge(self, connection, last, beyond, limit):
        self.assertEqual(connection.call(**last).error.message, "")
        error = connection.call(**beyond).error
        self.assertEqual(error.reason, "LIMIT_EXCEEDED")
        self.assertIn(limit, error.message)
        self.assertEqual(connection.reason(hello={}), "")

    def test_points(self):
        self.assert_edge(self.connect("--max-points=50"), {"put_rail": {"rail": line("a", 50)}},
                         {"put_rail": {"rail": line("a", 51)}}, "50")

    def test_a_low_limit_on_points_does_not_shorten_a_batch_as_json(self):
        self.connect("--max-points=50")
        batch = json.dumps({"playheads": [{"time_s": 1}] * 4096})
        self.assertEqual(fetch(self.daemon, "POST", "/v1/rails/loop/frames", batch)[0], 200)

    def test_points_added_by_an_edit(self):
        def append(count):
            point = {"index": count - 1, "insert": {"position": {"x": count}}}
            return {"edit_rail": {"name": "a", "expected_revision": count - 49, "edits": [point]}}

        connection = self.connect("--max-points=50")
        connection.call(put_rail={"rail": line("a", 49)})
        self.assert_edge(connection, append(50), append(51), "50")

    def test_coordinates(self):
        self.assert_edge(self.connect("--max-coordinate-m=5000"), {"put_rail": {"rail": line("a", 2, 5000)}},
                         {"put_rail": {"rail": line("a", 2, 5000.001)}}, "5000")

    def test_rails(self):
        self.assert_edge(self.connect("--max-rails=2"),
                         *({"put_rail": {"rail": line(name)}} for name in "ab"), "2")

    def test_rail_memory(self):
        with Daemon(LOOP) as daemon, Tcp(daemon) as connection:
            connection.call(put_rail={"rail": line("a")})
            metrics = fetch(daemon, "GET", "/metrics")[1]
            needed = int(metrics.split(b"\ncamrail_rail_memory_bytes ")[1].split()[0])
        reasons = [self.connect(f"--max-rail-memory-bytes={limit}").reason(put_rail={"rail": line("a")})
                   for limit in (needed, needed - 1)]
        self.assertEqual(reasons, ["", "LIMIT_EXCEEDED"])

    def test_sequences(self):
        puts = ({"put_sequence": {"sequence": {"name": name, "shots": [{"rail": "loop"}]}}} for name in "ab")
        self.assert_edge(self.connect("--max-sequences=1"), *puts, "1")

    def test_playbacks(self):
        creations = ({"create_playback": {"name": name, "source": "loop"}} for name in "ab")
        self.assert_edge(self.connect("--max-playbacks=1"), *creations, "1")

    def test_outputs(self):
        receiver = self.enterContext(socket.socket(type=socket.SOCK_DGRAM))
        receiver.bind(("127.0.0.1", 0))
        output = {"playback": "loop", "destination": f"freed://127.0.0.1:{receiver.getsockname()[1]}"}
        additions = ({"add_output": {"output": {**output, "camera_id": camera}}} for camera in (1, 2))
        self.assert_edge(self.connect("--max-outputs=1"), *additions, "1")

    def test_playheads(self):
        batches = ({"sample_batch": {"rail": "loop", "playheads": [{"time_s": 1}] * count}}
                   for count in (300, 301))
        self.assert_edge(self.connect("--max-playheads=300"), *batches, "300")

    def test_subscriptions(self):
        self.assert_edge(self.connect("--max-subscriptions=1"), {"watch_rails": {}},
                         {"watch_frames": {"playback": "loop"}}, "1")

    def test_rate(self):
        rates = ({"numerator": numerator, "denominator": 1000} for numerator in (50_000, 50_001))
        watches = ({"watch_frames": {"playback": "loop", "rate": rate}} for rate in rates)
        self.assert_edge(self.connect("--max-rate-hz=50"), *watches, "50")

    def test_revisions(self):
        connection = self.connect("--keep-revisions=3")
        for _ in range(4):
            connection.call(put_rail={"rail": line("a")})
        self.assertEqual([connection.reason(get_rail={"name": "a", "revision": number}) for number in (2, 1)],
                         ["", "REVISION_NOT_FOUND"])

    def test_message_bytes(self):
        self.connect("--max-message-bytes=2000")
        for door in Tcp, WebSocket, Grpc:
            with self.subTest(door=door.__name__), door(self.daemon) as connection:
                connection.send_bytes(hello_of_size(2000))
                self.assertEqual(connection.receive().hello.limits.message_bytes, 2000)
                connection.send_bytes(hello_of_size(2001))
                self.assertEqual(connection.receive().error.code, CODE_RESOURCE_EXHAUSTED)

    def test_json_bytes(self):
        self.connect("--max-json-bytes=2000")
        self.assertEqual(
            [fetch(self.daemon, "POST", "/v1/calls/hello", "{}".ljust(size))[0] for size in (2000, 2001)],
            [200, 413])
        with WebSocket(self.daemon) as connection:
            connection.send_text('{"hello": {}}'.ljust(2000))
            self.assertIn("hello", json.loads(connection.receive_text()))
            connection.send_text('{"hello": {}}'.ljust(2001))
            self.assertEqual(json.loads(connection.receive_text())["error"]["reason"], "MESSAGE_TOO_LARGE")

    def test_bytes_before_a_token(self):
        keys = self.enterContext(Credentials())
        self.connect("--max-unauthenticated-bytes=2000", *keys.token_options)
        for door in Tcp, WebSocket:
            with door(self.daemon) as connection:
                connection.send_bytes(hello_of_size(2000, token=keys.view))
                self.assertEqual(connection.receive().hello.role, ROLE_VIEW)
        with Tcp(self.daemon) as connection:
            connection.send_bytes(hello_of_size(2001, token=keys.view))
            self.assertEqual(connection.receive().error.reason, "MESSAGE_TOO_LARGE")
        with WebSocket(self.daemon) as connection:
            connection.send_bytes(hello_of_size(2001, token=keys.view))
            self.assertEqual(connection.socket.recv(4), b"\x88\x02" + (1009).to_bytes(2))

    def test_connections_are_counted_over_all_doors(self):
        held = [self.connect("--max-connections=3")]
        held += [self.enterContext(door(self.daemon)) for door in (WebSocket, Grpc)]
        self.assertEqual([connection.reason(hello={}) for connection in held], [""] * 3)
        for door in Tcp, WebSocket, Grpc:
            with self.subTest(door=door.__name__), door(self.daemon) as connection:
                self.assertEqual(connection.reason(hello={}), "TOO_MANY_CONNECTIONS")
        self.assertEqual(fetch(self.daemon, "GET", "/v1/hello")[0], 503)
        held[0].close()
        until(lambda: fetch(self.daemon, "GET", "/v1/hello")[0] == 200)

    def test_backlog(self):
        connection = self.connect("--max-backlog-bytes=4096", "--stuck-timeout-s=600")
        deaf = self.enterContext(Tcp(self.daemon))
        deaf.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
        deaf.call(watch_playback={"playback": "loop"})

        def dropped():
            for _ in range(100):
                connection.call(take_control={"playback": "loop"})
                connection.call(release_control={"playback": "loop"})
            return closures(self.daemon)

        self.assertEqual(until(dropped), ["SLOW_CLIENT"])

    def test_what_was_stored_under_higher_limits_still_loads(self):
        connection = self.connect()
        connection.call(put_rail={"rail": line("a", 50, 5000)})
        lowered = "--max-points=2", "--max-coordinate-m=1", "--max-rails=0", "--max-rail-memory-bytes=0"
        self.daemon.restart(arguments=lowered)
        with Tcp(self.daemon) as connection:
            frame = connection.call(sample={"rail": "a", "playhead": {"fraction": 1}}).sample
        self.assertAlmostEqual(frame.position.x, 5000)

    def test_a_limit_out_of_range_stops_the_start(self):
        result = run(BUILD / "camrail", "serve", "--max-playheads=4097")
        self.assertEqual(result.returncode, 2)
        self.assertRegex(result.stderr, "--max-playheads.*4096")


class UnderAMemoryCap(unittest.TestCase):
    """At the default limits, with 128 MiB to spare. Any of these would take gigabytes if it were believed."""

    def setUp(self):
        self.daemon = self.enterContext(Daemon(LOOP))
        if not SANITIZED:
            status = Path(f"/proc/{self.daemon.pid}/status").read_text()
            used = 1024 * int(status.split("VmData:")[1].split()[0])
            resource.prlimit(self.daemon.pid, resource.RLIMIT_DATA, (used + 128 * MIB,) * 2)

    def tearDown(self):
        self.assertIn("loop", self.daemon.camrail("list"))

    def test_a_length_over_the_limit_is_refused_before_its_bytes_come(self):
        with Tcp(self.daemon) as connection:
            connection.socket.sendall(struct.pack(">I", 16 * MIB + 1))
            self.assertEqual(connection.receive().error.reason, "MESSAGE_TOO_LARGE")
        with open_socket(self.daemon, "http") as peer:
            peer.sendall(b"PUT /v1/set HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" %
                         (64 * MIB + 1))
            self.assertIn(b" 413 ", peer.recv(100))

    def test_lengths_at_the_limit_cost_nothing_until_their_bytes_come(self):
        for _ in range(100):
            self.enterContext(Tcp(self.daemon)).socket.sendall(struct.pack(">I", 16 * MIB) + b"\x08")
            peer = self.enterContext(WebSocket(self.daemon)).socket
            peer.sendall(b"\x82\xff" + struct.pack(">QIB", 16 * MIB, 0, 8))
            self.enterContext(open_socket(self.daemon, "http")).sendall(
                b"PUT /v1/set HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n{" % (64 * MIB))
        self.assertEqual(fetch(self.daemon, "GET", "/healthz")[0], 200)
        self.assertEqual(closures(self.daemon), [])

    def test_millions_of_empty_points_or_playheads_are_refused(self):
        def field(number, content):
            return bytes(encoder.TagBytes(number, 2)) + encoder._VarintBytes(len(content)) + content

        points = Rail.DESCRIPTOR.fields_by_name["points"].number
        with Tcp(self.daemon) as connection:
            for request in (field(17, field(1, field(points, b"") * 5_000_000)),
                            field(4, field(2, b"") * 5_000_000)):
                connection.send_bytes(request)
                self.assertEqual(connection.receive().error.reason, "LIMIT_EXCEEDED")
        status, body = fetch(self.daemon, "PUT", "/v1/rails/a", '{"points": [' + "{}," * 5_000_000 + "{}]}")
        self.assertEqual(status, 400)
        self.assertIn("the limit is 100000", json.loads(body)["message"])


if __name__ == "__main__":
    unittest.main()
