"""Runs each example against the daemon, and checks what it prints by another method."""

import bisect
import csv
import itertools
import json
import math
import re
import socket
import sys
import unittest

from tests.support.daemon import BUILD, ROOT, Daemon, run

CPP = [BUILD / "client_examples/stream_playheads"]
PYTHON_TCP = [sys.executable, "-B", ROOT / "client_examples/python/tcp_playheads.py"]
PYTHON_GRPC = [sys.executable, "-B", ROOT / "client_examples/python/grpc_playheads.py"]

# The rail that every example uploads.
POINTS = [(0, 0, 2), (20, 10, 4), (40, -5, 3), (60, 0, 8)]
DURATION_S = 8
# The examples print four decimals; the chords below are good to a few micrometres.
TOLERANCE_M = 1e-4


def mix(a, b, share):
    return tuple(p + (q - p) * share for p, q in zip(a, b))


def pyramid(points, share):
    """Barry and Goldman's form of the centripetal Catmull-Rom segment between the middle two points."""
    knots = [0, *itertools.accumulate(math.dist(a, b) ** 0.5 for a, b in itertools.pairwise(points))]
    t = knots[1] + (knots[2] - knots[1]) * share

    def blend(a, b, first, last):
        return mix(a, b, (t - knots[first]) / (knots[last] - knots[first]))

    a = [blend(points[i], points[i + 1], i, i + 1) for i in range(3)]
    return blend(blend(a[0], a[1], 0, 2), blend(a[1], a[2], 1, 3), 1, 2)


class Chords:
    """The examples' rail as a dense polyline."""

    def __init__(self, steps=3000):
        padded = [mix(POINTS[1], POINTS[0], 2), *POINTS, mix(POINTS[-2], POINTS[-1], 2)]
        segments = [padded[i:i + 4] for i in range(len(POINTS) - 1)]
        self.vertices = [pyramid(points, i / steps) for points in segments for i in range(steps)]
        self.vertices.append(POINTS[-1])
        chords = itertools.starmap(math.dist, itertools.pairwise(self.vertices))
        self.distances = [0, *itertools.accumulate(chords)]
        self.length = self.distances[-1]

    def position(self, time_s):
        distance = self.length * time_s / DURATION_S
        end = bisect.bisect(self.distances, distance, hi=len(self.distances) - 1)
        before, after = self.distances[end - 1:end + 1]
        return mix(self.vertices[end - 1], self.vertices[end], (distance - before) / (after - before))


class Examples(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.chords = Chords()

    def setUp(self):
        self.daemon = self.enterContext(Daemon())

    def check(self, command, address):
        result = run(*command, address)
        self.assertEqual(result.returncode, 0, result.stderr)
        heading, *lines = result.stdout.splitlines()
        length = float(re.fullmatch(r"example is (\S+) m long", heading)[1])
        self.assertAlmostEqual(length, self.chords.length, delta=TOLERANCE_M)

        frames = [{key: float(value) for key, value in re.findall(r"(\w+)=(\S+)", line)} for line in lines]
        self.assertEqual([frame["t"] for frame in frames], list(range(DURATION_S + 1)))
        rows = csv.DictReader(self.daemon.camrail("sample", "example", f"--count={len(frames)}").splitlines())
        for frame, row in zip(frames, rows, strict=True):
            position = (frame["x"], frame["y"], frame["z"])
            self.assertLess(math.dist(position, self.chords.position(frame["t"])), TOLERANCE_M, frame)
            self.assertAlmostEqual(frame["bank"], float(row["bank_deg"]), delta=0.01)
        self.assertGreater(frames[2]["bank"], 5, "the first turn is to the right")
        self.assertLess(frames[6]["bank"], -5, "the second turn is to the left")

    def test_cpp_over_tcp(self):
        self.check(CPP, self.daemon.url("tcp"))

    def test_cpp_over_grpc(self):
        self.check(CPP, self.daemon.url("grpc"))

    def test_python_over_tcp(self):
        self.check(PYTHON_TCP, self.daemon.addresses["tcp"])

    def test_python_over_grpc(self):
        self.check(PYTHON_GRPC, self.daemon.addresses["grpc"])

    def test_the_curl_walk_through(self):
        result = run(ROOT / "client_examples/curl/walkthrough.sh", self.daemon.addresses["http"])
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        answers = [json.loads(text) for text in re.split(r"(?m)^# .*$", result.stdout)[1:]]
        self.assertEqual(answers[1]["position"], [400, 0, 200])
        self.assertEqual((answers[5]["mode"], answers[5]["settings"]["loop"]), ("playing", "loop"))


class WithNoDaemon(unittest.TestCase):
    def test_each_example_names_the_address_that_refused(self):
        # Bound but not listening: it refuses, and no one else can take the port.
        unheard = self.enterContext(socket.socket())
        unheard.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unheard.getsockname()[1]}"
        for command, door in ((CPP, "tcp"), (PYTHON_TCP, "tcp"), (PYTHON_GRPC, "grpc")):
            with self.subTest(command[-1].name):
                result = run(*command, f"{door}://{address}")
                self.assertEqual((result.returncode, result.stdout), (1, ""))
                self.assertRegex(result.stderr, f"^error: .*{re.escape(address)}")


if __name__ == "__main__":
    unittest.main()
