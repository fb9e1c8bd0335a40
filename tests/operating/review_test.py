"""Notes, the review token, and camera files through the daemon."""

import base64
import json
import tempfile
import unittest
from pathlib import Path

from tests.support.connections import fetch
from tests.support.credentials import Credentials
from tests.support.daemon import BUILD, ROOT, Daemon, run

DOLLY = ROOT / "client_examples/rails/dolly.json"
REVIEW = "review-0123456789abcdef"


class Review(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.keys = self.enterContext(Credentials())
        (self.folder / "review.token").write_text(REVIEW)
        self.daemon = self.enterContext(
            Daemon(DOLLY, *self.keys.token_options, "--review-token-file", self.folder / "review.token"))

    def ask(self, method, path, body=None, token=None):
        text = None if body is None else json.dumps(body)
        status, answer = fetch(self.daemon, method, f"/v1/{path}", text, token or self.keys.control)
        return status, json.loads(answer)

    def notes(self, *options):
        return self.daemon.camrail("notes", "dolly", "--token-file", self.keys.control_file, *options)

    def test_a_reviewer_may_add_notes_and_change_nothing_else(self):
        note = {"id": 5, "time_s": 2, "text": "Slower"}
        self.assertEqual(self.ask("GET", "hello", token=REVIEW)[1]["role"], "review")
        self.assertEqual(self.ask("POST", "rails/dolly/notes", note, self.keys.view)[0], 403)
        self.assertEqual(self.ask("POST", "rails/dolly/notes", note, REVIEW)[1]["revision"], "1")
        for method, path in (("DELETE", "rails/dolly/notes?id=5"), ("DELETE", "rails/dolly"),
                             ("POST", "playbacks/dolly/play"), ("POST", "calls/import_file")):
            self.assertEqual(self.ask(method, path, token=REVIEW)[0], 403, path)

    def test_notes_are_in_order_added_once_and_outlast_a_crash(self):
        for _ in range(2):
            self.ask("POST", "rails/dolly/notes", {"id": 77, "time_s": 9, "text": "late"}, REVIEW)
        self.notes("--add", "early", "--time=1.5")
        self.daemon.crash()
        listed = [json.loads(line) for line in self.notes("--format=jsonl").splitlines()]
        self.assertEqual([(note["time_s"], note["text"]) for note in listed], [(1.5, "early"), (9, "late")])
        self.notes("--remove=77")
        self.assertNotIn("late", self.notes())

    def test_a_bad_note_names_its_field(self):
        for field, note in (("text", {}), ("text", {"text": "x" * 1001}),
                            ("time_s", {"text": "x", "time_s": -1})):
            self.assertEqual(self.ask("POST", "rails/dolly/notes", note)[1]["field"], f"note.{field}")
        self.assertEqual(self.ask("POST", "rails/nothing/notes", {"text": "x"})[0], 404)

    def test_the_calls_read_and_write_what_the_commands_do(self):
        for ending in "csv", "chan", "glb":
            path = self.folder / f"move.{ending}"
            run(BUILD / "camrail", "export", DOLLY, "--fps=25", "-o", path)
            asked = {"rail": "dolly", "format": ending, "frame_rate": 25}
            data = self.ask("POST", "calls/export_file", asked, self.keys.view)[1]["data"]
            self.assertEqual(base64.b64decode(data), path.read_bytes())
            read = self.ask("POST", "calls/import_file", {"file_name": path.name, "data": data})[1]["rail"]
            expected = json.loads(run(BUILD / "camrail", "import", path).stdout)
            self.assertEqual(read["points"], expected["points"])

    def test_an_import_opens_none_of_the_daemon_s_files(self):
        (self.folder / "beside.bin").write_bytes(bytes(4))
        gltf = json.dumps({"asset": {"version": "2.0"}, "buffers": [{"uri": "beside.bin", "byteLength": 4}]})
        sent = {"file_name": str(self.folder / "a.gltf"), "data": base64.b64encode(gltf.encode()).decode()}
        self.assertIn("send a GLB", self.ask("POST", "calls/import_file", sent)[1]["message"])
        self.assertEqual(self.ask("POST", "calls/import_file", {"file_name": str(DOLLY)})[0], 400)

    def test_too_large_an_export_is_refused(self):
        self.ask("PUT", "rails/long", {"points": [[0, 0], [1e6, 0]]})
        asked = {"rail": "long", "format": "csv", "frame_rate": 60}
        self.assertIn("camrail export", self.ask("POST", "calls/export_file", asked)[1]["message"])


if __name__ == "__main__":
    unittest.main()
