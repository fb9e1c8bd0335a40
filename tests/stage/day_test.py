"""A day on a stage, through the command line, as receivers and editors see it."""

import csv
import json
import math
import tempfile
import time
import unittest
from pathlib import Path

from tests.outputs.receiver import Receiver, head_axes
from tests.support.cameras import angle_deg, orientation, position, rows_of
from tests.support.daemon import BUILD, ROOT, TIMEOUT_S, Daemon, run


def label_of(sample):
    return "{hours:02}:{minutes:02}:{seconds:02}:{frames:02}".format(**sample["timing"]["timecode"])


class Day(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        rail = ROOT / "client_examples/rails/flythrough.json"
        self.daemon = self.enterContext(Daemon("--house-fps=25", rail))
        self.camrail = self.daemon.camrail

    def receiver(self, protocol, *options):
        receiver = self.enterContext(Receiver(protocol))
        self.camrail("output add", "flythrough", f"--to={receiver.url}", f"--name={protocol}", *options)
        return receiver

    def takes(self):
        lines = self.camrail("takes", "flythrough", "--format=jsonl").splitlines()
        return [json.loads(line) for line in lines]

    def await_take(self, number, state):
        deadline = time.monotonic() + TIMEOUT_S
        while [take["state"] for take in self.takes()][number - 1:number] != [state]:
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)

    def export(self, ending, *options):
        path = self.folder / f"take.{ending}"
        self.camrail("export", "--playback=flythrough", "--take=1", "-o", path, *options)
        return path

    def test_a_take_is_what_was_sent_in_every_format(self):
        freed, opentrackio = (self.receiver(kind, "--timecode=house") for kind in ("freed", "opentrackio"))
        self.camrail("nudge", "flythrough", "--pan=20", "--zoom=2", "--offset=1,2,3", "--glide=4")
        self.camrail("play", "flythrough", "--slate=12A", "--fps=25", "--in=2", "--out=3", "--run-up=0.2")
        self.camrail("nudge", "flythrough", "--tilt=-5", "--glide=1")
        self.await_take(1, "complete")
        self.camrail("output remove", "freed")
        self.camrail("output remove", "opentrackio")
        packets = freed.rest()
        samples = {label_of(sample): sample for sample in opentrackio.rest()}
        self.daemon.restart()

        text = self.export("csv", "--space=blender").read_text()
        rows, labels = rows_of(text), [row["timecode"] for row in csv.DictReader(text.splitlines())]
        [take] = self.takes()
        self.assertEqual((len(rows), labels[0], labels[-1]),
                         (26, take["start_timecode"], take["end_timecode"]))
        self.assertGreater(rows[-1]["focal_length_mm"], rows[0]["focal_length_mm"] + 1)
        # A busy machine may miss a tick, which the take still has.
        sent = [(row, samples[label]) for row, label in zip(rows, labels) if label in samples]
        self.assertGreater(len(sent), 13)
        for row, sample in sent:
            [transform] = sample["transforms"]
            self.assertEqual(tuple(transform["translation"].values()), position(row))
            self.assertEqual(sample["lens"]["pinholeFocalLength"], row["focal_length_mm"])
            angles = row["pan_deg"], row["tilt_deg"], row["camera_roll_deg"]
            self.assertLess(math.dist(head_axes(*transform["rotation"].values()),
                                      head_axes(-angles[0], *angles[1:])), 1e-12)
        matched = [row for row in rows for packet in packets
                   if math.dist(packet["position"], position(row)) < 1 / 64000
                   and abs(packet["angles"][0] - row["pan_deg"]) < 1 / 32768]
        self.assertGreater(len({row["time_s"] for row in matched}), 13)

        for ending, tolerance in ("json", 1e-6), ("fbx", 1e-3), ("usda", 1e-3), ("glb", 1e-3), ("gltf", 1e-3):
            with self.subTest(ending):
                back = run(BUILD / "camrail", "sample", self.export(ending), "--fps=25", "--space=blender")
                again = rows_of(back.stdout)
                self.assertEqual(len(again), 26, back.stderr)
                for row, other in zip(rows, again):
                    self.assertLess(math.dist(position(row), position(other)), tolerance)
                    self.assertLess(angle_deg(orientation(row), orientation(other)), 10 * tolerance)
                    self.assertAlmostEqual(row["focal_length_mm"], other["focal_length_mm"], delta=tolerance)
                rail = json.loads(run(BUILD / "camrail", "import", self.folder / f"take.{ending}").stdout)
                self.assertEqual(rail.get("start_timecode"), labels[0])
        hours, minutes, seconds, frames = map(int, labels[0].split(":"))
        self.assertEqual(int(self.export("chan").read_text().split()[0]),
                         max(((hours * 60 + minutes) * 60 + seconds) * 25 + frames, 1))
        self.assertEqual(len(rows_of(self.export("csv", "--fps=50").read_text())), 51)

    def test_an_output_changes_with_the_same_ids_and_no_gap_in_its_numbers(self):
        receiver = self.receiver("opentrackio", "--fps=50")
        self.camrail("play", "flythrough")
        samples = receiver.take(3)
        for change in "--delay-frames=2", "--offset=0,0,100", "--timecode=house", "--reset=offset,delay":
            self.camrail("output set", "opentrackio", change)
            samples += receiver.rest() + receiver.take(2)
        self.assertEqual([sample["header_sequence"] for sample in samples], list(range(1, len(samples) + 1)))
        self.assertEqual(len({sample["sourceId"] for sample in samples}), 1)
        heights = [sample["transforms"][0]["translation"]["z"] > 90 for sample in samples]
        self.assertEqual((heights[0], any(heights), heights[-1]), (False, True, False))
        [status] = json.loads(self.camrail("output list", "--format=json"))
        self.assertGreaterEqual(int(status["sent_frames"]), len(samples))
        self.assertEqual((status["output"]["rate"]["numerator"], status["output"]["timecode"]), (25, "house"))
        freed = self.enterContext(Receiver("freed"))
        self.camrail("output set", "opentrackio", f"--to={freed.url}")
        self.assertEqual(freed.take()[0]["id"], 1)

    def test_a_crash_keeps_the_take_and_its_circle(self):
        self.camrail("play", "flythrough", "--slate", "=1+1 <b>", "--loop=loop")
        self.await_take(1, "rolling")
        self.camrail("takes", "flythrough", "--circle=1")
        self.assertIn("1 rolling", self.camrail("status"))
        self.daemon.crash()
        [take] = self.takes()
        self.assertEqual((take["state"], take["circled"], take["slate"]), ("cut_short", True, "=1+1 <b>"))
        self.assertRegex(self.camrail("takes", "flythrough"), r"1 +yes +=1\+1 <b> .* cut_short")
        self.camrail("takes", "flythrough", "--remove=1")
        refused = run(BUILD / "camrail", "export", "--playback=flythrough", "--take=1", "-o",
                      self.folder / "gone.csv", "--server", self.daemon.url("tcp"))
        self.assertIn("has no take 1", refused.stderr)
        self.assertEqual(list(self.folder.iterdir()), [])


if __name__ == "__main__":
    unittest.main()
