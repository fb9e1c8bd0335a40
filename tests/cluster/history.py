"""What the clients of a fault run asked and were told, and what each node held in the end."""

import json
from dataclasses import asdict, dataclass, field

ACKNOWLEDGED = "acknowledged"
# It did not happen.
REFUSED = "refused"
# It may have happened, at any time after it began.
UNKNOWN = "unknown"


@dataclass
class Operation:
    """`kind` says what the other fields mean:

    put     gave the rail `name` the stamp `value`, as `revision`
    edit    the same, if `expected` was the latest
    delete  deleted the rail `name`, if `expected` was the latest
    read    saw the stamp `value` in `revision`
    label, note, create, queue, cue
            set the cell `name` to `value`, or cleared it with None. A cue also makes one cut
    roll    played or paused the playback `name`, whose last take was then `value`
    nudge   promises nothing
    """

    kind: str
    name: str
    value: object = None
    revision: int = 0
    expected: int = 0
    outcome: str = ACKNOWLEDGED
    began_s: float = 0
    ended_s: float = 0
    node: str = ""
    reason: str = ""


@dataclass
class View:
    """All that one node holds."""

    # For each name, the stamp of each revision. The numbers are text, as in JSON.
    revisions: dict = field(default_factory=dict)
    deleted: list = field(default_factory=list)
    cells: dict = field(default_factory=dict)
    # By the name of a playback's cue cell.
    cuts: dict = field(default_factory=dict)
    # The numbers, for each playback.
    takes: dict = field(default_factory=dict)
    # What need only be the same on every node.
    rest: dict = field(default_factory=dict)


@dataclass
class History:
    operations: list
    # By node.
    views: dict
    # For people: when each began and ended.
    faults: list = field(default_factory=list)

    def save(self, path):
        path.write_text(json.dumps(asdict(self), indent=1))

    @classmethod
    def load(cls, path):
        saved = json.loads(path.read_text())
        return cls([Operation(**fields) for fields in saved["operations"]],
                   {node: View(**fields) for node, fields in saved["views"].items()}, saved["faults"])
