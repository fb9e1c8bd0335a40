"""What viewers on a node that is not the leader cost that node, the leader and etcd."""

import re
import resource
import socket
import struct
import threading
import time
from contextlib import ExitStack, contextmanager, nullcontext
from typing import NamedTuple

from tests.cluster import stage
from tests.cluster.feed import Feed
from tests.cluster.followers import follow, package
from tests.support.cluster import Cluster, await_true
from tests.support.daemon import TIMEOUT_S

# A ClientMessage with the id 1 and `watch_frames` of the stage, which is at 60 Hz by default.
_WATCH = b"\x08\x01\xa2\x02\x07\x0a\x05stage"
# Requests on timers fall on either side of a window's ends.
_SPARE_REQUESTS_A_SECOND = 2
# CPU time varies from one window to the next by about this much.
_SPARE_CPU = 1.25


class Cost(NamedTuple):
    """All are for each second, but for the memory."""

    leader_cpu_s: float
    etcd_cpu_s: float
    node_cpu_s: float
    node_frames: float
    etcd_requests: float
    node_memory_bytes: int


def measure_viewers(report, count, seconds):
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    package()
    with Cluster(etcd=3) as cluster, Feed(cluster.own_address) as feed:
        stage.roll(cluster.nodes[0], feed)
        leader = stage.await_sending_leader(cluster)
        # A node for each kind, so that the second does not use memory that the first has freed.
        others = [node for node in cluster.nodes if node is not leader]
        kinds = {"followers": _followers, "subscribers to frames at 60 Hz": _subscribers}
        for node, (kind, crowd) in zip(others, kinds.items()):
            report.title(f"{count} {kind} on a node that is not the leader, for {seconds:g} s")
            idle = _cost(cluster, leader, node, seconds, nullcontext())
            busy = _cost(cluster, leader, node, seconds, crowd(node, count))
            assert stage.await_sending_leader(cluster) is leader, "the leader changed"
            _report(report, count, idle, busy)
            if crowd is _subscribers:
                report.figure("frames that each got", f"{busy.node_frames / count:.1f} a second")


def _report(report, count, idle, busy):
    for who, without, with_them in (("the leader", idle.leader_cpu_s, busy.leader_cpu_s),
                                    ("etcd", idle.etcd_cpu_s, busy.etcd_cpu_s)):
        report.at_most(f"CPU of {who}, against {without:.2%} with none", with_them * 100,
                       without * 100 * _SPARE_CPU, "%", timing=True)
    report.at_most(f"etcd's requests a second, against {idle.etcd_requests:.2f} with none",
                   busy.etcd_requests, idle.etcd_requests + _SPARE_REQUESTS_A_SECOND)
    report.figure(f"CPU of their node, against {idle.node_cpu_s:.2%} with none", f"{busy.node_cpu_s:.2%}")
    report.figure("its CPU for each viewer",
                  f"{(busy.node_cpu_s - idle.node_cpu_s) / count * 1e6:.1f} us a second")
    report.figure("its memory for each viewer",
                  f"{(busy.node_memory_bytes - idle.node_memory_bytes) / count / 1024:.1f} KiB")


def _cost(cluster, leader, node, seconds, crowd):
    """etcd's requests are counted from before the crowd comes, and the rest once it is there."""
    def counters():
        frames = re.search(rb"^camrail_frames_sent_total (\S+)", node.fetch("GET", "/metrics"), re.MULTILINE)
        return leader.cpu_s(), sum(each.cpu_s() for each in cluster.etcd), node.cpu_s(), float(frames[1])

    requests, coming_s = _etcd_requests(cluster), time.monotonic()
    with crowd:
        before, began_s = counters(), time.monotonic()
        time.sleep(seconds)
        rates = [(last - first) / (time.monotonic() - began_s) for first, last in zip(before, counters())]
        requests = (_etcd_requests(cluster) - requests) / (time.monotonic() - coming_s)
        return Cost(*rates, requests, node.memory_bytes())


def _etcd_requests(cluster):
    """Calls, and messages on streams."""
    total = sum(value for member in cluster.etcd for name, value in member.metrics().items()
                if name.startswith("grpc_server_msg_received_total"))
    assert total, "etcd counts no requests"
    return total


@contextmanager
def _followers(node, count):
    with ExitStack() as stack:
        followers = [stack.enter_context(follow([node])) for _ in range(count)]
        for follower in followers:
            await_true(lambda: follower.frame_at() is not None)
        yield
        linked = sum(follower.status.link == "connected" for follower in followers)
        assert linked == count, f"only {linked} followers stayed"


@contextmanager
def _subscribers(node, count):
    host, port = node.addresses["tcp"].rsplit(":", 1)
    ending, dropped = threading.Event(), set()

    def drain():
        while not ending.wait(0.25):
            for connection in connections:
                try:
                    if not connection.recv(1 << 20):
                        dropped.add(connection)
                except OSError:
                    dropped.add(connection)

    with ExitStack() as stack:
        connections = [stack.enter_context(socket.create_connection((host, int(port)), TIMEOUT_S))
                       for _ in range(count)]
        for connection in connections:
            connection.sendall(struct.pack(">I", len(_WATCH)) + _WATCH)
        reader = threading.Thread(target=drain)
        reader.start()
        stack.callback(reader.join)
        stack.callback(ending.set)
        await_true(lambda: sum(each["subscriptions"] for each in node.call("get_status")["clients"]) >= count)
        yield
        assert not dropped, f"{len(dropped)} subscribers were dropped"
