"""What a show asks of etcd, and what it does without it."""

import shutil
import struct
import time
import unittest

from tests.cluster.show import RAILS, ShowCase, line, shown
from tests.outputs.receiver import Receiver
from tests.support.cluster import Refused, await_true
from tests.support.json_socket import JsonSocket


class Etcd(ShowCase):
    def test_with_etcd_down_it_plays_on_and_refuses_changes_and_then_heals(self):
        cluster = self.cluster(nodes=2)
        leader, second = cluster.nodes
        receiver = self.enterContext(Receiver("freed"))
        leader.call("put_rail", rail=line("a", 120))
        leader.camrail("output add", "a", f"--to={receiver.url}")
        leader.camrail("play", "a", "--rate=0.1")
        cluster.etcd[0].kill()
        for node in cluster.nodes:
            with self.assertRaisesRegex(Refused, "NO_QUORUM.*nothing was changed"):
                node.call("command", playback="a", commands=[{"pause": {}}])
        await_true(lambda: not any(node["has_quorum"] for node in second.call("get_cluster")["nodes"]))
        second.stop()
        second.start()
        leader.kill()
        receiver.drain()
        early, *_, late = receiver.take(20)
        self.assertGreater(late["position"][1], early["position"][1])
        cluster.etcd[0].start()
        await_true(lambda: second.call("put_rail", rail=line("b")))
        leader.start()
        self.assert_same(leader, second)
        self.assertEqual(leader.call("get_playback", playback="a")["mode"], "playing")

    def test_no_node_sends_its_viewers_away_when_etcd_goes_between_takes(self):
        cluster = self.cluster(nodes=3)
        # Until the leader's quorum no longer looks like etcd coming back.
        time.sleep(2.5)
        cluster.etcd[0].kill()
        first = cluster.nodes[0]
        await_true(lambda: not any(node["has_quorum"] for node in first.call("get_cluster")["nodes"]))
        self.assertEqual([node for node in cluster.nodes if "is cut off" in node.log()], [])

    def test_a_node_loads_its_copy_back_into_an_etcd_that_has_lost_it(self):
        cluster = self.cluster(nodes=2)
        first, second = cluster.nodes
        first.camrail("put", *RAILS)
        self.assert_same(first, second)
        before = shown(first)
        cluster.etcd[0].kill()
        shutil.rmtree(cluster.etcd[0].data)
        cluster.etcd[0].start()
        await_true(lambda: "etcd has lost this show" in first.camrail("status"))
        for node in cluster.nodes:
            node.stop()
            node.start()
        self.assertEqual(shown(second), before)
        await_true(lambda: second.call("put_rail", rail=line("a")))

    def test_etcd_holds_little_more_than_the_show(self):
        # Its file levels off near 200 MiB. With no compaction it would reach 330.
        cluster = self.cluster(nodes=1, etcd_arguments=[f"--quota-backend-bytes={290 << 20}"])
        [node] = cluster.nodes
        size = 12 << 20
        for number in range(25):
            node.fetch("PUT", "/v1/set", b"glTF" + struct.pack("<III", 2, size, number) + bytes(size - 16))
        node.call("put_rail", rail=line("a"))
        count = cluster.etcd[0].call("kv/range", key="AA==", range_end="AA==", count_only=True)["count"]
        self.assertLess(int(count), 40)

    def test_nudges_and_drives_are_not_a_commit_each(self):
        cluster = self.cluster(nodes=2)
        second = cluster.nodes[1]
        second.call("put_rail", rail=line("a"))

        def commits():
            return int(second.call("get_cluster")["nodes"][0]["commit"])

        before, began = commits(), time.monotonic()
        with JsonSocket(second) as desk:
            for step in range(1, 101):
                desk.call("nudge", playback="a", nudge={"pan_deg": step})
                desk.call("drive", playback="a", playhead={"time_s": step / 20})
        self.assertLess(commits() - before, 4 + 3 * (time.monotonic() - began))
        await_true(lambda: second.call("get_playback", playback="a")["time_s"] == 5)
        self.assertEqual(second.call("get_playback", playback="a")["nudge"], {"pan_deg": 100})


if __name__ == "__main__":
    unittest.main()
