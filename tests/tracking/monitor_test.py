"""`camrail monitor`, fed with datagrams that the test makes."""

import json
import signal
import unittest

from tests.support.daemon import BUILD, run
from tests.tracking.line import SOURCE, Listening, framed, freed, opentrack, segments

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
        bad = [b"", b"hello", freed()[:-1] + b"x", framed(1, b"{}", modulus=255)]
        bad += [opentrack(1, sourceNumber=0), opentrack(1, sourceNumber=201)]
        sent = [*bad, freed(camera=4), *(opentrack(n) for n in (65534, 65535, 2, 3))]
        monitor = self.monitor(sent, "--count=5", "--quiet")
        self.assertEqual(monitor.output, "")
        self.assertRegex(monitor.errors, f"in all, OpenTrackIO camera 1 of {SOURCE}: 4 received, .*, 2 lost")
        for words in ("FreeD camera 4: 1 received\n", "2 bad: the datagram is neither", "FreeD checksum",
                      "OpenTrackIO 1.0.0", "200, not 0", "200, not 201"):
            self.assertIn(words, monitor.errors)

    def test_an_id_that_is_no_uuid_is_read_noted_once_and_can_be_chosen(self):
        sent = [opentrack(n, sourceId=name) for n in range(2) for name in ('"\x1b[2J', "Rig:A")]
        monitor = self.monitor(sent, "--count=4", "--format=jsonl")
        ids = [json.loads(line)["source_id"] for line in monitor.output.splitlines()]
        self.assertEqual(ids, ["%22%1B[2J", "Rig:A"] * 2)
        self.assertEqual(monitor.errors.count("is not a UUID"), 2)
        self.assertNotIn("\x1b", monitor.errors)
        output = self.monitor(sent, "--count=2", "--format=jsonl", "--source-id=Rig:A").output
        self.assertEqual(output.count("Rig:A"), 2)

    def test_prints_a_prime_lens_the_pupil_and_the_sub_frame(self):
        label = {"hours": 1, "frames": 5, "subFrame": 1, "frameRate": {"num": 30, "denom": 1}}
        sent = [opentrack(1, PLACE, lens={"tStop": 2.8, "entrancePupilOffset": -0.02},
                          static={"lens": {"nominalFocalLength": 85}}, timing={"timecode": label})]
        row = json.loads(self.monitor(sent, "--count=1", "--format=jsonl").output)
        keys = ("position_m", "nominal_focal_length_mm", "t_stop", "entrance_pupil_offset_m", "sub_frame")
        self.assertEqual([row[key] for key in keys], [list(PLACE), 85, 2.8, -0.02, 1])
        output = self.monitor(sent, "--count=1").output
        self.assertIn("nominal 85 mm  T2.8  pupil -0.02 m  01:00:00:05.1", output)

    def test_numbered_segments_are_no_losses_and_a_lone_one_is_reported(self):
        sent = [part for n in (1, 4, 7) for part in segments(opentrack(0), range(n, n + 3))]
        self.assertRegex(self.monitor(sent, "--count=3").errors, "3 received, .*, 0 lost")
        with Listening("monitor") as monitor:
            monitor.send(sent[:1])
            monitor.wait_for("1 bad: a segment came without the rest")

    def test_the_count_may_end_inside_a_datagram(self):
        monitor = self.monitor([b"".join(freed(camera=n) for n in range(5))], "--count=3")
        self.assertEqual([line.split()[3] for line in monitor.output.splitlines()], ["0", "1", "2"])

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
