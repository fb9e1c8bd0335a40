"""Tokens and TLS on every door of the real daemon."""

import json
import os
import socket
import ssl
import tempfile
import unittest

import grpc
import websocket
from camrail.v1 import camrail_pb2 as api
from camrail.v1.camrail_pb2_grpc import CamrailStub
from camrail.v1.playback_pb2 import PLAYBACK_MODE_PAUSED

from tests.support.connections import (Grpc, Tcp, WebSocket, channel, endpoint, error_of, fetch, line,
                                       open_socket, until)
from tests.support.credentials import Credentials
from tests.support.daemon import BUILD, ROOT, Daemon, run

LOOP = ROOT / "client_examples/rails/loop.json"
SAMPLE = {"rail": "loop", "playhead": {"time_s": 1}}
WRONG = "not-the-token-0123456789"
NEED_CONTROL = {"put_rail", "edit_rail", "delete_rail", "preview_rail", "put_set", "label_revision", "revert",
                "put_sequence", "delete_sequence", "create_playback", "delete_playback", "command", "cancel",
                "drive", "take_control", "release_control", "add_output", "remove_output", "backup",
                "put_all", "process_rail", "select", "add_note", "remove_note", "import_file", "nudge",
                "report_timecode", "circle_take", "remove_take", "set_output", "node_beat", "watch_node"}


class Tokens(unittest.TestCase):
    tls = False

    def setUp(self):
        self.keys = self.enterContext(Credentials())
        self.certificate = self.keys.certificate if self.tls else None
        self.log = self.enterContext(tempfile.TemporaryFile("w+"))
        options = self.keys.token_options + (self.keys.tls_options if self.tls else [])
        self.daemon = self.enterContext(Daemon(LOOP, "--log-level=debug", *options, stderr=self.log))

    def greetings(self, token):
        """For each streaming door, a connection that has said hello with `token`, and the answer."""
        for door in Tcp, WebSocket, Grpc:
            options = {"token": token} if door is Grpc else {}
            with door(self.daemon, self.certificate, **options) as connection:
                yield connection, connection.call(hello={} if door is Grpc else {"token": token})

    def fetch(self, method, path, token, body=None):
        return fetch(self.daemon, method, path, body, token, self.certificate)

    def test_a_missing_wrong_or_nearly_right_token_is_refused(self):
        control = self.keys.control
        wrong = dict.fromkeys((WRONG, control[:-1], control + "0"), "BAD_TOKEN")
        for token, reason in {"": "TOKEN_REQUIRED", **wrong}.items():
            self.assertEqual([answer.error.reason for _, answer in self.greetings(token)], [reason] * 3)
            for path in "/v1/rails", "/metrics", "/%761/rails":
                status, body = self.fetch("GET", path, token)
                self.assertEqual((status, json.loads(body)["reason"]), (401, reason))
            metadata = [("authorization", f"Bearer {token}".strip())]
            with (channel(self.daemon, self.certificate) as opened,
                  self.assertRaises(grpc.RpcError) as failure):
                CamrailStub(opened).Hello(api.HelloRequest(), metadata=metadata)
            self.assertEqual(failure.exception.code(), grpc.StatusCode.UNAUTHENTICATED)
            self.assertEqual(error_of(failure.exception).reason, reason)

    def test_a_connection_has_one_try_and_nothing_runs_before_it(self):
        for door in Tcp, WebSocket:
            for first in {"delete_rail": {"name": "loop"}}, {"hello": {"token": WRONG}}:
                with (self.subTest(door=door.__name__, first=first),
                      door(self.daemon, self.certificate) as connection):
                    connection.send(**first)
                    connection.send(hello={"token": self.keys.control})
                    connection.send(delete_rail={"name": "loop"})
                    self.assertIn(connection.receive().error.reason, ("TOKEN_REQUIRED", "BAD_TOKEN"))
                    self.assertRaises(EOFError, connection.receive)
        self.assertEqual(self.fetch("GET", "/v1/rails/loop", self.keys.view)[0], 200)

    def test_a_viewer_is_refused_just_the_requests_that_change_something(self):
        names = {field.name for field in api.ClientMessage.DESCRIPTOR.oneofs_by_name["request"].fields}
        answered = names - {"acknowledge"}
        refused = [{name for name in answered if connection.reason(**{name: {}}) == "VIEW_ONLY"}
                   for connection, _ in self.greetings(self.keys.view)]
        self.assertEqual(refused, [NEED_CONTROL] * 3)
        self.assertEqual(self.fetch("DELETE", "/v1/rails/loop", self.keys.view)[0], 403)
        self.assertEqual(self.fetch("GET", "/v1/rails/loop/frame?time_s=1", self.keys.view)[0], 200)

    def test_a_viewer_gains_nothing_by_a_large_request(self):
        reasons = [(hello.hello.role, connection.reason(put_rail={"rail": line("big", 5000)}))
                   for connection, hello in self.greetings(self.keys.view)]
        self.assertEqual(reasons, [(api.ROLE_VIEW, "VIEW_ONLY")] * 3)

    def test_control_may_edit_on_every_door(self):
        revisions = [connection.call(put_rail={"rail": line("big", 5000)}).put_rail.info.revision
                     for connection, _ in self.greetings(self.keys.control)]
        self.assertEqual(revisions, [1, 2, 3])
        status, body = self.fetch("GET", "/v1/rails/big", self.keys.view)
        self.assertEqual((status, len(json.loads(body)["points"])), (200, 5000))
        self.assertEqual(self.fetch("PUT", "/v1/rails/copy", self.keys.control, body)[0], 200)

    def test_a_viewer_gets_frames_and_large_answers(self):
        seen = []
        for connection, _ in self.greetings(self.keys.view):
            batch = connection.call(sample_batch={"rail": "loop", "playheads": [{"time_s": 1}] * 4096})
            connection.call(watch_frames={"playback": "loop"})
            seen.append((len(batch.sample_batch.frames), [connection.receive().frame.rail for _ in range(3)]))
        self.assertEqual(seen, [(4096, ["loop"] * 3)] * 3)

    def test_a_websocket_may_bring_its_token_in_a_header(self):
        header = [f"Authorization: bearer {self.keys.view}"]
        with WebSocket(self.daemon, self.certificate, header=header) as viewer:
            self.assertEqual(viewer.reason(sample=SAMPLE), "")
        with self.assertRaisesRegex(websocket.WebSocketBadStatusException, "401"):
            WebSocket(self.daemon, self.certificate, header=[f"Authorization: Bearer {WRONG}"])

    def test_the_health_check_needs_no_token(self):
        self.assertEqual(self.fetch("GET", "/healthz", None)[0], 200)

    def test_a_body_is_not_awaited_without_a_token(self):
        with open_socket(self.daemon, "http", self.certificate) as peer:
            peer.sendall(b"PUT /v1/rails/a HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000000\r\n\r\n")
            self.assertIn(b" 401 ", peer.recv(100))

    def test_the_command_line_takes_a_token_from_a_file_or_the_environment(self):
        trust = ["--ca-file", self.certificate] if self.tls else []
        for door in "tcp", "grpc":
            command = [BUILD / "camrail", "list", "--server", self.daemon.url(door), *trust]
            self.assertIn("loop", run(*command, "--token-file", self.keys.view_file).stdout)
            self.assertIn("loop", run("env", f"CAMRAIL_TOKEN={self.keys.view}", *command).stdout)
            self.assertIn("needs a token", run(*command).stderr)
            self.assertIn("not one of", run("env", f"CAMRAIL_TOKEN={WRONG}", *command).stderr)

    def test_no_token_reaches_the_log_or_the_status(self):
        tokens = self.keys.view, self.keys.control, WRONG
        for token in tokens:
            list(self.greetings(token))
            self.fetch("GET", "/v1/rails", token)
            with WebSocket(self.daemon, self.certificate) as connection:
                connection.send_text(json.dumps({"hello": {token: token}}))
                self.assertIn("TOKEN_REQUIRED", connection.receive_text())
        status = self.fetch("GET", "/v1/status", self.keys.view)[1].decode()
        self.daemon.restart()
        self.log.seek(0)
        for text in status, self.log.read():
            self.assertIn("not one of this daemon's", text)
            self.assertEqual([token for token in tokens if token in text], [])


class TokensOverTls(Tokens):
    tls = True


class Tls(unittest.TestCase):
    def setUp(self):
        self.keys = self.enterContext(Credentials())

    def list_rails(self, daemon, door, *options):
        return run(BUILD / "camrail", "list", "--server", daemon.url(door), *options)

    def test_every_door_refuses_plain_text_and_old_versions(self):
        daemon = self.enterContext(Daemon(*self.keys.tls_options))
        for door in "tcp", "grpc":
            plain = run(BUILD / "camrail", "list", "--server", f"{door}://{daemon.addresses[door]}")
            self.assertEqual(plain.returncode, 1)
        status, text = fetch(daemon, "GET", "/healthz")
        self.assertEqual(status, 400)
        self.assertIn(b"https", text)
        for door in "tcp", "grpc", "http":
            client = ["openssl", "s_client", "-connect", daemon.addresses[door], "-alpn", "h2,http/1.1",
                      "-cipher", "DEFAULT@SECLEVEL=0"]
            shaken = [run(*client, version).returncode == 0 for version in ("-tls1_1", "-tls1_2")]
            self.assertEqual(shaken, [False, True], door)

    def test_clients_refuse_a_certificate_that_is_untrusted_or_for_another_host(self):
        other = self.enterContext(Credentials("DNS:elsewhere.invalid"))
        daemon = self.enterContext(Daemon(*other.tls_options))
        for door in "tcp", "grpc":
            for trust in [], ["--ca-file", self.keys.certificate], ["--ca-file", other.certificate]:
                self.assertEqual(self.list_rails(daemon, door, *trust).returncode, 1, (door, trust))
        self.assertRaises(ssl.SSLCertVerificationError, Tcp, daemon, other.certificate)

    def test_a_bad_certificate_or_key_stops_the_start_and_is_named(self):
        other = self.enterContext(Credentials())
        certificate, key = self.keys.certificate, self.keys.key
        cases = [((certificate, other.key), "--tls-key"), ((key, key), "--tls-cert"),
                 ((certificate, "none"), '"none"')]
        for pair, named in cases:
            result = run(BUILD / "camrail", "serve", "--tls-cert", pair[0], "--tls-key", pair[1])
            self.assertEqual(result.returncode, 1)
            self.assertIn(named, result.stderr)


class Exposure(unittest.TestCase):
    # A documentation address, which no machine has: the daemon gets as far as it can, and never listens.
    SERVE = [BUILD / "camrail", "serve", "--listen", "192.0.2.1"]

    def refusal(self, *options):
        with tempfile.TemporaryDirectory() as data:
            return run(*self.SERVE, "--data", data, *options).stderr

    def test_beyond_loopback_needs_a_token_and_osc_needs_its_senders(self):
        tokens = self.enterContext(Credentials()).token_options
        self.assertIn("--control-token-file", self.refusal())
        self.assertIn("--osc-allow", self.refusal(*tokens, "--osc-port=0"))
        desks = ["--osc-port=0", "--osc-allow=192.0.2.0/24"]
        for enough in tokens, ["--insecure", "--osc-port=0"], [*tokens, *desks]:
            self.assertIn("cannot listen", self.refusal(*enough))

    def test_tokens_come_from_the_environment(self):
        token = "from-the-environment"
        with Daemon(env={**os.environ, "CAMRAIL_VIEW_TOKEN": token}) as daemon, Tcp(daemon) as connection:
            self.assertEqual(connection.call(hello={"token": token}).hello.role, api.ROLE_VIEW)

    def test_osc_is_taken_only_from_listed_senders(self):
        daemon = self.enterContext(Daemon(LOOP, "--osc-port=0", "--osc-allow=127.0.0.2,127.0.1.0/24"))
        connection = self.enterContext(Tcp(daemon))

        def state():
            return connection.call(get_playback={"playback": "loop"}).get_playback

        def send(sender, message):
            with socket.socket(type=socket.SOCK_DGRAM) as desk:
                desk.bind((sender, 0))
                desk.sendto(message, endpoint(daemon, "osc"))

        send("127.0.0.3", b"/camrail/loop/play\0\0,\0\0\0")
        for time_s, sender in (1, "127.0.1.9"), (2, "127.0.0.2"):
            send(sender, b"/camrail/loop/seek/time\0,i\0\0" + time_s.to_bytes(4))
            until(lambda: state().time_s >= time_s)
        self.assertEqual(state().mode, PLAYBACK_MODE_PAUSED)


if __name__ == "__main__":
    unittest.main()
