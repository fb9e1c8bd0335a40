"""SIGHUP has the real daemon read its tokens and its certificate again."""

import os
import secrets
import shutil
import signal
import ssl
import tempfile
import unittest

from tests.support.connections import Grpc, Tcp, WebSocket, fetch, until
from tests.support.credentials import Credentials
from tests.support.daemon import ROOT, Daemon

LOOP = ROOT / "client_examples/rails/loop.json"


class Reload(unittest.TestCase):
    def setUp(self):
        self.keys = self.enterContext(Credentials())
        self.log = self.enterContext(tempfile.NamedTemporaryFile("a"))
        options = self.keys.token_options + self.keys.tls_options
        self.daemon = self.enterContext(Daemon(LOOP, *options, stderr=self.log))

    def logged(self):
        with open(self.log.name) as log:
            return log.read()

    def reload(self):
        """Returns what it logged."""
        before = len(self.logged())
        os.kill(self.daemon.pid, signal.SIGHUP)
        until(lambda: " the certificate " in self.logged()[before:])
        return self.logged()[before:]

    def connect(self, door, token):
        options = {"token": token} if door is Grpc else {}
        connection = self.enterContext(door(self.daemon, self.keys.certificate, **options))
        self.assertEqual(connection.reason(hello={"token": token}), "")
        return connection

    def status_for(self, token):
        return fetch(self.daemon, "GET", "/v1/rails", None, token, self.keys.certificate)[0]

    def test_a_withdrawn_tokens_connections_end_and_the_others_go_on(self):
        doors = Tcp, WebSocket, Grpc
        viewers = [self.connect(door, self.keys.view) for door in doors]
        desks = [self.connect(door, self.keys.control) for door in doors]
        fresh = secrets.token_hex(16)
        self.keys.view_file.write_text(fresh)
        self.reload()
        self.assertEqual([viewer.receive().error.reason for viewer in viewers], ["BAD_TOKEN"] * 3)
        self.assertEqual([desk.reason(list_rails={}) for desk in desks], [""] * 3)
        self.assertEqual([self.status_for(token) for token in (self.keys.view, fresh)], [401, 200])

    def test_a_token_that_is_lowered_to_viewing_loses_control(self):
        desk = self.connect(Tcp, self.keys.control)
        self.keys.view_file.write_text(self.keys.control)
        self.keys.control_file.write_text("# none\n")
        self.reload()
        self.assertEqual(desk.receive().error.reason, "BAD_TOKEN")
        again = self.connect(Tcp, self.keys.control)
        self.assertEqual(again.reason(delete_rail={"name": "loop"}), "VIEW_ONLY")

    def test_withdrawing_every_token_opens_nothing(self):
        for file in self.keys.view_file, self.keys.control_file:
            file.write_text("")
        self.reload()
        self.assertEqual([self.status_for(token) for token in (self.keys.control, None)], [401, 401])

    def test_a_bad_file_changes_nothing_and_is_named(self):
        viewer = self.connect(Tcp, self.keys.view)
        self.keys.view_file.write_text("short\n")
        self.keys.key.write_text("no key")
        said = self.reload()
        self.assertRegex(said, "kept the tokens as before: .*view.token.*line 1")
        self.assertRegex(said, "kept the certificate as before: --tls-key")
        self.assertEqual(viewer.reason(list_rails={}), "")
        self.assertEqual(self.status_for(self.keys.view), 200)

    def test_a_new_certificate_serves_every_door_and_ends_no_connection(self):
        doors = Tcp, WebSocket, Grpc
        earlier = [self.connect(door, self.keys.view) for door in doors]
        renewed = self.enterContext(Credentials())
        old = shutil.copy(self.keys.certificate, renewed.key.with_name("old.pem"))
        shutil.copy(renewed.certificate, self.keys.certificate)
        shutil.copy(renewed.key, self.keys.key)
        self.reload()
        for connection in earlier + [self.connect(door, self.keys.view) for door in doors]:
            self.assertEqual(connection.reason(list_rails={}), "")
        with self.assertRaises(ssl.SSLCertVerificationError):
            Tcp(self.daemon, old)


if __name__ == "__main__":
    unittest.main()
