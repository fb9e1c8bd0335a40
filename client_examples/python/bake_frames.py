"""Prints every frame of a cutscene at 24 a second, with no daemon: bake_frames.py FILE"""

import sys

import numpy

import camrail

try:
    move = camrail.load(sys.argv[1])
except (camrail.Error, OSError) as error:
    sys.exit(f"error: {error}")
frames = move.sample(time_s=numpy.arange(int(move.duration_s * 24) + 1) / 24, space="unreal")
for frame in frames:
    print(camrail.timecode_at(frame["time_s"], 24), *frame["position"], frame["focal_length_mm"])
