"""Peers that say nothing, trickle or vanish are closed. Those that are only quiet are not."""

import ctypes
import select
import socket
import struct
import threading
import time
import unittest
from pathlib import Path

import grpc

from tests.support.connections import Grpc, Tcp, WebSocket, closures, error_of, open_socket, until
from tests.support.credentials import Credentials
from tests.support.daemon import ROOT, TIMEOUT_S, Daemon

LOOP = ROOT / "client_examples/rails/loop.json"
SO_ATTACH_FILTER = 26


def vanish(peer):
    """From now on this socket drops every packet, as a machine without power would."""
    drop_all = ctypes.create_string_buffer(struct.pack("HBBI", 0x06, 0, 0, 0))
    peer.setsockopt(socket.SOL_SOCKET, SO_ATTACH_FILTER, struct.pack("HP", 1, ctypes.addressof(drop_all)))


def is_closed(peer, trickle=b""):
    """Whether the daemon ends the connection, while it is sent a byte of `trickle` ten times a second."""
    try:
        for step in range(10 * TIMEOUT_S):
            peer.sendall(trickle[step:step + 1])
            if select.select([peer], [], [], 0.1)[0] and not peer.recv(65536):
                return True
    except ConnectionError:
        return True
    return False


class Timeouts(unittest.TestCase):
    def start(self, *options):
        self.daemon = self.enterContext(Daemon(LOOP, *options))

    def open(self, door):
        return self.enterContext(open_socket(self.daemon, door))

    def test_a_silent_peer_is_closed_on_every_door(self):
        self.start("--greeting-timeout-s=2", "--message-timeout-s=600", "--stuck-timeout-s=600")
        peers = [self.open(door) for door in ("tcp", "grpc", "http")]
        peers.append(self.enterContext(WebSocket(self.daemon)).socket)
        self.assertEqual([is_closed(peer) for peer in peers], [True] * 4)
        self.assertEqual(closures(self.daemon), ["SILENT_CLIENT"] * 3)

    def test_a_handshake_that_is_silent_or_trickles_is_closed(self):
        self.start("--greeting-timeout-s=1", *self.enterContext(Credentials()).tls_options)
        silent = [self.open(door) for door in ("tcp", "grpc", "http")]
        record = b"\x16\x03\x01\x10\x00" + bytes(4096)
        self.assertEqual([is_closed(self.open(door), record) for door in ("tcp", "grpc", "http")], [True] * 3)
        self.assertEqual([is_closed(peer) for peer in silent], [True] * 3)

    def test_a_first_message_or_header_that_trickles_is_closed(self):
        self.start("--greeting-timeout-s=2", "--message-timeout-s=600")
        self.assertTrue(is_closed(self.open("tcp"), struct.pack(">I", 4000) + bytes(4000)))
        self.assertTrue(is_closed(self.open("http"), b"GET /" + b"a" * 4000))
        self.assertEqual(closures(self.daemon), ["SILENT_CLIENT"] * 2)

    def test_a_later_message_or_body_that_trickles_is_closed(self):
        self.start("--greeting-timeout-s=600", "--message-timeout-s=1")
        for door, header in [(Tcp, struct.pack(">I", 4000)),
                             (WebSocket, b"\x82\xfe" + struct.pack(">HI", 4000, 0))]:
            with door(self.daemon) as connection:
                connection.call(hello={})
                connection.socket.sendall(header)
                self.assertTrue(is_closed(connection.socket, bytes(4000)))
        peer = self.open("http")
        peer.sendall(b"PUT /v1/rails/a HTTP/1.1\r\nHost: localhost\r\nContent-Length: 4000\r\n\r\n")
        self.assertTrue(is_closed(peer, b" " * 4000))
        self.assertEqual(closures(self.daemon), ["SILENT_CLIENT"] * 3)

    def test_a_grpc_call_whose_request_never_comes_is_ended(self):
        self.start("--message-timeout-s=1")
        over = threading.Event()
        self.addCleanup(over.set)
        call = self.enterContext(self.daemon.channel()).stream_unary("/camrail.v1.Camrail/Hello")
        with self.assertRaises(grpc.RpcError) as failure:
            call(iter(over.wait, True), timeout=TIMEOUT_S)
        self.assertEqual(error_of(failure.exception).reason, "SILENT_CLIENT")

    def test_a_quiet_client_is_kept(self):
        self.start("--greeting-timeout-s=2", "--message-timeout-s=1")
        connections = [self.enterContext(door(self.daemon)) for door in (Tcp, WebSocket, Grpc)]
        for pause_s in 0, 3:
            time.sleep(pause_s)
            self.assertEqual([connection.reason(hello={}) for connection in connections], [""] * 3)

    def test_a_controller_that_vanishes_loses_control(self):
        self.start("--stuck-timeout-s=1")
        for door in Tcp, WebSocket:
            with door(self.daemon) as lost, Tcp(self.daemon) as other:
                self.assertEqual(lost.reason(take_control={"playback": "loop"}), "")
                self.assertEqual(other.reason(take_control={"playback": "loop"}), "CONTROL_HELD")
                vanish(lost.socket)
                until(lambda: other.reason(take_control={"playback": "loop"}) == "")
                other.call(release_control={"playback": "loop"})

    def test_a_grpc_socket_that_vanishes_is_closed(self):
        self.start("--stuck-timeout-s=1", "--greeting-timeout-s=600", "--message-timeout-s=600")
        descriptors = Path(f"/proc/{self.daemon.pid}/fd")
        before = len(list(descriptors.iterdir()))
        peer = self.open("grpc")
        peer.sendall(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\x04\0\0\0\0\0")
        peer.recv(100)
        self.assertEqual(len(list(descriptors.iterdir())), before + 1)
        vanish(peer)
        until(lambda: len(list(descriptors.iterdir())) == before)


if __name__ == "__main__":
    unittest.main()
