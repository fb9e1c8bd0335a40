"""Runs the Node example, and compares what it prints with the Python one's, which examples_test.py checks."""

import sys
import unittest

from tests.examples.secured import Secured
from tests.support.daemon import ROOT, Daemon, run


class NodeExample(unittest.TestCase):
    def test_it_prints_what_the_python_example_does(self):
        address = self.enterContext(Daemon()).addresses["grpc"]
        node = run("node", ROOT / "client_examples/node/playheads.js", address)
        python = run(sys.executable, "-B", ROOT / "client_examples/python/grpc_playheads.py", address)
        self.assertEqual((node.returncode, node.stderr), (0, ""))
        self.assertEqual(len(node.stdout.splitlines()), 10)
        self.assertEqual(node.stdout, python.stdout)


class SecuredNodeExample(Secured):
    def test_it_takes_a_token_and_tls(self):
        command = "node", ROOT / "client_examples/node/playheads.js", self.daemon.url("grpc")
        self.check(command, "t=8.00 x=60.0000")


if __name__ == "__main__":
    unittest.main()
