"""How long a command takes from any node to all, against etcd's own put."""

import statistics
import time
from contextlib import ExitStack

import grpc

from tests.cluster import stage
from tests.support.cluster import Cluster
from tests.support.daemon import TIMEOUT_S
from tests.support.json_socket import JsonSocket

# etcd's PutRequest: the key "probe", and 200 bytes. It goes by gRPC, since the JSON gateway is slower.
_PUT = b"\x0a\x05probe\x12\xc8\x01" + bytes(200)
# So that nothing is left of one measurement when the next begins.
_REST_S = 0.01


def measure_latency(report, count):
    report.title(f"A command from each node until a watcher on every node has it, {count} times each")
    with Cluster(etcd=3) as cluster, ExitStack() as stack:
        cluster.nodes[0].call("put_rail", rail=stage.stamped(stage.STAGE, 0))
        leader = cluster.await_leader()
        desks, watchers, puts = {}, [], []
        for node, member in zip(cluster.nodes, cluster.etcd):
            # A node answers a change once it has it, and so all before it.
            node.call("command", playback=stage.STAGE, commands=[{"play": {}}])
            desks[node] = stack.enter_context(JsonSocket(node))
            watchers.append(stack.enter_context(JsonSocket(node)))
            watchers[-1].send("watch_playback", playback=stage.STAGE)
            watchers[-1].receive("state")
            channel = grpc.insecure_channel(member.address, [("grpc.enable_http_proxy", 0)])
            puts.append(stack.enter_context(channel).unary_unary("/etcdserverpb.KV/Put"))
        puts_s, commands_s = [], {node: [] for node in desks}
        for _ in range(count):
            for (node, desk), put in zip(desks.items(), puts):
                puts_s.append(_timed(lambda: put(_PUT, timeout=TIMEOUT_S)))
                commands_s[node].append(_timed(lambda: _command(desk, watchers, 1 + len(puts_s) / 2**20)))
                desk.receive("command")
    every_s = [each for times_s in commands_s.values() for each in times_s]
    report.figure("etcd's put of 200 bytes", _spread(puts_s))
    for node, times_s in commands_s.items():
        report.figure(f"a command from {node}" + " (leader)" * (node is leader), _spread(times_s))
    report.figure("a command from any", _spread(every_s))
    report.at_most("ratio of the medians", statistics.median(every_s) / statistics.median(puts_s), 3,
                   timing=True)


def _command(desk, watchers, rate):
    desk.send("command", playback=stage.STAGE, commands=[{"configure": {"set": {"rate": rate}}}])
    for watcher in watchers:
        while watcher.receive("state")["settings"]["rate"] != rate:
            pass


def _timed(action):
    time.sleep(_REST_S)
    began_s = time.monotonic()
    action()
    return time.monotonic() - began_s


def _spread(times_s):
    slow_s = sorted(times_s)[len(times_s) * 99 // 100]
    return f"median {statistics.median(times_s) * 1e3:.2f} ms, 99th percentile {slow_s * 1e3:.2f} ms"
