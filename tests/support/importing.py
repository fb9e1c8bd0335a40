"""Runs the real binary on files in a scratch folder, and does the quaternion sums to judge it by."""

import csv
import json
import math
import tempfile
import unittest
from pathlib import Path

from tests.support.daemon import BUILD, run


def multiply(a, b):
    ax, ay, az, aw = a
    bx, by, bz, bw = b
    return (aw * bx + ax * bw + ay * bz - az * by, aw * by - ax * bz + ay * bw + az * bx,
            aw * bz + ax * by - ay * bx + az * bw, aw * bw - ax * bx - ay * by - az * bz)


def inverse(q):
    return (-q[0], -q[1], -q[2], q[3])


def turn(axis, degrees):
    half = math.radians(degrees) / 2
    return (*(math.sin(half) * (axis == name) for name in "xyz"), math.cos(half))


def rotate(q, v):
    return multiply(multiply(q, (*v, 0)), inverse(q))[:3]


def degrees_between(a, b):
    step = multiply(inverse(a), b)
    return math.degrees(2 * math.atan2(math.hypot(*step[:3]), abs(step[3])))


def position(frame):
    return [float(frame[key]) for key in "xyz"]


def orientation(frame):
    return [float(frame["q" + key]) for key in "xyzw"]


class ImportTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, contents):
        path = self.folder / name
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def camrail(self, *arguments):
        """The output of a command that must succeed. What else it said is in `self.notes`."""
        result = run(BUILD / "camrail", *arguments)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.notes = result.stderr
        return result.stdout

    def rail(self, path, *options):
        return json.loads(self.camrail("import", path, *options))

    def labels(self, path, *options):
        """The frame rate, as "25" or "30000/1001", and the start timecode."""
        rail = self.rail(path, *options)
        rate = "{numerator}/{denominator}".format(**rail["frame_rate"]).removesuffix("/1")
        return rate, rail.get("start_timecode")

    def frames(self, path, *options):
        return list(csv.DictReader(self.camrail("sample", path, *options).splitlines()))

    def assert_refused(self, path, message, *options):
        result = run(BUILD / "camrail", "import", path, *options)
        self.assertEqual((result.returncode, result.stdout), (1, ""), result.stderr)
        self.assertIn(message, result.stderr)

    def assert_pose(self, frame, place, aim, metres=1e-4, degrees=0.01):
        self.assertLessEqual(math.dist(position(frame), place), metres, frame["time_s"])
        self.assertLessEqual(degrees_between(orientation(frame), aim), degrees, frame["time_s"])
