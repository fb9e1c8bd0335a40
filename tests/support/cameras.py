"""Reading and comparing cameras. Quaternions are (x, y, z, w)."""

import csv
import math


def rows_of(text):
    """The numbers of the CSV that camrail prints, by column."""
    rows = csv.DictReader(text.splitlines())
    return [{column: float(cell) for column, cell in row.items() if column != "timecode"} for row in rows]


def position(row):
    return row["x"], row["y"], row["z"]


def orientation(row):
    return row["qx"], row["qy"], row["qz"], row["qw"]


def angle_deg(a, b):
    """The turn between two orientations. From their chord, which stays exact for a small one."""
    a, b = ([part / math.hypot(*q) for part in q] for q in (a, b))
    chord = min(math.dist(a, b), math.dist(a, [-part for part in b]))
    return math.degrees(4 * math.asin(chord / 2))
