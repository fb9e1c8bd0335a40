"""The checker passes a sound history, and catches each fault that is planted in it."""

import copy
import tempfile
import unittest
from pathlib import Path

from tests.cluster.checker import DIFFERENT, LOST, REUSED, UNASKED, check
from tests.cluster.history import REFUSED, UNKNOWN, History, Operation, View


def sound_history():
    operations = [
        Operation("put", "a", 10, revision=1),
        Operation("edit", "a", 11, revision=2, expected=1),
        Operation("edit", "a", 12, expected=1, outcome=REFUSED),
        Operation("put", "a", 13, outcome=UNKNOWN),
        Operation("put", "a", 14, outcome=UNKNOWN),
        Operation("read", "a", 13, revision=3),
        Operation("put", "b", 15, revision=1),
        Operation("delete", "b", expected=1),
        Operation("label", "label", "old"),
        Operation("label", "label", "new"),
        Operation("note", "kept", "text"),
        Operation("note", "removed", "text"),
        Operation("note", "removed", None),
        Operation("cue", "desk", 1),
        Operation("cue", "desk", 2, outcome=UNKNOWN),
        Operation("cue", "desk", 3),
        Operation("cue", "desk", 4, outcome=REFUSED),
        Operation("roll", "stage", 1)]
    for second, operation in enumerate(operations):
        operation.began_s, operation.ended_s = second, second + 0.5
    view = View(revisions={"a": {"1": 10, "2": 11, "3": 13}, "b": {"1": 15}}, deleted=["b"],
                cells={"label": "new", "kept": "text", "desk": 3}, cuts={"desk": 2}, takes={"stage": [1]},
                rest={"frame": {"time_s": 1}})
    return History(operations, {"node1": view, "node2": view, "node3": view})


class Checker(unittest.TestCase):
    def setUp(self):
        self.history = sound_history()
        # A change to this is made on every node.
        self.view = self.history.views["node1"]

    def assert_finds(self, *kinds):
        findings = check(self.history)
        self.assertEqual({finding.kind for finding in findings}, set(kinds), findings)

    def test_a_sound_history_passes(self):
        self.assert_finds()

    def test_a_saved_history_comes_back_the_same(self):
        path = Path(self.enterContext(tempfile.TemporaryDirectory()), "history.json")
        self.history.save(path)
        self.assertEqual(History.load(path), self.history)

    def test_a_change_with_no_answer_may_take_effect_late(self):
        self.view.cells["desk"], self.view.cuts["desk"] = 2, 3
        self.assert_finds()

    def test_either_of_two_writes_at_once_may_win(self):
        self.history.operations.append(Operation("label", "label", "rival", began_s=9.2, ended_s=9.9))
        for winner in "new", "rival":
            self.view.cells["label"] = winner
            self.assert_finds()

    def test_a_lost_revision(self):
        del self.view.revisions["a"]["2"]
        self.assert_finds(LOST)

    def test_a_revision_that_was_read_and_then_lost(self):
        del self.view.revisions["a"]["3"]
        self.assert_finds(LOST)

    def test_a_lost_delete(self):
        self.view.deleted.clear()
        self.assert_finds(LOST)

    def test_a_lost_delete_that_a_later_edit_hides(self):
        self.history.operations.append(Operation("edit", "b", 16, revision=2, expected=1))
        self.view.revisions["b"]["2"] = 16
        self.view.deleted.clear()
        self.assert_finds(LOST)

    def test_an_edit_that_passes_over_a_revision(self):
        self.history.operations.append(Operation("edit", "a", 16, revision=4, expected=2))
        self.view.revisions["a"]["4"] = 16
        self.assert_finds(LOST)

    def test_a_label_that_goes_back(self):
        self.view.cells["label"] = "old"
        self.assert_finds(LOST)

    def test_a_lost_note(self):
        del self.view.cells["kept"]
        self.assert_finds(LOST)

    def test_a_removed_note_that_comes_back(self):
        self.view.cells["removed"] = "text"
        self.assert_finds(LOST)

    def test_a_lost_command_that_a_later_one_hides(self):
        self.view.cuts["desk"] = 1
        self.assert_finds(LOST)

    def test_a_lost_take(self):
        self.view.takes["stage"].clear()
        self.assert_finds(LOST)

    def test_a_number_given_to_two_clients(self):
        self.history.operations.append(Operation("put", "b", 16, revision=1))
        self.view.revisions.clear()
        self.assert_finds(REUSED, LOST)

    def test_a_number_that_was_read_and_then_given_again(self):
        self.view.revisions["a"]["3"] = 14
        self.assert_finds(REUSED)

    def test_a_put_made_twice(self):
        self.view.revisions["a"]["4"] = 13
        self.assert_finds(UNASKED)

    def test_a_refused_edit_that_was_made(self):
        self.view.revisions["a"]["4"] = 12
        self.assert_finds(UNASKED)

    def test_a_refused_command_that_was_made(self):
        self.view.cells["desk"] = 4
        self.assert_finds(UNASKED)

    def test_a_cut_that_nobody_asked_for(self):
        self.view.cuts["desk"] = 4
        self.assert_finds(UNASKED)

    def test_a_delete_that_nobody_asked_for(self):
        self.view.deleted.append("a")
        self.assert_finds(UNASKED)

    def test_nodes_that_differ_on_a_change_with_no_answer(self):
        odd = self.history.views["node3"] = copy.deepcopy(self.view)
        odd.revisions["a"]["4"] = 14
        self.assert_finds(DIFFERENT)

    def test_nodes_that_differ_on_a_frame(self):
        odd = self.history.views["node2"] = copy.deepcopy(self.view)
        odd.rest["frame"]["time_s"] = 2
        self.assert_finds(DIFFERENT)


if __name__ == "__main__":
    unittest.main()
