"""Rails for a show, and whether two nodes hold the same one."""

import contextlib
import json
import unittest

from tests.support.cluster import Cluster, await_true
from tests.support.daemon import ROOT

RAILS = sorted((ROOT / "client_examples/rails").glob("*.json"))


def line(name, length_m=10):
    return {"name": name, "points": [[0, 0, 0], [0, length_m, 0]]}


def shown(node):
    """All of a show that does not move."""
    status = json.loads(node.camrail("status", "--format=json"))
    names = [source["name"] for source in status["rails"] + status["sequences"]]
    return {"sources": status["rails"] + status["sequences"],
            "playbacks": [(one["name"], one["settings"], one["mode"], one.get("nudge"), one["take"],
                           [queued["effective_ns"] for queued in one["queue"]])
                          for one in status["playbacks"]],
            "outputs": [one["output"] for one in status["outputs"]],
            "histories": [node.camrail("history", name) + node.camrail("notes", name) for name in names[:6]],
            "samples": [node.camrail("sample", name, "--fraction=0.3,0.8") for name in names[:6]]}


class ShowCase(unittest.TestCase):
    def cluster(self, **options):
        return self.enterContext(Cluster(**options))

    def assert_same(self, *nodes):
        with contextlib.suppress(AssertionError):
            await_true(lambda: all(shown(node) == shown(nodes[0]) for node in nodes[1:]))
        for node in nodes[1:]:
            self.assertEqual(shown(node), shown(nodes[0]))
