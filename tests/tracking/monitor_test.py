"""`camrail monitor`, fed with datagrams that the test makes."""

import json
import signal
import unittest

from tests.support.daemon import BUILD, run
from tests.tracking.line import SOURCE, Listening, freed, opentrack

PLACE = (1, 2, 1.5)


class MonitorTest(unittest.TestCase):
    def monitor(self, datagrams, *arguments):
        with Listening("monitor", *arguments) as monitor:
            monitor.send(datagrams)
            self.assertEqual(monitor.finish(), 0, monitor.errors)
        return monitor

    def test_one_pose_prints_the_same_from_both_protocols(self):
        lens = {"pinholeFocalLength": 24.5, "fStop": 4}
        sent = [freed(PLACE, (30, 10, 5), zoom=7), opentrack(9, PLACE, (-30, 10, 5), lens=lens)]
        output = self.monitor(sent, "--count=2", "--format=jsonl").output
        rows = [json.loads(line) for line in output.splitlines()]
        self.assertEqual([row["protocol"] for row in rows], ["freed", "opentrackio"])
        for row in rows:
            pose = [row[key] for key in ("position_m", "pan_deg", "tilt_deg", "roll_deg")]
            self.assertEqual(pose, [list(PLACE), 30, 10, 5])
        self.assertEqual(rows[0]["zoom_count"], 7)
        extras = [rows[1][key] for key in ("focal_length_mm", "sequence", "source_id", "rate")]
        self.assertEqual(extras, [24.5, 9, SOURCE, "25/1"])
        for line in self.monitor(sent, "--count=2").output.splitlines():
            self.assertRegex(line, r"camera 1 +x +1.0000 +y +2.0000 +z +1.5000 +pan +30.000")

    def test_counts_losses_and_bad_datagrams_by_cause(self):
        bad = [b"", b"hello", freed()[:-1] + b"x", opentrack(1, sourceId="\x1b[2J")]
        sent = [*bad, freed(camera=4), *(opentrack(n) for n in (65534, 65535, 2, 3))]
        monitor = self.monitor(sent, "--count=5", "--quiet")
        self.assertEqual(monitor.output, "")
        self.assertRegex(monitor.errors, f"in all, OpenTrackIO camera 1 of {SOURCE}: 4 received, .*, 2 lost")
        for words in ("FreeD camera 4: 1 received\n", "2 bad: the datagram is neither", "checksum", "a UUID"):
            self.assertIn(words, monitor.errors)
        self.assertNotIn("\x1b", monitor.errors)

    def test_prints_only_the_chosen_camera(self):
        monitor = self.monitor([freed(camera=n % 3) for n in range(6)], "--camera-id=2", "--count=2")
        self.assertEqual([line.split()[3] for line in monitor.output.splitlines()], ["2", "2"])

    def test_reports_silence_and_each_second_and_ends_at_ctrl_c(self):
        with Listening("monitor") as monitor:
            monitor.wait_for("nothing is coming")
            monitor.send([freed()])
            monitor.wait_for("camrail: FreeD camera 1: 1 received")
            monitor.send([freed()])
            monitor.process.send_signal(signal.SIGINT)
            self.assertEqual(monitor.finish(), 0)
        self.assertIn("in all, FreeD camera 1: 2 received", monitor.errors)

    def test_fails_when_nothing_comes_in_time(self):
        result = run(BUILD / "camrail", "monitor", "--port=0", "--duration=0.05")
        self.assertEqual(result.returncode, 1)
        self.assertIn("nothing came to 127.0.0.1:", result.stderr)

    def test_refuses_a_port_in_use_and_wrong_usage(self):
        with Listening("monitor") as first:
            result = run(BUILD / "camrail", "monitor", f"--port={first.port}")
        self.assertEqual(result.returncode, 1)
        self.assertIn("the port is in use", result.stderr)
        for option in ("--listen=stage", "--duration=0", "--count=0", "--format=xml"):
            self.assertEqual(run(BUILD / "camrail", "monitor", "--port=0", option).returncode, 2, option)


if __name__ == "__main__":
    unittest.main()
