"""What an operator sees of the real daemon: its metrics, its log and `camrail bench`."""

import json
import os
import signal
import struct
import tempfile
import time
import unittest
from datetime import datetime, timedelta, timezone

from prometheus_client.parser import text_string_to_metric_families

from tests.support.connections import Grpc, Tcp, WebSocket, fetch, line, until
from tests.support.daemon import BUILD, ROOT, Daemon, run

LOOP = ROOT / "client_examples/rails/loop.json"


def send_oversized(daemon):
    with Tcp(daemon) as connection:
        connection.call(hello={"client_name": 'wall "A"\n\x1b[2J'})
        connection.socket.sendall(struct.pack(">I", 2**31))
        connection.receive()


class Metrics(unittest.TestCase):
    def setUp(self):
        self.daemon = self.enterContext(Daemon(LOOP))

    def value(self, name, **labels):
        families = text_string_to_metric_families(fetch(self.daemon, "GET", "/metrics")[1].decode())
        return sum(sample.value for family in families for sample in family.samples
                   if sample.name == f"camrail_{name}" and labels.items() <= sample.labels.items())

    def test_clients_and_closures(self):
        for door, label in (Tcp, "tcp"), (Grpc, "grpc"), (WebSocket, "ws"):
            with door(self.daemon) as connection:
                connection.call(hello={})
                self.assertEqual(self.value("clients", door=label), 1)
            until(lambda: self.value("clients") == 0)
        send_oversized(self.daemon)
        self.assertEqual(
            [self.value("closures_total", reason=why) for why in ("CLIENT_LEFT", "MESSAGE_TOO_LARGE")],
            [3, 1])

    def test_frames_sent_and_those_that_a_stalled_daemon_skipped(self):
        connection = self.enterContext(Tcp(self.daemon))
        connection.call(watch_frames={"playback": "loop"})
        frames = [connection.receive() for _ in range(5)]
        os.kill(self.daemon.pid, signal.SIGSTOP)
        time.sleep(0.3)
        os.kill(self.daemon.pid, signal.SIGCONT)
        while frames[-1].missed_frames < 10:
            frames.append(connection.receive())
        connection.send(unsubscribe={"subscription": 1})
        while (message := connection.receive()).HasField("frame"):
            frames.append(message)
        # One more may have been waiting when the subscription ended.
        self.assertIn(self.value("frames_sent_total") - len(frames), (0, 1))
        self.assertGreaterEqual(self.value("frames_skipped_total", cause="late_tick"), 10)
        self.assertGreaterEqual(self.value("tick_lateness_seconds_count"), len(frames))
        self.assertGreater(self.value("tick_lateness_seconds_sum"), 0.15)

    def test_frames_that_a_slow_client_skipped(self):
        self.enterContext(Tcp(self.daemon)).call(watch_frames={"playback": "loop", "window": 1})
        until(lambda: self.value("frames_skipped_total", cause="slow_client") >= 5)
        self.assertEqual(self.value("frames_sent_total"), 2)


class Log(unittest.TestCase):
    def lines(self, *options):
        with tempfile.TemporaryFile("w+") as log:
            with (Daemon(*options, stderr=log, env={**os.environ, "TZ": "JST-9"}) as daemon,
                  Tcp(daemon) as connection):
                connection.call(put_rail={"rail": line("a")})
                send_oversized(daemon)
            log.seek(0)
            return log.read().splitlines()

    def test_each_level_adds_to_those_above(self):
        levels = []
        for level in "error", "warning", "info", "debug":
            levels += [level] * (level != "error")
            entries = [json.loads(text) for text in self.lines("--log-format=json", f"--log-level={level}")]
            self.assertEqual({entry["level"] for entry in entries}, set(levels))
        for entry in entries:
            age = datetime.now(timezone.utc) - datetime.fromisoformat(entry["time"])
            self.assertLess(abs(age), timedelta(hours=1))

    def test_a_clients_name_stays_text_on_one_line(self):
        text, = self.lines("--log-level=warning")
        self.assertIn("wall", text)
        self.assertNotIn("\x1b", text)


class Bench(unittest.TestCase):
    def test_it_reports_on_either_door_and_changes_nothing(self):
        with Daemon(LOOP) as daemon:
            for door in "tcp", "grpc":
                result = run(BUILD / "camrail", "bench", "loop", "--server", daemon.url(door), "--seconds=1",
                             "--subscribers=3", "--fps=50", "--format=json")
                report = json.loads(result.stdout)
                for measure in report["ping"], report["playhead"], report["frame_lateness"]:
                    self.assertTrue(measure["median_ms"] <= measure["p99_ms"] <= measure["worst_ms"], measure)
                self.assertEqual(report["ping"]["count"], report["playhead"]["count"])
                self.assertGreater(report["pipelined_per_s"], 0)
                self.assertGreater(report["frame_lateness"]["worst_ms"], -report["clock_uncertainty_ms"])
                self.assertGreaterEqual(report["frame_lateness"]["count"], 3)
            self.assertEqual(json.loads(daemon.camrail("status", "loop", "--format=json"))["mode"], "paused")
            self.assertIn("nothing",
                          run(BUILD / "camrail", "bench", "nothing", "--server", daemon.url("tcp")).stderr)


if __name__ == "__main__":
    unittest.main()
