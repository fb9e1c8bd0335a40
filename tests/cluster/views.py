"""Reads all that each node holds, once the show has come to rest."""

from contextlib import ExitStack

from tests.cluster.history import View
from tests.cluster.stage import STAGE
from tests.cluster.workload import stamp_of
from tests.support.cluster import Refused
from tests.support.json_socket import JsonSocket


def read_views(nodes, rails):
    """A `View` for each node's name. `rails` are the names that may have been put."""
    views = {node.name: View() for node in nodes}
    for node in nodes:
        _read_rails(node, rails, views[node.name])
        _read_playbacks(node, views[node.name])
    for node, frame in zip(nodes, _frames_of_one_tick(nodes)):
        views[node.name].rest["frame"] = frame
    return views


def _listed(node, request, key, /, **fields):
    page = {"next_page_token": ""}
    while True:
        page = node.call(request, page_token=page["next_page_token"], **fields)
        yield from page.get(key, [])
        if not page.get("next_page_token"):
            return


def _read_rails(node, rails, view):
    present = view.rest["rails"] = {info["name"]: info for info in _listed(node, "list_rails", "rails")}
    for name in sorted({*rails, *present}):
        try:
            revisions = list(_listed(node, "list_revisions", "revisions", name=name))
        except Refused as error:
            if error.status != 404:
                raise
            continue
        if name not in present:
            view.deleted.append(name)
        view.revisions[name] = {}
        with JsonSocket(node) as connection:
            for revision in revisions:
                number = revision["revision"]
                connection.send("get_rail", name=name, revision=number)
                view.revisions[name][number] = stamp_of(connection.receive("get_rail")["rail"])
                view.rest[f"{name}/stored/{number}"] = revision["stored_unix_ms"]
                if revision.get("label"):
                    view.cells[f"{name}/label/{number}"] = revision["label"]
        for note in node.call("list_notes", name=name).get("notes", []):
            view.cells[f"{name}/note/{note['id']}"] = note["text"]
            view.rest[f"{name}/note/{note['id']}"] = note


def _read_playbacks(node, view):
    for listed in _listed(node, "list_playbacks", "playbacks"):
        name = listed["name"]
        with JsonSocket(node) as connection:
            connection.send("watch_playback", playback=name)
            state = connection.receive("state")
        # How much of the past a subscriber gets depends on when it asks.
        leg = state["legs"][-1]
        leg["version"] = state["versions"][leg["version"]]
        view.rest[name] = {"leg": leg, **{key: state.get(key) for key in
                                          ("mode", "settings", "queue", "nudge", "take", "recording")}}
        if name == state["source"]:
            continue
        view.cells[f"{name}/source"], view.cuts[f"{name}/cue"] = state["source"], int(leg["cut"])
        if state["settings"]["rate"] != 1:
            view.cells[f"{name}/cue"] = state["settings"]["rate"]
        for queued in state.get("queue", []):
            view.cells[f"{name}/queue/{queued['effective_ns']}"] = queued["description"]
    takes = list(_listed(node, "list_takes", "takes", playback=STAGE))
    view.takes[STAGE] = [int(take["number"]) for take in takes]
    for take in takes:
        if take["state"] == "rolling":
            take.update(end_ns=None, end_timecode=None)
        view.rest[f"{STAGE}/take/{take['number']}"] = take
    view.rest["outputs"] = [status["output"] for status in node.call("list_outputs")["outputs"]]
    view.rest["clock_id"] = node.call("hello")["clock_id"]


def _frames_of_one_tick(nodes):
    with ExitStack() as stack:
        connections = [stack.enter_context(JsonSocket(node)) for node in nodes]
        for connection in connections:
            connection.send("watch_frames", playback=STAGE, rate=10)
        frames = [connection.receive("frame") for connection in connections]
        while len(set(ticks := [int(frame["tick"]) for frame in frames])) > 1:
            assert max(ticks) - min(ticks) < 600, f"the nodes' clocks are a minute apart: {ticks}"
            behind = ticks.index(min(ticks))
            frames[behind] = connections[behind].receive("frame")
        return frames
