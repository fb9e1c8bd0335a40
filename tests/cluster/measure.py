"""Tries a cluster of real nodes and etcd members, and prints each figure against its goal.

It fails if a goal is missed, unless that goal depends on the machine's speed.
"""

import argparse
import random
import signal
import sys

from tests.cluster.failover import measure_failover
from tests.cluster.fault_run import run_faults
from tests.cluster.latency import measure_latency
from tests.cluster.outage import measure_outage
from tests.cluster.report import Report
from tests.cluster.viewers import measure_viewers
from tests.support.network import enter_private_network

NAMES = "faults", "kill", "pause", "stop", "outage", "latency", "viewers"


def positive(kind):
    def number(text):
        if not 0 < (value := kind(text)) < float("inf"):
            raise ValueError
        return value
    return number


def parse_options():
    parser = argparse.ArgumentParser("scripts/test-cluster", description=__doc__)
    parser.add_argument("minutes", nargs="?", type=positive(float), default=10, metavar="MINUTES",
                        help="of the fault run; default 10")
    parser.add_argument("--run", type=lambda text: text.split(","), default=["faults"], metavar="NAMES",
                        help=f"all, or some of {', '.join(NAMES)}, with commas between; default faults")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), metavar="N",
                        help="of the fault run; default random")
    for name, kind, default, what in (("failovers", int, 50, "for each of kill, pause and stop"),
                                      ("outage-s", float, 60, "how long etcd is down"),
                                      ("commands", int, 300, "from each node, for latency"),
                                      ("viewers", int, 1000, "on one node"),
                                      ("viewing-s", float, 20, "how long they are measured")):
        parser.add_argument(f"--{name}", type=positive(kind), default=default, metavar="N",
                            help=f"{what}; default {default}")
    options = parser.parse_args()
    options.run = NAMES if options.run == ["all"] else options.run
    if unknown := set(options.run) - set(NAMES):
        parser.error(f"--run has {', '.join(unknown)}; it takes all, or some of {', '.join(NAMES)}")
    return options


def main():
    options, report = parse_options(), Report()
    if "faults" in options.run and not enter_private_network():
        sys.exit("the fault run needs network namespaces and nftables: run it as root, or allow "
                 "`unshare --map-root-user --net`")
    # So that all that was started is stopped.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    runs = {"faults": lambda: run_faults(report, options.minutes * 60, options.seed, partitions=True),
            "kill": lambda: measure_failover(report, "kill", options.failovers),
            "pause": lambda: measure_failover(report, "pause", options.failovers),
            "stop": lambda: measure_failover(report, "stop", options.failovers),
            "outage": lambda: measure_outage(report, options.outage_s),
            "latency": lambda: measure_latency(report, options.commands),
            "viewers": lambda: measure_viewers(report, options.viewers, options.viewing_s)}
    try:
        for name in options.run:
            runs[name]()
    except KeyboardInterrupt:
        sys.exit("interrupted")
    if report.failures:
        sys.exit(f"failed: {'; '.join(report.failures)}")


if __name__ == "__main__":
    main()
