"""See ../bits.py."""

import struct
import sys

import camrail
from tests.packages.bits import EXTRAS, FRAME_BYTES, FRAMES, SPACES, playhead

with open(sys.argv[1], "rb") as moves, open(sys.argv[2], "wb") as out:
    for move in map(camrail.loads, moves):
        for i in range(FRAMES):
            key, value = playhead(i, move.duration_s, move.length_m)
            out.write(move.sample(**{key: value}, space=SPACES[i % 4]).tobytes()[:FRAME_BYTES])
        for i in range(EXTRAS):
            frame = camrail.blend(*move.sample(fraction=[i / 50, 1 - i / 70], space="unity"), i / 49)
            nearest_m = move.nearest(frame["position"], space="unity") if move.length_m else 0
            out.write(frame.tobytes()[:FRAME_BYTES] + struct.pack("<d", nearest_m))
