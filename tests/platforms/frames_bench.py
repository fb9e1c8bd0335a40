"""Prints the seconds that a million frames take: by camrail, and by scipy on the same keys."""

import json
import sys
import timeit

import numpy
from scipy.interpolate import CubicSpline
from scipy.spatial.transform import Rotation, Slerp

import camrail

keys, points = map(numpy.array, json.loads(sys.argv[1]))
turns = Rotation.from_euler("xz", numpy.stack([1.5 + 0.2 * numpy.sin(keys), 0.8 * numpy.sin(0.6 * keys)], 1))
move = camrail.loads({"points": [{"position": point, "time_s": time_s, "orientation": turn}
                                 for point, time_s, turn in zip(points, keys, turns.as_quat())]})
spline, slerp, times = CubicSpline(keys, points), Slerp(keys, turns), numpy.linspace(0, keys[-1], 1_000_000)
ways = [lambda: move.sample(time_s=times), lambda: (spline(times), slerp(times).as_quat())]
print(*numpy.min([[timeit.timeit(way, number=1) for way in ways] for _ in range(5)], axis=0))
