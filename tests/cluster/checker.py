"""Finds in a `History` what a cluster must never do. Run by itself, it checks a saved one."""

import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from tests.cluster.history import ACKNOWLEDGED, REFUSED, UNKNOWN, History

LOST = "acknowledged changes lost"
REUSED = "revision numbers used twice"
DIFFERENT = "differences between nodes"
UNASKED = "changes made twice, unasked or though refused"
KINDS = LOST, REUSED, DIFFERENT, UNASKED

_STORING = "put", "edit"
_SETTING = "label", "note", "create", "queue", "cue"


class Finding(NamedTuple):
    kind: str
    detail: str


def check(history):
    """Every `Finding`. One that holds on several nodes is given once."""
    operations = history.operations
    findings = [*_reused_numbers(operations), *_forgotten_deletes(operations), *_differences(history.views)]
    for view in history.views.values():
        for rule in _revisions, _deletions, _cells, _cuts, _takes:
            findings += rule(operations, view)
    return list(dict.fromkeys(findings))


def _select(operations, kinds, outcomes=(ACKNOWLEDGED,)):
    return [each for each in operations if each.kind in kinds and each.outcome in outcomes]


def _by_name(operations):
    groups = defaultdict(list)
    for operation in operations:
        groups[operation.name].append(operation)
    return groups


def _reused_numbers(operations):
    first = {}
    for operation in _select(operations, (*_STORING, "read")):
        other = first.setdefault((operation.name, operation.revision), operation)
        if other.value != operation.value:
            yield Finding(REUSED, f"{other} and {operation}")


def _forgotten_deletes(operations):
    """Once a revision has been edited or deleted it is never the latest again, so only one may succeed."""
    first = {}
    for operation in _select(operations, ("edit", "delete")):
        other = first.setdefault((operation.name, operation.expected), operation)
        if other is not operation:
            yield Finding(LOST, f"one of {other} and {operation}")
        elif operation.kind == "edit" and operation.revision != operation.expected + 1:
            yield Finding(LOST, f"what came before {operation}")


def _revisions(operations, view):
    for operation in _select(operations, (*_STORING, "read")):
        stamp = view.revisions.get(operation.name, {}).get(str(operation.revision))
        if stamp != operation.value:
            yield Finding(LOST if stamp is None else REUSED, f"{operation} is now {stamp}")
    unused = {(each.name, each.value) for each in _select(operations, _STORING, (ACKNOWLEDGED, UNKNOWN))}
    for name, stamps in view.revisions.items():
        for revision, stamp in stamps.items():
            if (name, stamp) not in unused:
                yield Finding(UNASKED, f"revision {revision} of {name} has the stamp {stamp}")
            unused.discard((name, stamp))


def _deletions(operations, view):
    deletes = _by_name(_select(operations, ("delete",), (ACKNOWLEDGED, UNKNOWN)))
    for name, stamps in view.revisions.items():
        latest = max(map(int, stamps), default=0)
        outcomes = {each.outcome for each in deletes[name] if each.expected == latest}
        if name in view.deleted and not outcomes:
            yield Finding(UNASKED, f"{name} is deleted at revision {latest}")
        if name not in view.deleted and ACKNOWLEDGED in outcomes:
            yield Finding(LOST, f"the delete of {name} at revision {latest}")


def _cells(operations, view):
    """A cell holds what a write gave it, unless an acknowledged write began after that one had ended."""
    writes = _by_name(_select(operations, _SETTING, (ACKNOWLEDGED, UNKNOWN)))
    for name in sorted(writes.keys() | view.cells.keys()):
        value = view.cells.get(name)
        sources = [each for each in writes[name] if each.value == value]
        last = max(_select(writes[name], _SETTING), key=lambda each: each.began_s, default=None)
        if value is not None and not sources:
            yield Finding(UNASKED, f"{name} is {value}")
        elif last and not any(each.outcome == UNKNOWN or each.ended_s >= last.began_s for each in sources):
            yield Finding(LOST, f"{last} is now {value}")


def _cuts(operations, view):
    """A cell shows only the last cue, but the count of cuts shows them all."""
    for name, cues in _by_name(_select(operations, ("cue",), (ACKNOWLEDGED, UNKNOWN, REFUSED))).items():
        least = sum(each.outcome == ACKNOWLEDGED for each in cues)
        most = sum(each.outcome != REFUSED for each in cues)
        if not least <= (cuts := view.cuts.get(name, 0)) <= most:
            yield Finding(LOST if cuts < least else UNASKED, f"{name} has {cuts} cuts, not {least} to {most}")


def _takes(operations, view):
    for operation in _select(operations, ("roll",)):
        if operation.value and operation.value not in view.takes.get(operation.name, []):
            yield Finding(LOST, f"take {operation.value} of {operation.name}")


def _differences(views):
    (first, expected), *others = views.items()
    for node, view in others:
        for path, one, other in _unequal("", vars(expected), vars(view)):
            yield Finding(DIFFERENT, f"{path} is {one} on {first} and {other} on {node}")


def _unequal(path, one, other):
    if isinstance(one, dict) and isinstance(other, dict):
        for key in sorted(one.keys() | other.keys()):
            yield from _unequal(f"{path}/{key}", one.get(key), other.get(key))
    elif one != other:
        yield path, one, other


if __name__ == "__main__":
    found = check(History.load(Path(sys.argv[1])))
    for finding in found:
        print(*finding, sep=": ")
    sys.exit(bool(found))
