"""A short fault run, and partitions one at a time. scripts/test-cluster has the long run."""

import unittest

from tests.cluster import stage
from tests.cluster.fault_run import run_faults
from tests.cluster.feed import Feed
from tests.cluster.report import Report
from tests.support.cluster import Cluster, Refused, await_true
from tests.support.json_socket import JsonSocket
from tests.support.network import enter_private_network


def seen(by, node):
    return next(each for each in by.call("get_cluster")["nodes"] if each["name"] == node.name)


class FaultRun(unittest.TestCase):
    partitions = False

    def test_faults_lose_nothing_that_was_acknowledged_and_leave_the_nodes_alike(self):
        report = Report()
        run_faults(report, seconds=15, seed=1, partitions=self.partitions, at_once=(3, 4), longest_s=3.5)
        self.assertEqual(report.failures, [])

    def roll(self, lead_s):
        if not self.partitions:
            self.skipTest("this system allows no network namespaces")
        cluster = self.enterContext(Cluster(namespaces=True))
        feed = self.enterContext(Feed(cluster.own_address))
        stage.roll(cluster.nodes[0], feed)
        cluster.nodes[0].camrail("set", stage.STAGE, f"--lead={lead_s}")
        feed.await_more()
        feed.conflicts.clear()
        return cluster, feed

    def test_a_standby_that_loses_the_others_sends_no_second_camera(self):
        cluster, feed = self.roll(lead_s=1)
        leader = stage.await_sending_leader(cluster)
        standby = next(node for node in cluster.nodes if node is not leader)
        cluster.partition([standby])
        leader.call("command", playback=stage.STAGE, commands=[{"pause": {}}])
        await_true(lambda: seen(standby, standby)["state"] == "cut_off")
        cluster.heal()
        stage.await_sending_leader(cluster)
        self.assertEqual(feed.conflicts, [])

    def test_a_node_that_is_cut_off_falls_silent_and_sends_its_viewers_away(self):
        cluster, feed = self.roll(lead_s=0.3)
        # From everything, and then from etcd alone. It still reaches the receiver.
        for parted_from, commands in (None, [{"pause": {}}]), (cluster.etcd, [{"play": {}}]):
            old = stage.await_sending_leader(cluster)
            others = [node for node in cluster.nodes if node is not old]
            with JsonSocket(old) as viewer:
                viewer.send("watch_playback", playback=stage.STAGE)
                viewer.receive("state")
                cluster.partition([old], parted_from)
                new = cluster.await_leader(others)
                await_true(lambda: others[0].call("command", playback=stage.STAGE, commands=commands))
                with self.assertRaisesRegex(Refused, "NO_QUORUM.*cut off"):
                    viewer.receive("marker")
            # Its way back to the standby opens first.
            cluster.heal()
            cluster.partition([old], [new, *cluster.etcd])
            await_true(lambda: all(seen(old, node)["state"] == "up" for node in others if node is not new))
            own = seen(old, old)
            self.assertEqual((own["state"], own["sending"], own["leader"]), ("cut_off", False, False))
            feed.await_more()
            cluster.heal()
            stage.await_sending_leader(cluster)
            await_true(lambda: len({node.call("get_playback", playback=stage.STAGE)["mode"]
                                    for node in cluster.nodes}) == 1)
            if parted_from is None:
                self.assertEqual(feed.conflicts, [])


if __name__ == "__main__":
    FaultRun.partitions = enter_private_network()
    unittest.main()
