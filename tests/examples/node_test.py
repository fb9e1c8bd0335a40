"""Runs the Node example, and compares what it prints with the Python one's, which examples_test.py checks."""

import sys
import unittest

from tests.support.daemon import ROOT, Daemon, run


class NodeExample(unittest.TestCase):
    def test_it_prints_what_the_python_example_does(self):
        address = self.enterContext(Daemon()).addresses["grpc"]
        node = run("node", ROOT / "client_examples/node/playheads.js", address)
        python = run(sys.executable, "-B", ROOT / "client_examples/python/grpc_playheads.py", address)
        self.assertEqual((node.returncode, node.stderr), (0, ""))
        self.assertEqual(len(node.stdout.splitlines()), 10)
        self.assertEqual(node.stdout, python.stdout)


if __name__ == "__main__":
    unittest.main()
