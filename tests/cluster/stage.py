"""A playback that rolls a take, with an output, for faults to be tried on."""

from tests.support.cluster import await_true

STAGE = "stage"
RATE_HZ = 60
# Longer than any run, at a metre a second.
LENGTH_M = 100_000


def stamped(name, stamp):
    """A straight rail whose height tells which change wrote it."""
    return {"name": name, "points": [{"position": [x, 0, stamp]} for x in (0, LENGTH_M)]}


def roll(node, feed):
    """Puts the rail with the stamp 0, and returns once `feed` has packets of its first take."""
    node.call("put_rail", rail=stamped(STAGE, 0))
    node.call("add_output", output={"playback": STAGE, "destination": feed.url, "rate": RATE_HZ})
    node.call("command", playback=STAGE, commands=[{"configure": {"set": {"slate": "1A"}}}, {"play": {}}])
    feed.await_more()


def rolls_its_first_take(node):
    takes = node.call("list_takes", playback=STAGE)["takes"]
    return [(take["number"], take["state"]) for take in takes] == [("1", "rolling")]


def await_sending_leader(cluster):
    """Returns it, once every node sees all the others up, and it alone sending."""
    def settled():
        leader = cluster.await_leader()
        expected = {(node.name, "up", node is leader) for node in cluster.nodes}
        views = [node.call("get_cluster")["nodes"] for node in cluster.nodes]
        return all({(each["name"], each["state"], each["sending"]) for each in view} == expected
                   for view in views) and leader
    return await_true(settled)
