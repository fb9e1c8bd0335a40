"""`camrail export`, through the real binary. Blender judges the same files in tests/hosts."""

import base64
import itertools
import json
import math
import os
import pty
import random
import select
import signal
import struct
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from tests.support.cameras import angle_deg, orientation, position, rows_of
from tests.support.daemon import BUILD, ROOT, TIMEOUT_S, Daemon, run

CAMRAIL = BUILD / "camrail"
RAILS = ROOT / "client_examples/rails"
DOLLY, LOOP = RAILS / "dolly.json", RAILS / "loop.json"
# Nine million frames at 1,000 a second: still going when a test interrupts it.
LONG = {"points": [[0, 0], [9000, 0]]}


def from_euler(order, degrees):
    """Turns about the world's axes, one after another."""
    vector, w = [0, 0, 0], 1
    for i in map("xyz".index, order):
        j, k = (i + 1) % 3, (i + 2) % 3
        sine, cosine = math.sin(math.radians(degrees[i] / 2)), math.cos(math.radians(degrees[i] / 2))
        vector[i], w = cosine * vector[i] + sine * w, cosine * w - sine * vector[i]
        vector[j], vector[k] = cosine * vector[j] - sine * vector[k], cosine * vector[k] + sine * vector[j]
    return [*vector, w]


def tripod(orientations):
    points = [{"position": [0, 0, 0], "time_s": i, "orientation": q} for i, q in enumerate(orientations)]
    return {"space": "gltf", "points": points}


def read_gltf(path):
    """The document, and the camera's keys as (time, position, orientation)."""
    data = path.read_bytes()
    if path.suffix == ".glb":
        (length,) = struct.unpack_from("<I", data, 12)
        document, buffer = json.loads(data[20:20 + length]), data[28 + length:]
    else:
        document = json.loads(data)
        buffer = base64.b64decode(document["buffers"][0]["uri"].split(",")[1])

    def values(accessor, layout):
        view = document["bufferViews"][document["accessors"][accessor]["bufferView"]]
        return list(struct.iter_unpack(layout, buffer[view.get("byteOffset", 0):][:view["byteLength"]]))

    (animation,) = document["animations"]
    samplers = {each["target"]["path"]: each["sampler"] for each in animation["channels"]}
    moves, turns = (animation["samplers"][samplers[part]] for part in ("translation", "rotation"))
    times = [time_s for time_s, in values(moves["input"], "<f")]
    keys = zip(times, values(moves["output"], "<3f"), values(turns["output"], "<4f"), strict=True)
    return document, list(keys)


class ExportTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def rail(self, content, name="rail.json"):
        (self.folder / name).write_text(json.dumps(content))
        return self.folder / name

    def export(self, rail, name, *options, status=0):
        result = run(CAMRAIL, "export", rail, "-o", self.folder / name, *options)
        self.assertEqual((result.returncode, result.stdout), (status, ""), result.stderr)
        self.said = result.stderr
        return self.folder / name

    def chan(self, rail, *options):
        lines = self.export(rail, "out.chan", *options).read_text().splitlines()
        return [[float(cell) for cell in line.split()] for line in lines]

    def frames(self, rail, *options):
        return rows_of(run(CAMRAIL, "sample", rail, *options).stdout)


class Formats(ExportTest):
    def test_csv_is_what_sample_prints(self):
        options = "--fps=29.97", "--space=unreal", "--start-timecode=01:00:00;00"
        printed = run(CAMRAIL, "sample", DOLLY, *options).stdout
        self.assertEqual(self.export(DOLLY, "OUT.CSV", *options).read_text(), printed)
        self.assertEqual(self.said, f"camrail: wrote 360 frames to {self.folder}/OUT.CSV\n")
        piped = run(CAMRAIL, "export", DOLLY, "--output=/dev/stdout", "--format=csv", *options)
        self.assertEqual(piped.stdout, printed)

    def test_chan_of_a_known_pose_is_in_nukes_convention(self):
        point = {"position": [1, 2, 1.5], "orientation": [0.747886, -0.165802, -0.193290, 0.613037]}
        rail = self.rail({"points": [point | {"time_s": 0}, point | {"time_s": 1}]})
        rows = self.chan(rail, "--fps=2")
        self.assertEqual([row[0] for row in rows], [1, 2, 3])
        field_deg = math.degrees(2 * math.atan(20.25 / 70))
        self.assertLess(math.dist(rows[0][1:], [1, 1.5, -2, 10, -30, -5, field_deg]), 1e-3)
        self.assertIn("Y up and rotation order zxy", self.said)
        z_up = self.chan(rail, "--fps=2", "--space=blender", "--first-frame=1001")
        self.assertEqual(z_up[0][:4], [1001, 1, 2, 1.5])

    def test_chan_angles_give_the_orientation_in_every_order(self):
        generator = random.Random(1)
        keys = [from_euler("xyz", [generator.uniform(-180, 180) for _ in "xyz"]) for _ in range(40)]
        # Among these is every order's gimbal lock.
        keys += [from_euler("xyz", angles) for angles in itertools.product([0, 90, -90], repeat=3)]
        rail = self.rail(tripod(keys))
        for order in map("".join, itertools.permutations("xyz")):
            rows = self.chan(rail, "--fps=1", "--rotation-order", order)
            for row, key in zip(rows, keys, strict=True):
                self.assertLess(angle_deg(from_euler(order, row[4:7]), key), 1e-6, (order, row))

    def test_chan_angles_run_on_through_whole_turns_and_the_vertical(self):
        for axis, order in itertools.product(range(3), ["zxy", "xyz"]):
            turns = [[step * 90 * (i == axis) for i in range(3)] for step in range(9)]
            rail = self.rail(tripod(from_euler(order, turn) for turn in turns))
            rows = self.chan(rail, "--fps=10", "--rotation-order", order)
            for row, turn in zip(rows[::10], turns, strict=True):
                self.assertLess(math.dist(row[4:7], turn), 1e-6, (order, row))

    def test_gltf_holds_every_frame_and_the_lens(self):
        frames = self.frames(LOOP, "--fps=24", "--space=gltf")
        for name in "out.gltf", "out.glb":
            document, keys = read_gltf(self.export(LOOP, name, "--fps=24"))
            self.assertNotIn("warning", self.said)
            lens = document["cameras"][document["nodes"][0]["camera"]]["perspective"]
            self.assertAlmostEqual(lens["yfov"], 2 * math.atan(20.25 / 70))
            self.assertAlmostEqual(lens["aspectRatio"], 16 / 9)
            for (time_s, at, turn), frame in zip(keys, frames, strict=True):
                self.assertAlmostEqual(time_s, frame["time_s"], delta=1e-6)
                self.assertLess(math.dist(at, position(frame)), 1e-5)
                self.assertLess(angle_deg(turn, orientation(frame)), 1e-4)

    def test_gltf_says_what_it_cannot_hold(self):
        self.export(self.rail({"points": [[1e6, 0], [1e6 + 1, 0]]}), "out.glb", "--fps=24")
        self.assertIn("single precision moves the camera", self.said)

    def test_a_cut_stays_a_cut_and_a_blend_gains_no_keys(self):
        with Daemon(*RAILS.glob("*.json")) as daemon:
            options = "--fps=24", "--server", daemon.url("grpc")
            _, keys = read_gltf(self.export("showreel", "out.glb", *options))
            frames = self.frames("showreel", "--space=gltf", *options)
        self.assertEqual(len(keys), len(frames) + 2)
        cut = 18 * 24
        before, held, jumped, after = keys[cut - 1:cut + 3]
        self.assertEqual((held[1:], jumped[1:]), (before[1:], after[1:]))
        self.assertTrue(before[0] < held[0] < jumped[0] < after[0])
        self.assertLess(jumped[0] - held[0], 1e-5)
        self.assertLess(math.dist(after[1], position(frames[cut])), 1e-5)


class Failures(ExportTest):
    def setUp(self):
        super().setUp()
        self.long = self.rail(LONG)
        self.old = self.folder / "old.csv"
        self.old.write_text("as it was")

    def assert_untouched(self):
        self.assertEqual(self.old.read_text(), "as it was")
        self.assertEqual(set(self.folder.iterdir()), {self.long, self.old})

    def start_long_export(self, **options):
        process = subprocess.Popen([CAMRAIL, "export", self.long, "--fps=1000", "-o", self.old], **options)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def test_a_refusal_names_its_cause_and_writes_nothing(self):
        for status, cause, name, *options in [
            (2, "must end in one of .csv", "old.abc", "--fps=24"),
            (2, "--fps is needed", "old.csv"),
            (2, "from 1 to 1000", "old.csv", "--fps=2000"),
            (2, "for .chan files only", "old.csv", "--fps=24", "--rotation-order=xyz"),
            (2, "one of xyz", "old.chan", "--fps=24", "--rotation-order=xxy"),
            (2, "Y up", "old.chan", "--fps=24", "--space=unreal"),
            (2, "gltf for a glTF file", "old.glb", "--fps=24", "--space=unity"),
            (2, "the file to export", "rail.json", "--fps=24", "--format=csv"),
            (1, "9000001 frames; the limit for glb is 1000000", "old.csv", "--fps=1000", "--format=glb"),
            (1, "--start-timecode has frame 99", "old.csv", "--fps=24", "--start-timecode=00:00:00:99"),
            (1, "No such file", "absent/old.csv", "--fps=24"),
            (1, "Is a directory", ".", "--fps=24", "--format=csv"),
        ]:
            with self.subTest(cause):
                self.export(self.long, name, *options, status=status)
                self.assertIn(cause, self.said)
                self.assert_untouched()

    def test_a_failed_write_leaves_the_old_file(self):
        for kind in "csv", "chan", "gltf", "glb":
            command = CAMRAIL, "export", self.long, "--fps=1", "-o", self.old, "--format", kind
            result = run("sh", "-c", 'ulimit -f 16 && exec "$@"', "sh", *command)
            self.assertEqual(result.returncode, 1)
            self.assertIn('old.csv": File too large', result.stderr)
            self.assert_untouched()

    def test_a_signal_leaves_the_old_file(self):
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            process = self.start_long_export(preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
            while not any(file.stat().st_size for file in self.folder.glob(".camrail-*")):
                self.assertIsNone(process.poll())
                time.sleep(0.005)
            process.send_signal(number)
            self.assertEqual(process.wait(TIMEOUT_S), -number)
            self.assert_untouched()

    def test_progress_shows_on_a_terminal(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        self.start_long_export(stderr=terminal)
        self.assertTrue(select.select([screen], [], [], TIMEOUT_S)[0])
        self.assertRegex(os.read(screen, 100), rb"^\rexporting frame \d+ of 9000001")

    def test_replacing_a_file_keeps_its_permissions_and_links(self):
        self.old.chmod(0o640)
        (self.folder / "link.csv").symlink_to("old.csv")
        self.assertTrue(self.export(DOLLY, "link.csv", "--fps=1").is_symlink())
        self.assertEqual(len(rows_of(self.old.read_text())), 13)
        self.assertEqual(self.old.stat().st_mode & 0o777, 0o640)


if __name__ == "__main__":
    unittest.main()
