"""A cluster with tokens and TLS between its nodes, and client certificates to etcd."""

import json
import unittest

from tests.support.cluster import Cluster, await_true
from tests.support.connections import Tcp
from tests.support.credentials import Credentials
from tests.support.daemon import BUILD, ROOT, run


class Links(unittest.TestCase):
    def setUp(self):
        self.keys = self.enterContext(Credentials())
        self.cluster = self.enterContext(Cluster(nodes=0))
        [etcd] = self.cluster.etcd
        etcd.stop()
        etcd.url = lambda: f"https://{etcd.address}"
        etcd.start(f"--cert-file={self.keys.certificate}", f"--key-file={self.keys.key}",
                   "--client-cert-auth",
                   f"--trusted-ca-file={self.keys.certificate}")
        self.cluster.url = self.cluster.url.replace("etcd://", "etcds://")
        self.trust = f"--etcd-ca-file={self.keys.certificate}"
        self.identity = f"--etcd-cert={self.keys.certificate}", f"--etcd-key={self.keys.key}"
        self.leader = self.add("a", *self.keys.token_options, *self.identity)
        await_true(lambda: self.seen_by(self.leader)["leader"] == "a")

    def add(self, name, *options):
        return self.cluster.add_node(name, *self.keys.tls_options, self.trust, *options)

    def camrail(self, node, token_file, *command):
        return run(BUILD / "camrail", *command, f"--server={node.url('tcp')}", f"--token-file={token_file}",
                   f"--ca-file={self.keys.certificate}")

    def seen_by(self, node, token_file=None):
        status = self.camrail(node, token_file or self.keys.view_file, "status", "--format=json")
        return json.loads(status.stdout)["cluster"]

    def test_a_viewer_gains_nothing_through_another_node(self):
        second = self.add("b", *self.keys.token_options, *self.identity)
        rail = ROOT / "client_examples/rails/dolly.json"
        self.assertIn("needs a control token", self.camrail(second, self.keys.view_file, "put", rail).stderr)
        self.assertIn("revision 1", self.camrail(second, self.keys.control_file, "put", rail).stdout)
        for node in self.leader, second:
            with Tcp(node, self.keys.certificate) as viewer:
                viewer.reason(hello={"token": self.keys.view})
                for request in ({"delete_rail": {"name": "dolly"}, "on_behalf": {"number": 1}},
                                {"watch_node": {}},
                                {"node_beat": {}}, {"nudge": {"playback": "dolly"}}):
                    self.assertEqual(viewer.reason(**request), "VIEW_ONLY")
        self.assertEqual([node["tcp"][:6] for node in self.seen_by(second)["nodes"]], ["tls://"] * 2)

    def test_a_node_with_no_certificate_or_the_wrong_token_gets_nothing_done(self):
        self.camrail(self.leader, self.keys.control_file, "put", ROOT / "client_examples/rails/dolly.json")
        uncertified = self.add("b", *self.keys.token_options)
        self.assertNotIn("dolly", self.camrail(uncertified, self.keys.view_file, "list").stdout)
        [alone] = self.seen_by(uncertified)["nodes"]
        self.assertFalse(alone["has_quorum"])

        other = self.enterContext(Credentials())
        stranger = self.add("c", *other.token_options, *self.identity)
        await_true(lambda: "token" in self.seen_by(stranger, other.view_file)["nodes"][0]["fault"])
        self.assertIn("no leader that this node can reach",
                      self.camrail(stranger, other.control_file, "delete", "dolly").stderr)


if __name__ == "__main__":
    unittest.main()
