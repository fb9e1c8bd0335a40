"""One show on several nodes: what they share, and what outlasts a node."""

import contextlib
import http.client
import math
import shutil
import sqlite3
import struct
import unittest

from tests.cluster.show import RAILS, ShowCase, line, shown
from tests.outputs.receiver import Receiver
from tests.support.cluster import Refused, await_true
from tests.support.daemon import BUILD, SANITIZED, Daemon, run
from tests.support.json_socket import JsonSocket


class Show(ShowCase):
    def test_everything_is_shared_and_a_late_node_catches_up(self):
        cluster = self.cluster(node_arguments=["--house-fps=25", "--keep-revisions=3"])
        leader, second, third = cluster.nodes
        third.stop()
        second.camrail("put", *RAILS)
        points = 20_000 if SANITIZED else 100_000
        big = {"name": "big", "points": [[math.sin(i), i + 0.5, math.cos(i / 7)] for i in range(points)]}
        second.call("put_rail", rail=big)
        # The answer came once this node had it too.
        self.assertEqual(second.call("get_rail", name="big", info_only=True)["info"]["point_count"], points)
        second.call("put_all", rails=[line(f"many{i}") for i in range(150)])
        second.camrail("label", "showreel", "locked")
        for length_m in range(1, 6):
            second.call("put_rail", rail=line("many0", length_m))
        second.camrail("edit", "dolly", "--change", "1", "[0, -3, 2]")
        second.camrail("delete", "many1")
        second.camrail("notes", "dolly", "--add=Slower here")
        glb = b"glTF" + struct.pack("<II", 2, 3 << 20) + bytes((3 << 20) - 12)
        second.fetch("PUT", "/v1/set", glb)
        second.camrail("create", "wall", "--source=showreel")
        second.camrail("play", "wall", "--pin", "--slate=1A", "--loop=loop")
        second.camrail("pause", "wall", "--after=600")
        second.camrail("nudge", "wall", "--pan=4")
        receiver = self.enterContext(Receiver("freed"))
        second.camrail("output add", "wall", f"--to={receiver.url}", "--timecode=house")
        second.camrail("output set", "wall", "--delay-ms=20")
        third.start()
        self.assert_same(leader, second, third)
        self.assertEqual(third.fetch("GET", "/v1/set"), glb)
        self.assertEqual(third.camrail("sample", "showreel", "--revision=1", "--time=3"),
                         leader.camrail("sample", "showreel", "--revision=1", "--time=3"))
        self.assertEqual(len({node.call("hello")["clock_id"] for node in cluster.nodes}), 1)
        self.assertEqual(third.call("list_outputs")["outputs"][0]["sender"], leader.name)
        metrics = third.fetch("GET", "/metrics").decode()
        self.assertIn(f'camrail_node_leader{{node="{leader.name}"}} 1', metrics)

        now_ns = int(third.call("sync_clock")["server_send_ns"])
        third.call("report_timecode", source="mtc", timecode="07:00:00:00", rate=25, at_ns=now_ns,
                   stopped=True)
        for node in cluster.nodes:
            await_true(lambda: node.call("get_house_time")["timecode"] == "07:00:00:00")

    def test_a_take_and_its_packets_go_on_while_every_node_is_replaced(self):
        cluster = self.cluster(node_arguments=["--house-fps=25"])
        receiver = self.enterContext(Receiver("opentrackio"))
        first = cluster.nodes[0]
        first.camrail("put", *RAILS)
        first.camrail("output add", "loop", f"--to={receiver.url}", "--timecode=house")
        # So fast that its pan winds on by whole turns, which a node that starts later must be told.
        first.camrail("play", "loop", "--slate=1A", "--loop=loop", "--rate=18")
        samples = []
        for turn in range(4):
            leader = cluster.await_leader()
            leader.camrail("nudge", "loop", f"--tilt={turn + 1}", "--glide=2")
            samples += receiver.take(15)
            leader.kill() if turn % 2 else leader.stop()
            cluster.await_leader()
            leader.start()
            samples += receiver.rest()
        first.camrail("pause", "loop")
        [take] = await_true(lambda: [one for one in first.call("list_takes", playback="loop")["takes"]
                                     if one["state"] == "complete"])
        self.assertEqual(take["number"], "1")
        frames = first.call("read_take", playback="loop", number=1, space="blender")["frames"]
        by_tick = {int(frame["tick"]) % 2**32: frame for frame in frames}
        self.assertEqual(len(by_tick), max(by_tick) - min(by_tick) + 1)
        sent = {sample["timing"]["sequenceNumber"]: sample["transforms"][0] for sample in samples}
        sent = {tick: sent[tick] for tick in sorted(sent) if tick in by_tick}
        self.assertGreater(len(sent), 50)
        for tick, transform in sent.items():
            self.assertEqual(list(transform["translation"].values()), by_tick[tick]["position"])
            if tick - 1 in sent:
                self.assertLess(abs(transform["rotation"]["pan"] - sent[tick - 1]["rotation"]["pan"]), 90)
        self.assertGreater(abs(sent[max(sent)]["rotation"]["pan"]), 360)
        self.assertEqual(len({frame["cut"] for frame in frames}), 1)

    def test_control_holds_across_nodes_and_a_failover_until_its_client_leaves(self):
        cluster = self.cluster()
        leader, second, third = cluster.nodes
        leader.call("put_rail", rail=line("a"))

        def refusal():
            try:
                third.call("command", playback="a", commands=[{"play": {}}])
            except Refused as refused:
                return refused.reason + " " + refused.message
            return "done"

        with JsonSocket(second) as desk:
            desk.call("hello", client_name="desk")
            desk.call("take_control", playback="a")
            desk.call("command", playback="a", commands=[{"stop": {}}])
            self.assertRegex(refusal(), 'CONTROL_HELD.*"desk"')
            leader.kill()
            cluster.await_leader()
            self.assertRegex(refusal(), 'CONTROL_HELD.*"desk"')
            desk.call("command", playback="a", commands=[{"stop": {}}])
        await_true(lambda: refusal() == "done")

    def test_a_lone_daemons_data_moves_in_and_a_backup_moves_out(self):
        cluster = self.cluster(nodes=1)
        [empty] = cluster.nodes
        lone_data = cluster.folder / "lone"
        with Daemon(*RAILS) as lone:
            lone.camrail("label", "showreel", "locked")
            lone.camrail("set", "dolly", "--slate=1A", "--fps=24", "--out=0.1")
            lone.camrail("play", "dolly")
            await_true(lambda: "complete" in lone.camrail("takes", "dolly"))
            lone.camrail("delete", "showreel")
            before = shown(lone), lone.camrail("takes", "dolly")
            lone_data.mkdir()
            lone.camrail("backup", lone_data / "camrail.db")
        shutil.copytree(lone_data, cluster.folder / "other")
        moved = cluster.add_node("moved", data=lone_data)
        await_true(lambda: empty.call("list_rails")["rails"])
        self.assert_same(empty, moved)
        self.assertEqual((shown(empty), empty.camrail("takes", "dolly")), before)
        await_true(lambda: "revision 2" in empty.camrail("revert", "showreel"))

        with Daemon(prepare=lambda folder: empty.camrail("backup", folder / "camrail.db")) as lone:
            self.assertEqual(shown(lone), shown(empty))

        def rows(folder):
            with contextlib.closing(sqlite3.connect(folder / "camrail.db")) as database:
                return list(database.iterdump())

        moved.stop()
        stranger = cluster.add_node("stranger", data=cluster.folder / "other", start=False)
        elsewhere = [str(word).replace("/show", "/another") for word in moved.command()]
        twin = cluster.add_node(empty.name, data=cluster.folder / "twin", start=False)
        held = rows(stranger.data), rows(moved.data)
        for command, cause in ((stranger.command(), "not a copy of it"),
                               (elsewhere, 'belongs to the show "show"'),
                               (twin.command(), "another --node")):
            refused = run(*command)
            self.assertEqual(refused.returncode, 1)
            self.assertIn(cause, refused.stderr)
        self.assertEqual((rows(stranger.data), rows(moved.data)), held)
        self.assertEqual([node["name"] for node in empty.call("get_cluster")["nodes"]], [empty.name])

    def test_a_node_for_viewers_never_leads(self):
        cluster = self.cluster(nodes=1)
        viewers = cluster.add_node("far", "--viewers-only")
        viewers.call("put_rail", rail=line("a"))
        cluster.nodes[0].stop()
        with self.assertRaisesRegex(Refused, "NO_QUORUM"):
            viewers.call("put_rail", rail=line("b"))
        self.assertEqual(viewers.call("sample", rail="a", playhead={"fraction": 1})["position"], [0, 10, 0])
        self.assertFalse(viewers.call("get_cluster")["nodes"][0]["sending"])

    def test_a_node_takes_calls_from_another_nodes_page_and_from_no_neighbour_of_that(self):
        cluster = self.cluster(nodes=1)
        first, other = cluster.nodes[0], cluster.add_node("other", "--listen=127.0.0.2")

        def ask(origin):
            with contextlib.closing(http.client.HTTPConnection(first.addresses["http"])) as connection:
                connection.request("GET", "/v1/rails", headers={"Origin": origin})
                response = connection.getresponse()
                return response.status, response.getheader("Access-Control-Allow-Origin")

        page = other.url("http")
        await_true(lambda: ask(page) == (200, page))
        for neighbour in "http://127.0.0.2:1", page.replace("http", "https"), page.replace(".2:", ".3:"):
            self.assertEqual(ask(neighbour), (403, None), neighbour)

    def test_mistakes_in_the_options_are_named(self):
        for options, cause in (("--cluster=127.0.0.1:1 --node=a", "must be etcd://"),
                               ("--node=a", "needs --cluster"),
                               ("--cluster=etcd://127.0.0.1:1/s", "needs --node"),
                               ("--cluster=etcd://127.0.0.1:1/s --node=a --play=b", "camrail play")):
            refused = run(BUILD / "camrail", "serve", *options.split())
            self.assertEqual(refused.returncode, 2)
            self.assertIn(cause, refused.stderr)


if __name__ == "__main__":
    unittest.main()
