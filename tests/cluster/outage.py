"""All of etcd goes down in mid-take, and comes back."""

import itertools
import time

from tests.cluster import stage
from tests.cluster.feed import Feed
from tests.cluster.followers import Renderer, package, report_renderers
from tests.support.cluster import Cluster, Refused, await_true
from tests.support.json_socket import JsonSocket


def measure_outage(report, seconds):
    report.title(f"All of etcd down for {seconds:g} s")
    package()
    with Cluster(etcd=3) as cluster, Feed(cluster.own_address) as feed:
        stage.roll(cluster.nodes[0], feed)
        cluster.nodes[0].call("create_playback", name="desk", source=stage.STAGE)
        stage.await_sending_leader(cluster)
        with Renderer(cluster.nodes, "throughout") as renderer:
            first_tick = feed.await_more()
            for member in cluster.etcd:
                member.kill()
            refusals = list(_try_changes(cluster.nodes, seconds))
            still = [node for node in cluster.nodes if not _plays(node)]
            feed.await_more()
            back_s = time.monotonic()
            for member in cluster.etcd:
                member.start()
            for node in cluster.nodes:
                await_true(lambda: node.call("put_rail", rail=stage.stamped("after", 1)))
            healing_s = time.monotonic() - back_s
            stage.await_sending_leader(cluster)
            last_tick = feed.await_more()
        broken_takes = [node for node in cluster.nodes if not stage.rolls_its_first_take(node)]
    report.none("nodes on which playback stopped", still)
    report.at_most(f"frames that the output lost, of {last_tick - first_tick + 1}",
                   feed.lost(first_tick, last_tick), 0, timing=True)
    # Far beyond any delay in scheduling: the output had stopped.
    report.at_most("its longest silence", feed.longest_silence_s(first_tick, last_tick) * 1e3, 1000, " ms")
    report.none("packets of one tick that differ", feed.conflicts)
    report_renderers(report, [renderer])
    report.none(f"changes, of {len(refusals)}, that did not get NO_QUORUM",
                [reason for reason, _ in refusals if reason != "NO_QUORUM"])
    report.at_most("longest wait for NO_QUORUM", max(wait_s for _, wait_s in refusals), 2, " s", timing=True)
    report.figure("from etcd's start until every node takes changes", f"{healing_s:.2f} s")
    report.none("nodes on which the take did not go on", broken_takes)


def _try_changes(nodes, seconds):
    """Yields the reason for each refusal, and how long it took."""
    end_s = time.monotonic() + seconds
    # A refused change may yet happen, so neither touches the stage.
    changes = [("put_rail", {"rail": stage.stamped("during", 1)}),
               ("command", {"playback": "desk", "commands": [{"seek": {"time_s": 1}}]})]
    for (request, fields), node in itertools.cycle(itertools.product(changes, nodes)):
        began_s, reason = time.monotonic(), f"{node} acknowledged {request}"
        if began_s > end_s:
            return
        try:
            node.call(request, **fields)
        except Refused as error:
            reason = error.reason
        yield reason, time.monotonic() - began_s
        time.sleep(0.2)


def _plays(node):
    with JsonSocket(node) as connection:
        connection.send("watch_frames", playback=stage.STAGE)
        return connection.receive("frame")["time_s"] < connection.receive("frame")["time_s"]
