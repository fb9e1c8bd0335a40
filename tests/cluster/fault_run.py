"""Faults under load, and the checker over what happened."""

import shutil
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from tests.cluster import checker, stage
from tests.cluster.faults import Faults
from tests.cluster.feed import Feed
from tests.cluster.history import History
from tests.cluster.views import read_views
from tests.cluster.workload import KINDS, Workload
from tests.support.cluster import Cluster, await_true

_SETTLING_TRIES = 4
_WORST_SHOWN = 12


class _Toll(NamedTuple):
    """What faults that were in force together did to the output."""

    faults: list
    lost: int
    at_odds: int


def run_faults(report, seconds, seed, partitions, at_once=(1, 3), longest_s=6):
    """Goes on for `seconds`, and until every kind of fault and of change has been seen.

    After a failure, the history and the logs are kept in a folder, which is named.
    """
    report.title(f"Faults for {seconds:g} s with the seed {seed}")
    if not partitions:
        report.line("no partitions: network namespaces with nftables cannot be made here")
    history, tolls = History([], {}), []
    with Cluster(etcd=3, node_arguments=["--keep-revisions=1000000"], namespaces=partitions) as cluster:
        passed = False
        try:
            with Feed(cluster.own_address) as feed:
                stage.roll(cluster.nodes[0], feed)
                first_tick = feed.await_more()
                with Workload(cluster.nodes, seed) as workload:
                    history.operations = workload.operations
                    faults = Faults(cluster, seed, partitions, lambda text: history.faults.append(
                        f"{time.strftime('%T')} {time.monotonic() - workload.began_s:.2f} s: {text}"))
                    while time.monotonic() < workload.began_s + seconds or not faults.dealt_every_kind:
                        from_tick, conflicts = feed.last_tick, len(feed.conflicts)
                        names = faults.strike(at_once, longest_s)
                        _await_changes(workload)
                        lost = feed.lost(from_tick, feed.await_more())
                        tolls.append(_Toll(names, lost, len(feed.conflicts) - conflicts))
                    await_true(lambda: {each.kind for each in workload.acknowledged()} == KINDS)
                last_tick = feed.await_more()
            # It has no cache, so it shows what etcd holds.
            cluster.add_node("newcomer")
            findings = _settle_and_check(cluster, history)
            outcomes = Counter(each.outcome for each in history.operations if each.kind != "read")
            report.figure("faults", faults.dealt)
            report.figure("changes", ", ".join(f"{count} {outcome}" for outcome, count in outcomes.items()))
            report.figure("output", f"{feed.lost(first_tick, last_tick)} of {last_tick - first_tick + 1} "
                          f"ticks lost, {feed.duplicates} packets repeated, {len(feed.conflicts)} at odds")
            _report_tolls(report, tolls)
            for kind in checker.KINDS:
                report.none(kind, [finding.detail for finding in findings if finding.kind == kind])
            report.none("refusals that no race explains", workload.unfair_refusals())
            passed = not findings and not workload.unfair_refusals()
        finally:
            if not passed:
                report.line(f"the history and the logs are in {_keep(cluster, history)}")


def _report_tolls(report, tolls):
    single = [toll for toll in tolls if len(toll.faults) == 1]
    report.figure(f"output, in the {len(single)} faults that came alone",
                  f"at most {max((toll.lost for toll in single), default=0)} ticks lost, "
                  f"{sum(toll.at_odds for toll in single)} packets at odds")
    for toll in sorted(tolls, key=lambda toll: -toll.lost - toll.at_odds)[:_WORST_SHOWN]:
        if toll.lost or toll.at_odds:
            report.line(f"{toll.lost} lost and {toll.at_odds} at odds under {'; '.join(toll.faults)}")


def _await_changes(workload):
    """Until every node has taken one more."""
    since, names = len(workload.operations), {node.name for node in workload.nodes}
    await_true(lambda: {each.node for each in workload.acknowledged(since) if each.kind != "read"} == names)


def _settle_and_check(cluster, history):
    """A nudge or a request that timed out may still be on its way, so nodes that differ get more time."""
    rails = {each.name for each in history.operations if each.kind == "put"}
    for _ in range(_SETTLING_TRIES):
        time.sleep(1)
        leader = cluster.await_leader()
        commit = _commit(leader)
        await_true(lambda: all(_commit(node) >= commit for node in cluster.nodes))
        history.views = read_views(cluster.nodes, rails)
        findings = checker.check(history)
        if all(finding.kind != checker.DIFFERENT for finding in findings):
            break
    return findings


def _commit(node):
    commits = {each["name"]: int(each["commit"]) for each in node.call("get_cluster")["nodes"]}
    return commits[node.name]


def _keep(cluster, history):
    folder = Path(tempfile.mkdtemp(prefix="camrail-faults-"))
    history.save(folder / "history.json")
    (folder / "faults.log").write_text("".join(f"{line}\n" for line in history.faults))
    for log in cluster.folder.glob("*.log"):
        shutil.copy(log, folder)
    return folder
