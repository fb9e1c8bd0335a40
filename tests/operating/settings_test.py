"""The config file and token files, as people write them."""

import os
import re
import tempfile
import unittest
from pathlib import Path

from camrail.v1.camrail_pb2 import ROLE_CONTROL

from tests.support.connections import Tcp, fetch
from tests.support.daemon import BUILD, ROOT, Daemon, run

TOKEN = "0123456789abcdef"


class Settings(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def file(self, name, text):
        (self.folder / name).write_bytes(text.encode())
        return self.folder / name

    def refusal(self, *options):
        result = run(BUILD / "camrail", "serve", "--data", self.folder / "data", *options)
        self.assertNotEqual(result.returncode, 0)
        return result.stderr

    def test_settings_apply_with_paths_from_the_files_folder_and_flags_win(self):
        self.file("token", TOKEN)
        self.file("my rail.json", (ROOT / "client_examples/rails/loop.json").read_text())
        config = self.file("camrail.toml", "\ufeff# The stage\r\n\r\nMax_Rails = 7\r\nmax-outputs = 3\r\n"
                           "control-token-file = 'token'\r\nfiles = ['my rail.json']\r\ninsecure = false\r\n")
        for options, environment in (["--config", config], {}), ([], {"CAMRAIL_CONFIG": str(config)}):
            with (Daemon(*options, "--max-outputs=4", env={**os.environ, **environment}) as daemon,
                  Tcp(daemon) as peer):
                limits = peer.call(hello={"token": TOKEN}).hello.limits
                self.assertEqual((limits.rails, limits.outputs), (7, 4))
                self.assertEqual(
                    [fetch(daemon, "GET", "/v1/rails/loop", token=token)[0] for token in (TOKEN, None)],
                    [200, 401])

    def test_every_flag_has_a_key(self):
        usage = run(BUILD / "camrail", "serve", "--help").stdout
        flags = set(re.findall(r"^ +--([a-z-]+)", usage, re.MULTILINE))
        self.assertGreater(len(flags), 30)
        for flag in flags - {"config", "help"}:
            config = self.file("camrail.toml", f"{flag} = 1979-05-27")
            self.assertIn(f"line 1: {flag} must be", self.refusal("--config", config))

    def test_a_mistake_names_its_line_and_cause(self):
        for text, cause in [("listen = 127.0.0.1", 'looks like listen = "127.0.0.1"'),
                            ("port = 1", "not a setting"), ("tcp-port = 70000", "65535"),
                            ("[serve]", "no [section]"), ("insecure = 'no'", "true or"),
                            ("log-level = 'loud'", "warning"), ("max_rails = 2", "twice")]:
            with self.subTest(text):
                message = self.refusal("--config", self.file("camrail.toml", f"max-rails = 1\n{text}\n"))
                self.assertRegex(message, r"camrail\.toml.*line 2")
                self.assertIn(cause, message)

    def test_a_token_file_may_hold_several_with_comments_and_any_line_ends(self):
        for end in "\n", "\r\n", "\r":
            tokens = self.file("tokens", end.join(["\ufeff# Wall", f" {TOKEN}1 ", "", f"{TOKEN}2"]))
            with Daemon("--control-token-file", tokens) as daemon:
                for digit in "12":
                    with Tcp(daemon) as connection:
                        self.assertEqual(
                            connection.call(hello={"token": TOKEN + digit}).hello.role, ROLE_CONTROL)

    def test_a_bad_token_file_stops_the_start_and_is_not_quoted(self):
        for text, cause in ("# none\n", "holds no token"), (f"{TOKEN}\nsecret\n", "line 2: a token is 16"):
            message = self.refusal("--view-token-file", self.file("tokens", text))
            self.assertIn(cause, message)
            self.assertNotIn("secret", message)
        both = self.file("tokens", TOKEN)
        self.assertIn("also a control token",
                      self.refusal("--view-token-file", both, "--control-token-file", both))


if __name__ == "__main__":
    unittest.main()
