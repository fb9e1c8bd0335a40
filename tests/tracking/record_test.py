"""`camrail record`, fed with datagrams that the test makes."""

import json
import math
import signal
import tempfile
import unittest
from pathlib import Path

from tests.support.daemon import BUILD, Daemon, run
from tests.tracking.line import Listening, freed, opentrack, segments


def pan_deg(frame):
    """Where Blender's camera looks, to the right of +Y."""
    x, y, z, w = frame["orientation"]
    return math.degrees(math.atan2(-(x * z + w * y), w * x - y * z))


class RecordTest(unittest.TestCase):
    def setUp(self):
        self.daemon = self.enterContext(Daemon())
        self.server = f"--server={self.daemon.url('tcp')}"
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def start(self, *arguments):
        return Listening("record", "take", self.server, *arguments, cwd=self.folder)

    def record(self, datagrams, *arguments):
        """Sends them, presses Ctrl-C, and returns the stored rail."""
        with self.start(*arguments) as recorder:
            recorder.send(datagrams)
            recorder.process.send_signal(signal.SIGINT)
            self.assertEqual(recorder.finish(), 0, recorder.errors)
        self.errors = recorder.errors
        return json.loads(self.daemon.camrail("get", "take"))

    def frames(self, fps):
        output = self.daemon.camrail("sample", "take", f"--fps={fps}", "--format=jsonl")
        return [json.loads(line) for line in output.splitlines()]

    def test_times_are_the_senders_whatever_the_arrivals(self):
        sensor = {"camera": {"activeSensorPhysicalDimensions": {"width": 24, "height": 18}}}
        sent = [
            opentrack(65533 + n, (n, 0, 2), lens={"pinholeFocalLength": 20 + n, "fStop": 4}, static=sensor)
            for n in (0, 1, 3, 2, 3, 6)
        ]
        rail = self.record(sent)
        keys = [(p["time_s"], p["position"][0], p["focal_length_mm"]) for p in rail["points"]]
        self.assertEqual(keys, [(n / 25, n, 20 + n) for n in (0, 1, 2, 3, 6)])
        self.assertEqual(rail["lens"], {"f_stop": 4, "sensor_width_mm": 24, "sensor_height_mm": 18})
        self.assertIn("lost samples, which the rail passes over smoothly: 2", self.errors)

    def test_the_streams_timecode_and_its_rate_are_kept(self):
        rate = {"num": 25, "denom": 1}
        label = {"hours": 14, "minutes": 2, "seconds": 0, "frames": 0, "frameRate": rate}
        labelled = opentrack(3, (2, 0, 0), timing={"sampleRate": rate, "timecode": label})
        rail = self.record([opentrack(1), opentrack(2, (1, 0, 0)), labelled])
        self.assertEqual((rail["frame_rate"]["numerator"], rail["start_timecode"]), (25, "14:01:59:23"))

    def test_a_sub_frame_does_not_move_the_first_label(self):
        label = {"hours": 1, "frames": 7, "subFrame": 1, "frameRate": {"num": 30, "denom": 1}}
        labelled = opentrack(2, (1, 0, 0), timing={"timecode": label})
        self.assertEqual(self.record([opentrack(1, fps=60), labelled])["start_timecode"], "01:00:00:07")

    def test_points_are_at_the_entrance_pupil(self):
        lens = {"entrancePupilOffset": 0.123}
        rail = self.record([opentrack(1, (0, 0, 1)), opentrack(2, (0, 0, 1), lens=lens),
                            opentrack(3, (0, 0, 1), (90, 30, 45))])
        turned = [-0.123 * math.sqrt(3) / 2, 0, 1 + 0.123 / 2]
        for point, place in zip(rail["points"], [[0, 0.123, 1], [0, 0.123, 1], turned], strict=True):
            self.assertLess(math.dist(point["position"], place), 1e-9)
        self.assertIn("entrancePupilOffset", self.errors)

    def test_a_prime_lens_may_give_only_its_nominal_length_and_t_stop(self):
        prime = {"lens": {"nominalFocalLength": 85}}
        other = opentrack(0, transforms=[], static={"lens": {"nominalFocalLength": 18}}, sourceNumber=2)
        moves = [opentrack(n, (n, 0, 0), lens={"tStop": 2.2}) for n in (1, 2, 3)]
        for sent in ([opentrack(0, transforms=[], static=prime), other, *moves],
                     [*moves, opentrack(4, (4, 0, 0), static=prime)]):
            self.assertEqual(self.record(sent)["lens"], {"focal_length_mm": 85, "f_stop": 2.2})
            self.assertRegex(self.errors, r"assumed .*nominalFocalLength, 85 mm.*\n.*assumed .*tStop")
        measured = opentrack(4, (4, 0, 0), static=prime, lens={"pinholeFocalLength": 86.5, "fStop": 2})
        self.assertNotRegex(json.dumps(self.record([*moves, measured])), r"85|2\.2")
        self.assertNotIn("assumed", self.errors)

    def test_segmented_samples_keep_their_times_however_they_are_numbered(self):
        for numbers in (lambda n: [n] * 3, lambda n: range(3 * n, 3 * n + 3)):
            parts = [segments(opentrack(0, (n, 0, 0), sourceId="rig"), numbers(n)) for n in range(5)]
            del parts[2][1]
            rail = self.record([part for sample in parts for part in reversed(sample)])
            keys = [(point["time_s"], point["position"][0]) for point in rail["points"]]
            self.assertEqual(keys, [(n / 25, n) for n in (0, 1, 3, 4)])

    def test_each_freed_packet_of_a_datagram_is_a_sample(self):
        sent = [b"".join(freed((n, 0, 0), camera=camera) for n in pair for camera in (1, 2))
                for pair in ((0, 1), (2, 3))]
        rail = self.record(sent, "--camera-id=2", "--fps=1")
        keys = [(point["time_s"], point["position"][0]) for point in rail["points"]]
        self.assertEqual(keys, [(n, n) for n in range(4)])

    def test_a_tripod_pans_evenly_through_180(self):
        self.record([opentrack(n, (1, 2, 3), (-math.remainder(160 + 2 * n, 360), 0, 0)) for n in range(21)])
        frames = self.frames(50)
        self.assertEqual(len(frames), 41)
        for n, frame in enumerate(frames):
            self.assertEqual(frame["position"], [1, 2, 3])
            if n in (1, 39):
                continue  # Aim leaves its first key from rest, and comes to rest at its last.
            self.assertAlmostEqual(math.remainder(pan_deg(frame) - 160 - n, 360), 0, delta=1e-3)

    def test_a_standstill_stays_still_with_or_without_simplifying(self):
        places = [min(n, 10) / 10 + max(n - 30, 0) / 10 for n in range(41)]
        sent = [opentrack(n, (x, 0, 0)) for n, x in enumerate(places)]
        self.assertEqual(len(self.record(sent)["points"]), 41)
        self.assertEqual({frame["position"][0] for frame in self.frames(100)[40:121]}, {1})
        self.assertLess(len(self.record(sent, "--simplify=0.001")["points"]), 20)
        for frame, x in zip(self.frames(25), places, strict=True):
            self.assertAlmostEqual(frame["position"][0], x, delta=0.001)

    def test_freed_counts_become_lens_keys_unless_there_are_no_encoders(self):
        sent = [freed((n, 0, 0), zoom=500 * n, focus=250) for n in range(3)]
        rail = self.record(sent, "--fps=1", "--zoom=24=0,70=1000")
        self.assertEqual([point["focal_length_mm"] for point in rail["points"]], [24, 47, 70])
        self.assertAlmostEqual(rail["lens"]["focus_distance_m"], 2.5)
        rail = self.record([freed((n, 0, 0)) for n in range(3)], "--fps=1")
        self.assertEqual(len(rail["points"]), 3)
        self.assertNotRegex(json.dumps(rail), "lens|focal|focus")

    def test_several_cameras_need_a_choice(self):
        sent = [freed((n, 0, 0), camera=n % 3) for n in range(9)]
        with self.start() as recorder:
            recorder.send(sent)
            self.assertEqual(recorder.finish(), 1)
        self.assertIn("FreeD camera 0, FreeD camera 1, FreeD camera 2; choose one", recorder.errors)
        rail = self.record(sent, "--camera-id=1", "--fps=1")
        self.assertEqual([point["position"][0] for point in rail["points"]], [1, 4, 7])

    def test_refuses_before_listening_what_it_could_not_keep(self):
        self.record([opentrack(1), opentrack(2)])
        self.daemon.camrail("create", "other", "--source=take")
        for arguments, cause in (
            (["take", "--expected-revision=0"], "is at revision 1"),
            (["other"], "already a playback"),
            (["a/b"], "the name"),
            (["take", "-o", self.folder / "absent" / "take.json"], "absent"),
            (["take", "--zoom=24=0,70"], "pairs such as"),
            (["take", "--zoom=70=0,24=9"], "greater than the one before"),
        ):
            result = run(BUILD / "camrail", "record", self.server, "--port=0", *arguments)
            self.assertNotEqual(result.returncode, 0)
            self.assertIn(cause, result.stderr)
            self.assertNotIn("listening", result.stderr)

    def test_a_take_that_cannot_be_stored_is_saved_beside_older_files(self):
        (self.folder / "take.json").write_text("older")
        with self.start("--count=3", "--expected-revision=0") as recorder:
            self.record([opentrack(1), opentrack(2)])
            recorder.send(opentrack(n, (n, 0, 0)) for n in range(3))
            self.assertEqual(recorder.finish(), 1)
        self.assertRegex(recorder.errors, r"expected to be .*the take is saved in .*/take-2\.json")
        self.assertEqual((self.folder / "take.json").read_text(), "older")
        self.daemon.camrail("put", self.folder / "take-2.json")
        self.assertEqual(self.frames(25)[-1]["position"], [2, 0, 0])

    def test_writes_a_file_instead_of_storing(self):
        with self.start("--count=2", "-o", "out.json") as recorder:
            recorder.send([opentrack(1), opentrack(2, (0, 1, 0))])
            self.assertEqual(recorder.finish(), 0, recorder.errors)
        self.assertEqual(json.loads((self.folder / "out.json").read_text())["points"][1]["time_s"], 0.04)
        self.assertNotIn("take", self.daemon.camrail("list"))


if __name__ == "__main__":
    unittest.main()
