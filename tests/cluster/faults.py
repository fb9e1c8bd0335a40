"""Seeded faults of nodes and of etcd members. A seed fixes their kinds, their order and their lengths."""

import random
import time

from tests.support.cluster import await_true

_WAYS = "kill", "stop", "pause"
_PARTITIONS = "isolate", "part from nodes", "part from etcd", "split"


class Faults:
    """Deals from a shuffled deck of every way to fail, for a node and for an etcd member."""

    def __init__(self, cluster, seed, partitions, note):
        """`note` is given a line for each thing that is done."""
        self._cluster, self._random, self._note = cluster, random.Random(seed), note
        ways = _WAYS + _PARTITIONS * partitions
        self._cards = [(way, group) for way in ways for group in ("nodes", "etcd")]
        self._deck = []
        self.dealt = 0

    @property
    def dealt_every_kind(self):
        return self.dealt >= len(self._cards)

    def strike(self, at_once, longest_s):
        """Brings faults that overlap, and mends them. Returns their names, once there is a leader again."""
        leaders = {"nodes": self._cluster.await_leader(), "etcd": await_true(self._etcd_leader)}
        names, mends = [], []
        for _ in range(self._random.randint(*at_once)):
            way, group = self._deal()
            members = getattr(self._cluster, group)
            anyone = self._random.choice(members)
            victim = leaders[group] if self._random.random() < 0.6 else anyone
            # One that is down or paused already passes the fault on.
            awake = [each for each in (victim, *members) if each.running and not each.paused]
            if awake:
                names.append(f"{way}: {awake[0]}" + " (leader)" * (awake[0] is leaders[group]))
                self._note(names[-1])
                mends.append(self._bring(way, awake[0]))
            time.sleep(self._random.uniform(0, 0.3))
        time.sleep(self._random.uniform(0.2, longest_s))
        for mend in random.Random(self._random.random()).sample(mends, len(mends)):
            mend()
        self._note("mended")
        for member in self._cluster.nodes + self._cluster.etcd:
            assert member.running, f"{member} ended by itself, with status {member.process.returncode}"
        self._cluster.await_leader()
        return names

    def _deal(self):
        self._deck = self._deck or self._random.sample(self._cards, len(self._cards))
        self.dealt += 1
        return self._deck.pop()

    def _etcd_leader(self):
        return next((each for each in self._cluster.etcd if each.metrics()["etcd_server_is_leader"]), None)

    def _bring(self, way, victim):
        """Returns what mends it."""
        cluster = self._cluster
        if way in _WAYS:
            getattr(victim, way)()
            return victim.resume if way == "pause" else victim.start
        if way == "isolate":
            cluster.partition([victim])
        elif way == "split":
            # As when a machine that runs one of each loses its link.
            index = (cluster.nodes if victim in cluster.nodes else cluster.etcd).index(victim)
            cluster.partition([cluster.nodes[index], cluster.etcd[index]])
        else:
            group = cluster.nodes if way == "part from nodes" else cluster.etcd
            cluster.partition([victim], [each for each in group if each is not victim])
        return cluster.heal
