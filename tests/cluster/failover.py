"""What an output, a follower and an operator see when the sending leader goes in mid-take."""

import statistics
import time
from collections import Counter

from tests.cluster import stage
from tests.cluster.feed import Feed
from tests.cluster.followers import Renderer, package, report_renderers
from tests.support.cluster import Cluster, await_true

_TITLES = {"kill": "kill -9", "pause": "SIGSTOP, as in a loss of power,", "stop": "A clean stop"}
# Longer than a follower takes to begin a correction of its clock, and to finish a small one.
_AFTERMATH_S = 1
# A command may wait on the leader that has gone, so the operator tries again this soon.
_PATIENCE_S = 0.25


def measure_failover(report, way, count):
    """`way` is "kill", "pause" or "stop"."""
    report.title(f"{_TITLES[way]} of the sending leader in mid-take, {count} times")
    package()
    with Cluster(etcd=3) as cluster, Feed(cluster.own_address) as feed:
        stage.roll(cluster.nodes[0], feed)
        cluster.nodes[0].call("create_playback", name="desk", source=stage.STAGE)
        with Renderer(cluster.nodes, "throughout") as throughout:
            rounds = [_fail_over(cluster, feed, way) for _ in range(count)]
        stage.await_sending_leader(cluster)
        broken_takes = [node for node in cluster.nodes if not stage.rolls_its_first_take(node)]
        late = cluster.nodes[0].call("list_outputs")["outputs"][0]["missed_frames"]
    ticks, outages_s, renderers = zip(*rounds)
    lost = [feed.lost(*span) for span in ticks]
    report.figure("frames that the output lost", ", ".join(
        f"{frames} in {times} of {count}" for frames, times in sorted(Counter(lost).items())))
    report.at_most("most frames that it lost", max(lost), 0 if way == "stop" else 2, timing=way != "stop")
    report.figure("ticks that a sender was too late for", late)
    silence_s = max(feed.longest_silence_s(*span) for span in ticks)
    report.figure("its longest silence", f"{silence_s * 1e3:.1f} ms")
    report.figure("packets that came twice", feed.duplicates)
    report.none("packets of one tick that differ", feed.conflicts)
    report_renderers(report, [throughout, *renderers])
    report.figure("until a command works, median", f"{statistics.median(outages_s):.3f} s")
    report.at_most("until a command works, longest", max(outages_s), 3, " s", timing=True)
    report.none("nodes on which the take did not go on", broken_takes)


def _fail_over(cluster, feed, way):
    """Returns the first and last ticks, which include the node's return; the outage; and a `Renderer`."""
    leader = stage.await_sending_leader(cluster)
    others = [node for node in cluster.nodes if node is not leader]
    with Renderer([leader, *others], "on the leader") as renderer:
        await_true(lambda: renderer.is_linked([leader]))
        first_tick = feed.await_more()
        # So that the faults fall at every phase of a tick.
        time.sleep(first_tick % 17 / 1000)
        struck_s = time.monotonic()
        getattr(leader, way)()
        await_true(lambda: others[0].call("command", timeout_s=_PATIENCE_S, playback="desk",
                                          commands=[{"seek": {"time_s": 1}}]))
        outage_s = time.monotonic() - struck_s
        await_true(lambda: renderer.is_linked(others))
        time.sleep(_AFTERMATH_S)
    leader.kill()
    leader.start()
    stage.await_sending_leader(cluster)
    return (first_tick, feed.await_more()), outage_s, renderer
