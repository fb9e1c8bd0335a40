"""A daemon with tokens and TLS, and what every example must do about them."""

import os
import subprocess
import unittest

from tests.support.credentials import Credentials
from tests.support.daemon import ROOT, TIMEOUT_S, Daemon


class Secured(unittest.TestCase):
    def setUp(self):
        self.keys = keys = self.enterContext(Credentials())
        self.dolly = ROOT / "client_examples/rails/dolly.json"
        self.daemon = self.enterContext(Daemon(self.dolly, *keys.token_options, *keys.tls_options))

    def run_with(self, command, token, ca_file):
        variables = {"CAMRAIL_TOKEN": token, "CAMRAIL_CA_FILE": ca_file}
        environment = {name: value for name, value in os.environ.items() if name not in variables}
        environment |= {name: str(value) for name, value in variables.items() if value}
        result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=TIMEOUT_S)
        return result.returncode, result.stdout + result.stderr

    def check(self, command, printed, only_views=False):
        """It prints `printed` with the right token and certificate. Without them it fails, and says why."""
        keys = self.keys
        token = keys.view if only_views else keys.control
        status, output = self.run_with(command, token, keys.certificate)
        self.assertEqual(status, 0, output)
        self.assertIn(printed, output)

        stranger = self.enterContext(Credentials())
        refusals = {
            "no token": (None, keys.certificate, "needs a token"),
            "a wrong token": (stranger.control, keys.certificate, "not one of this daemon's"),
            "another certificate": (token, stranger.certificate, "(?i)certificate|handshake"),
            "the system's certificates": (token, None, "(?i)certificate|handshake"),
            "no such file": (token, "/missing.pem", "missing.pem|CAMRAIL_CA_FILE"),
        }
        if not only_views:
            refusals["a view token"] = keys.view, keys.certificate, "needs a control token"
        for case, (shown, ca_file, cause) in refusals.items():
            with self.subTest(case):
                status, output = self.run_with(command, shown, ca_file)
                self.assertNotEqual(status, 0)
                self.assertRegex(output, cause)
                for unwanted in printed, "Traceback", shown or token:
                    self.assertNotIn(unwanted, output)
        with self.subTest("a whole file of tokens is not printed"):
            _, output = self.run_with(command, f"{token}\r\n{stranger.control}", keys.certificate)
            self.assertNotRegex(output, f"{token}|{stranger.control}")
