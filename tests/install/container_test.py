"""The image's entry point and health check, run outside a container on the real daemon."""

import contextlib
import os
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from tests.support.credentials import Credentials
from tests.support.daemon import BUILD, ROOT, TIMEOUT_S

START = ROOT / "docker/camrail-start"
FREE_PORTS = ["--tcp-port=0", "--grpc-port=0", "--http-port=0"]


class Container(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.environment = {"PATH": f"{BUILD}:{os.environ['PATH']}", "TMPDIR": self.folder,
                            "XDG_DATA_HOME": self.folder, "CAMRAIL_CONFIG": ROOT / "docker/camrail.toml"}

    def call(self, *command):
        return subprocess.run(command, env=self.environment, capture_output=True, text=True,
                              timeout=TIMEOUT_S)

    def health(self):
        return self.call(ROOT / "docker/camrail-health").returncode

    @contextlib.contextmanager
    def healthy(self, *options):
        command = [START, "--listen=127.0.0.1", *FREE_PORTS, *options]
        with subprocess.Popen(command, env=self.environment) as daemon:
            try:
                deadline = time.monotonic() + TIMEOUT_S
                while self.health() != 0:
                    self.assertIsNone(daemon.poll())
                    self.assertLess(time.monotonic(), deadline)
                    time.sleep(0.05)
                yield daemon
            finally:
                daemon.terminate()
        self.assertEqual(daemon.returncode, 0)

    def test_it_is_healthy_only_while_it_runs_with_tokens_and_with_tls(self):
        self.assertEqual(self.health(), 1)
        with Credentials("DNS:stage.example") as credentials:
            for tls in ([], credentials.tls_options):
                with self.subTest(tls=bool(tls)):
                    with self.healthy(*credentials.token_options, *tls):
                        self.assertEqual(self.health(), 0)
                    self.assertEqual(self.health(), 1)

    def test_a_daemon_that_hangs_is_unhealthy(self):
        with self.healthy() as daemon:
            daemon.send_signal(signal.SIGSTOP)
            status = self.health()
            daemon.send_signal(signal.SIGCONT)
        self.assertEqual(status, 1)

    def test_it_does_not_start_with_no_token(self):
        result = self.call(START, *FREE_PORTS)
        self.assertEqual(result.returncode, 1)
        self.assertIn("CAMRAIL_CONTROL_TOKEN", result.stderr)
        self.assertEqual(self.health(), 1)

    def test_help_is_shown(self):
        self.assertIn("--tls-cert", self.call(START, "--help").stdout)


if __name__ == "__main__":
    unittest.main()
