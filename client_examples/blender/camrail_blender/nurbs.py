"""Turns a NURBS curve into cubic Bezier segments. It does not use Blender."""

import math
from collections.abc import Callable, Iterator, Sequence

from .connection import Problem

# A position in metres, then any values that are blended along with it.
Point = Sequence[float]

TOLERANCE_M = 1e-5
# Halving a segment cuts its error to a sixteenth, so only absurd weights come this far.
MAX_HALVINGS = 12
# Of a central difference, in spans. It leaves about 1e-10 of a span's length.
STEP = 1e-5


def to_bezier(points: list[Point], weights: list[float], order: int, *, closed: bool,
              clamped: bool) -> list[Point]:
    """The 3k + 1 control points of a curve on evenly spaced knots; `clamped` makes it reach its ends.

    Exact up to order 4 with equal weights. Otherwise within TOLERANCE_M at seven places in each segment.
    """
    if min(weights) <= 0:
        raise Problem(f"NURBS point {weights.index(min(weights))} needs a weight above 0")
    degree = min(order, len(points)) - 1
    weighted = [[weight * part for part in (*point, 1)] for point, weight in zip(points, weights)]
    if closed:
        weighted += weighted[:degree]
    spans = len(weighted) - degree
    knots = [min(max(knot, 0), spans) if clamped else knot for knot in range(-degree, len(weighted) + 1)]

    controls: list[Point] = []
    for span in range(spans):
        def at(u: float) -> Point:
            return _de_boor(weighted[span:span + degree + 1], knots[span + 1:span + 2 * degree + 1], u)

        controls += _fit(at, span, span + 1, MAX_HALVINGS)
    return [*controls, at(spans)]


def _mix(a: Point, b: Point, share: float) -> Point:
    return [x + (y - x) * share for x, y in zip(a, b)]


def _de_boor(weighted: Sequence[Point], knots: Sequence[int], u: float) -> Point:
    """One span of the curve, which carries on smoothly beyond its knots."""
    while len(weighted) > 1:
        bounds = zip(knots, knots[len(weighted) - 1:])
        weighted = [_mix(a, b, (u - low) / (high - low))
                    for a, b, (low, high) in zip(weighted, weighted[1:], bounds)]
        knots = knots[1:-1]
    *point, weight = weighted[0]
    return [part / weight for part in point]


def _fit(at: Callable[[float], Point], start: float, end: float, halvings: int) -> Iterator[Point]:
    """Three control points for each segment, which has the curve's own position and slope at its ends."""
    def handle(u: float, reach: float) -> Point:
        return [here + (after - before) * reach / (2 * STEP)
                for before, here, after in zip(at(u - STEP), at(u), at(u + STEP))]

    third = (end - start) / 3
    cubic = [at(start), handle(start, third), handle(end, -third), at(end)]
    weighted = [[*point[:3], 1] for point in cubic]
    error_m = max(math.dist(_de_boor(weighted, [0, 0, 0, 1, 1, 1], i / 8), at(start + 3 * third * i / 8)[:3])
                  for i in range(1, 8))
    if error_m <= TOLERANCE_M:
        yield from cubic[:3]
    elif halvings == 0:
        raise Problem("The NURBS spline turns too sharply to follow; make its weights more alike")
    else:
        yield from _fit(at, start, (start + end) / 2, halvings - 1)
        yield from _fit(at, (start + end) / 2, end, halvings - 1)
