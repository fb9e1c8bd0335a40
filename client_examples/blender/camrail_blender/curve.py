"""Reads a curve object as a rail."""

import math
import re
from collections.abc import Callable, Iterator

from bpy.types import Curve, Object, Scene, Spline

from . import nurbs
from .connection import Json, Problem
from .nurbs import Point
from .units import metres_per_unit, seconds_per_frame

UPRIGHT_COSINE = math.cos(math.radians(0.1))

# Takes a local position and a tilt, and gives x, y and z in the world, in metres, and then the tilt.
ToWorld = Callable[[Point, float], Point]


def rail_name(thing: Object) -> str:
    """The name typed for it, or else the object's own with "_" for what a rail's name cannot hold."""
    printable = "".join(letter if letter.isprintable() else "_" for letter in thing.name)
    return str(thing.camrail_name).strip() or re.sub(r"^\.|[^\w.\-\x80-\U0010ffff]", "_", printable)


def rail_of(thing: Object, scene: Scene) -> Json:
    """The curve as it stands in the world now, with no bank, as Blender's own paths have none."""
    curve, spline = thing.data, _chosen_spline(thing.data)
    scale = metres_per_unit(scene)
    # In double precision, which mathutils does not have.
    rows = [tuple(row) for row in thing.matrix_world][:3]

    def to_world(at: Point, tilt: float) -> Point:
        return [*(scale * (a * at[0] + b * at[1] + c * at[2] + d) for a, b, c, d in rows), tilt]

    controls = {"BEZIER": _bezier, "POLY": _poly, "NURBS": _nurbs}[spline.type](spline, to_world)
    points: list[Json] = [{"position": list(control[:3])} for control in controls]
    solid = curve.dimensions == "3D"
    rail = {
        "name": rail_name(thing),
        "curve": "linear" if spline.type == "POLY" else "bezier",
        "closed": spline.use_cyclic_u,
        "points": points,
        "frame": "rmf" if solid and curve.twist_mode == "MINIMUM" else "level",
        "bank": {"gain": 0},
        "timing": {"duration_s": curve.path_duration * seconds_per_frame(scene)},
    }
    if solid and any(control[3] for control in controls):
        hand = -1 if thing.matrix_world.is_negative else 1
        for i in on_curve(rail):
            points[i]["roll_deg"] = hand * math.degrees(controls[i][3])
    return rail


def on_curve(rail: Json) -> range:
    """The indices of the points that may carry keys."""
    return range(0, len(rail["points"]), {"bezier": 3, "quadratic_bezier": 2}.get(rail.get("curve", ""), 1))


def cautions(thing: Object) -> Iterator[str]:
    """The ways in which the rail is not what Blender shows."""
    if thing.modifiers or thing.data.shape_keys:
        yield "Modifiers and shape keys are not applied"
    if thing.data.dimensions == "3D" and thing.data.twist_mode == "TANGENT":
        yield "The Tangent twist method was sent as Z-Up"
    if thing.matrix_world.col[2].xyz.normalized().z < UPRIGHT_COSINE:
        yield "The object is tipped, but the rail takes its horizon from the world"


def _points(spline: Spline) -> int:
    return len(spline.bezier_points) + len(spline.points)


def _chosen_spline(curve: Curve) -> Spline:
    splines = [spline for spline in curve.splines if _points(spline) > 1]
    if not splines:
        raise Problem("The curve needs a spline of at least two points")
    if len(splines) == 1:
        return splines[0]
    selected = [spline for spline in splines
                if any(point.select_control_point for point in spline.bezier_points)
                or any(point.select for point in spline.points)]
    if len(selected) != 1:
        raise Problem(f"The curve has {len(splines)} splines; in Edit Mode, select points of just one")
    return selected[0]


def _bezier(spline: Spline, to_world: ToWorld) -> list[Point]:
    controls = [to_world(at, point.tilt) for point in spline.bezier_points
                for at in (point.handle_left, point.co, point.handle_right)]
    # Blender's path round a cyclic Bezier spline starts at its last point.
    return controls[-2:] + controls[:-2] if spline.use_cyclic_u else controls[1:-1]


def _poly(spline: Spline, to_world: ToWorld) -> list[Point]:
    return [to_world(point.co, point.tilt) for point in spline.points]


def _nurbs(spline: Spline, to_world: ToWorld) -> list[Point]:
    closed = spline.use_cyclic_u
    if spline.use_bezier_u or (closed and spline.use_endpoint_u):
        option = "Bezier" if spline.use_bezier_u else "both Cyclic and Endpoint"
        raise Problem(f"A NURBS spline with {option} set cannot be sent; "
                      "change that under Active Spline, or use a Bezier curve")
    weights = [point.co.w for point in spline.points]
    controls = nurbs.to_bezier(_poly(spline, to_world), weights, spline.order_u,
                               closed=closed, clamped=spline.use_endpoint_u)
    return controls[:-1] if closed else controls
