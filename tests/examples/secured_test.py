"""The C++, Python and curl examples, against a daemon with tokens and TLS."""

import sys
import unittest

from tests.examples.secured import Secured
from tests.support.daemon import BUILD, ROOT, Daemon

# Where the examples' rail ends.
LAST_FRAME = "t=8.00 x=60.0000"


def python(name):
    return sys.executable, "-B", ROOT / "client_examples/python" / name


class Examples(Secured):
    def test_cpp_over_tcp(self):
        self.check([BUILD / "client_examples/stream_playheads", self.daemon.url("tcp")], LAST_FRAME)

    def test_cpp_over_grpc(self):
        self.check([BUILD / "client_examples/stream_playheads", self.daemon.url("grpc")], LAST_FRAME)

    def test_the_render_loop(self):
        command = BUILD / "client_examples/render_loop", "dolly", self.daemon.url("tcp"), "2"
        self.check(command, "t=0.000000", only_views=True)

    def test_python_over_tcp(self):
        self.check([*python("tcp_playheads.py"), self.daemon.url("tcp")], LAST_FRAME)

    def test_python_over_grpc(self):
        self.check([*python("grpc_playheads.py"), self.daemon.url("grpc")], LAST_FRAME)

    def test_the_curl_walk_through(self):
        self.check([ROOT / "client_examples/curl/walkthrough.sh", self.daemon.url("http")], '"playing"')

    def test_a_token_needs_no_tls(self):
        daemon = self.enterContext(Daemon(*self.keys.token_options))
        for name, door in ("tcp_playheads.py", "tcp"), ("grpc_playheads.py", "grpc"):
            with self.subTest(name):
                _, output = self.run_with([*python(name), daemon.url(door)], self.keys.control, None)
                self.assertIn(LAST_FRAME, output)


if __name__ == "__main__":
    unittest.main()
