"""The bits that every platform must give. expected_bits.jsonl has each move, and the SHA-256 of its numbers.

A program takes a file with a move on each line, and writes these doubles for each, little-endian:

  frames  For i from 0 to 999, the 37 that start a frame. Its space is i % 4 + 1. Its playhead is the share
          (i - 50) / 900 of the length, of 1, of the duration or of 1, by the kinds i // 4 % 4 + 1 in turn.
          With no length, a fraction stands in for a distance, and a time for a parameter.
  extras  For i from 0 to 49, in Unity's space: the same 37 of a blend by i / 49 between the frames at the
          fractions i / 50 and 1 - i / 70; and then the distance nearest to that blend, or 0 with no length.
"""

import hashlib
import json
import subprocess
import tempfile
from pathlib import Path

PATH = Path(__file__).with_name("expected_bits.jsonl")
CASES = [json.loads(line) for line in PATH.read_text().splitlines()]
FRAMES, EXTRAS = 1000, 50
FRAME_BYTES = 37 * 8
SPACES = "blender", "gltf", "unity", "unreal"


def playhead(i, duration_s, length_m):
    """Its key and its value."""
    share, kind = (i - 50) / 900, i // 4 % 4
    if not length_m:
        kind = (1, 1, 2, 2)[kind]
    return ("distance_m", "fraction", "time_s", "parameter")[kind], share * (length_m, 1, duration_s, 1)[kind]


def digests(numbers):
    split = FRAMES * FRAME_BYTES
    return {"frames": hashlib.sha256(numbers[:split]).hexdigest(),
            "extras": hashlib.sha256(numbers[split:]).hexdigest()}


def differing(*command, **options):
    """Runs a program on every case, and names those in which it gives other bits."""
    with tempfile.TemporaryDirectory() as folder:
        moves, output = Path(folder, "moves.jsonl"), Path(folder, "numbers")
        moves.write_text("".join(json.dumps(case["move"], ensure_ascii=False) + "\n" for case in CASES))
        subprocess.run([*command, moves, output], check=True, timeout=280, **options)
        numbers = output.read_bytes()
    size = FRAMES * FRAME_BYTES + EXTRAS * (FRAME_BYTES + 8)
    return [f"{case['name']} {part}" for i, case in enumerate(CASES)
            for part, digest in digests(numbers[i * size:(i + 1) * size]).items() if digest != case[part]]
