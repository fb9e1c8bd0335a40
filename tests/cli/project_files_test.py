"""Folders of rails and sequences: pack, put of many files, and serve --watch."""

import json
import shutil
import tempfile
import time
import unittest
from pathlib import Path

from tests.support.daemon import BUILD, ROOT, TIMEOUT_S, Daemon, run

# Nothing listens on port 1.
NOWHERE = "--server", "tcp://127.0.0.1:1"


def line(metres, **more):
    return {"points": [[0, 0], [0, metres]], **more}


class InAFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.save("a", line(3))
        self.save("b", line(4))
        self.cut = self.save("cut", {"shots": [{"rail": "a"}, {"rail": "b"}, {"rail": "a"}]})

    def save(self, name, content):
        path = self.folder / f"{name}.json"
        path.parent.mkdir(exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return path

    def camrail(self, *arguments, status=0):
        result = run(BUILD / "camrail", *arguments)
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stderr if status else result.stdout

    def duration(self, *source):
        return round(json.loads(self.camrail("info", *source, "--format=json"))["duration_s"], 6)


class Packing(InAFolder):
    def test_a_bundle_gives_the_daemons_frames_with_no_daemon(self):
        bundle = self.folder / "out.json"
        with Daemon(*(ROOT / "client_examples/rails").glob("*.json")) as daemon:
            daemon.camrail("pack", "showreel", "-o", bundle)
            frames = daemon.camrail("sample", "showreel", "--fps=24", "--format=jsonl")
        self.assertEqual(self.camrail("sample", bundle, "--fps=24", "--format=jsonl", *NOWHERE), frames)
        self.camrail("export", bundle, "--fps=24", "-o", self.folder / "out.chan", *NOWHERE)
        self.assertIn("--object", self.camrail("bezier", bundle, status=1))
        self.assertIn("speed", self.camrail("check", bundle, "--object=loop"))

    def test_a_sequence_file_takes_the_daemons_rails_unless_there_is_none_or_it_is_told(self):
        with Daemon(self.save("other/a", line(30)), self.save("other/b", line(40))) as daemon:
            server = "--server", daemon.url("tcp")
            self.assertEqual(self.duration(self.cut, *server), 100)
            self.assertEqual(self.duration(self.cut, *server, "--rails", self.folder), 10)
            self.assertEqual(self.duration(self.save("packed", daemon.camrail("pack", self.cut))), 10)
        self.assertEqual(self.duration(self.cut, *NOWHERE), 10)

    def test_a_rail_that_is_missing_or_bad_is_named_and_nothing_is_written(self):
        output = self.folder / "out.json"
        self.save("b", line(4, alpha=7))
        self.assertRegex(self.camrail("pack", self.cut, "-o", output, status=1), 'cut.json.*b.json": alpha')
        (self.folder / "b.json").unlink()
        self.assertRegex(self.camrail("pack", self.cut, "-o", output, status=1), "b.json.*No such file")
        self.assertFalse(output.exists())
        self.camrail("pack", self.cut, "-o", self.cut, status=2)

    def test_one_rail_packs_and_reads_back_as_a_rail(self):
        bundle = self.save("packed", self.camrail("pack", self.folder / "a.json"))
        self.assertEqual(self.camrail("flatten", bundle), self.camrail("flatten", self.folder / "a.json"))


class PuttingMany(InAFolder):
    def setUp(self):
        super().setUp()
        self.daemon = self.enterContext(Daemon())
        self.server = "--server", self.daemon.url("tcp")

    def test_any_order_will_do(self):
        printed = self.daemon.camrail("put", self.cut, self.folder / "b.json", self.folder / "a.json")
        self.assertEqual(len(printed.splitlines()), 3)
        self.assertEqual(self.duration("cut", *self.server), 10)

    def test_one_bad_file_is_named_and_none_is_stored(self):
        for name, content, words in [("z", line(1, alpha=7), 'z.json".*alpha'),
                                     ("z", {"shots": [{"rail": "gone"}]}, 'z.json".*"gone"'),
                                     ("z", line(1, name="a"), 'z.json".*earlier file')]:
            self.save(name, content)
            refusal = self.camrail("put", *sorted(self.folder.glob("*.json")), *self.server, status=1)
            self.assertRegex(refusal, words)
        self.assertEqual(json.loads(self.daemon.camrail("status", "--format=json"))["rails"], [])

    def test_bundles_may_share_a_rail_and_a_sequence_may_bring_its_own(self):
        first = self.save("out/first", self.camrail("pack", self.cut))
        second = self.save("out/second", self.camrail("pack", self.save("short", {"shots": [{"rail": "a"}]})))
        self.daemon.camrail("put", first, second)
        self.assertEqual(self.duration("short", *self.server), 3)
        self.save("a", line(5))
        self.daemon.camrail("put", self.cut, "--rails", self.folder)
        self.assertEqual(self.duration("short", *self.server), 5)
        self.camrail("put", first, "--name=x", *self.server, status=2)


class Watching(InAFolder):
    def setUp(self):
        super().setUp()
        self.save(".git/index", "not JSON")
        self.daemon = self.enterContext(Daemon("--watch", self.folder, "--play", "cut"))

    def status(self):
        status = json.loads(self.daemon.camrail("status", "--format=json"))
        stored = {each["name"]: int(each["revision"]) for each in status["rails"] + status["sequences"]}
        return stored, {each["path"]: each["cause"]["message"] for each in status["refused_files"]}

    def await_status(self, stored, refused=()):
        deadline = time.monotonic() + TIMEOUT_S
        while (now := self.status())[0] != stored or list(now[1]) != list(refused):
            self.assertLess(time.monotonic(), deadline, now)
            time.sleep(0.05)
        return now[1]

    def test_it_starts_with_the_folder_and_makes_a_revision_only_of_a_change(self):
        self.assertEqual(self.status(), ({"a": 1, "b": 1, "cut": 1}, {}))
        self.save("a", "// Only a comment is new.\n" + json.dumps(line(3)))
        # As an editor saves: beside it, and then over it.
        shutil.move(self.save(".b", line(9)), self.folder / "b.json")
        self.await_status({"a": 1, "b": 2, "cut": 1})
        self.daemon.restart()
        self.assertEqual(self.status(), ({"a": 1, "b": 2, "cut": 1}, {}))

    def test_a_bad_save_keeps_the_last_good_revision_and_says_why(self):
        self.save("a", '{"points": [[0, 0],]}')
        self.assertIn("line 1", self.await_status({"a": 1, "b": 1, "cut": 1}, ["a.json"])["a.json"])
        self.assertIn("REFUSED_FILE", self.daemon.camrail("status"))
        self.save("a", line(6))
        self.await_status({"a": 2, "b": 1, "cut": 1})

    def test_a_sequence_waits_for_its_rail_and_a_second_file_for_its_name(self):
        self.save("act2/next", {"shots": [{"rail": "c"}]})
        self.save("copy", line(8, name="a"))
        refused = self.await_status({"a": 1, "b": 1, "cut": 1}, ["act2/next.json", "copy.json"])
        self.assertIn("a.json", refused["copy.json"])
        self.save("act2/c", line(1))
        (self.folder / "a.json").unlink()
        self.await_status({"a": 2, "b": 1, "c": 1, "cut": 1, "next": 1})

    def test_it_must_be_a_folder(self):
        self.assertIn("a folder", self.camrail("serve", "--watch", self.cut, status=2))


if __name__ == "__main__":
    unittest.main()
