"""Runs the real binary on shots, and gives its frames as columns."""

import json

import numpy as np

from tests.support.daemon import BUILD, run
from tests.support.importing import ImportTest


def columns(text):
    """Each column of the CSV that `sample` prints; also `position` and `orientation`, a row a frame."""
    table = np.atleast_1d(np.genfromtxt(text.splitlines(), delimiter=",", names=True))
    found = {name: table[name] for name in table.dtype.names}
    return found | {"position": np.column_stack([found[axis] for axis in "xyz"]),
                    "orientation": np.column_stack([found["q" + axis] for axis in "xyzw"])}


def times_option(times):
    return "--time=" + ",".join(repr(float(time)) for time in times)


def turns_deg(a, b):
    """From each row of `a` to that of `b`, for quaternions of either sign."""
    chord = np.minimum(np.linalg.norm(a - b, axis=-1), np.linalg.norm(a + b, axis=-1))
    return np.degrees(4 * np.arcsin(chord / 2))


def wrapped_deg(angles):
    return (np.asarray(angles) + 180) % 360 - 180


class ShotTest(ImportTest):
    def file(self, content, name="shot"):
        return self.write(f"{name}.json", json.dumps(content))

    def table(self, name, **cells):
        rows = np.column_stack(np.broadcast_arrays(*cells.values()))
        return self.write(name, "\n".join([",".join(cells), *(",".join(map(str, row)) for row in rows)]))

    def path(self, source):
        return self.file(source) if isinstance(source, dict) else source

    def at(self, source, times, *options):
        return columns(self.camrail("sample", self.path(source), times_option(times), *options))

    def info(self, source):
        return json.loads(self.camrail("info", self.path(source), "--format=json"))

    def check(self, source, *options):
        return json.loads(run(BUILD / "camrail", "check", self.path(source), "--format=json",
                              *options).stdout)

    def peak(self, source, quantity, *options):
        peaks = self.check(source, *options)["peaks"]
        return next(peak for peak in peaks if peak["quantity"] == quantity)["value"]

    def refusal(self, *command, status=1):
        result = run(BUILD / "camrail", *command)
        self.assertEqual((result.returncode, result.stdout), (status, ""), result.stderr)
        return result.stderr

    def near(self, got, expected, within):
        np.testing.assert_allclose(got, np.broadcast_to(expected, np.shape(got)), rtol=0, atol=within)
