"""The guide to a day on a stage, followed as it is written."""

import json
import tempfile
import unittest

from tests.support.guide import Guide


class StageGuide(unittest.TestCase):
    def test_from_a_recording_to_a_take(self):
        guide = self.enterContext(Guide(self.enterContext(tempfile.TemporaryDirectory())))
        printed = guide.follow("docs/stage.md")
        first, second = map(json.loads, guide.shell("camrail takes push --format jsonl").splitlines())
        self.assertEqual((first["circled"], first["nudged"], second["circled"], second["nudged"]),
                         (False, False, True, True))
        self.assertIn(f"waits for {second['start_timecode']}", printed)
        self.assertIn("push-take-2: revision 1", printed)


if __name__ == "__main__":
    unittest.main()
