"""Stores a curve as a rail, and keeps what was added to that rail on the daemon."""

import math

from bpy.types import Object, Scene

from .connection import Connection, Json, Problem
from .curve import cautions, on_curve, rail_of

# What the curve decides. Every other key of a stored rail, or of its points, is kept.
SHAPE_KEYS = {"name", "space", "curve", "alpha", "tension", "closed", "points", "frame"}
POINT_SHAPE_KEYS = {"position", "tangent", "tangent_out", "roll_deg"}
WAY_OUT = "Use Replace to start afresh, or another name"


def send(connection: Connection, thing: Object, scene: Scene, replace: bool) -> list[str]:
    """Returns what to tell the user. An edit that gets in meanwhile makes it fail, and is not lost."""
    rail = rail_of(thing, scene)
    duration_s = rail["timing"]["duration_s"]
    revision, kept = 0, []
    try:
        stored = connection.call("get_rail", name=rail["name"], whole=True)
        revision = stored["info"]["revision"]
        if not replace:
            kept = _keep(stored["rail"], rail, thing.camrail_sent_duration_s)
    except Problem as problem:
        if problem.reason != "RAIL_NOT_FOUND":
            raise
    info = connection.call("put_rail", rail=rail, expected_revision=revision)["info"]
    if rail.get("timing", {}).get("duration_s") == duration_s:
        thing.camrail_sent_duration_s = duration_s

    lines = [f'Sent "{info["name"]}", revision {info["revision"]}: '
             f'{info["length_m"]:.2f} m in {info["duration_s"]:.2f} s']
    if kept:
        lines.append(f"Kept from the daemon: {', '.join(kept)}")
    if warnings := info["warnings"]:
        lines.append(f"Warning 1 of {len(warnings)}: {warnings[0]['message']}")
    return [*lines, *cautions(thing)]


def _keep(stored: Json, rail: Json, sent_duration_s: float) -> list[str]:
    """Copies into `rail` what its curve does not decide, and names the keys that this changed."""
    if stored.get("space", "blender") != "blender":
        raise Problem(f'The stored rail "{rail["name"]}" is in {stored["space"]} space. {WAY_OUT}')
    settings = {key: value for key, value in stored.items() if key not in SHAPE_KEYS}
    # The duration follows Blender's until someone changes it on the daemon. Blender's copy is a float.
    if math.isclose(settings.get("timing", {}).get("duration_s", -1), sent_duration_s, rel_tol=1e-6):
        settings["timing"] = settings["timing"] | rail["timing"]
    kept = {key for key, value in settings.items() if rail.get(key) != value}
    kept |= _keep_point_keys(stored, rail)
    for key in "timing", "bank":
        if key not in settings:
            del rail[key]
            kept.add(key)
    rail.update(settings)
    return sorted(kept)


def _keep_point_keys(stored: Json, rail: Json) -> set[str]:
    # A point with no keys is written as a bare position.
    keys = [{key: value for key, value in point.items() if key not in POINT_SHAPE_KEYS}
            if isinstance(point := stored["points"][i], dict) else {} for i in on_curve(stored)]
    names = {name for point_keys in keys for name in point_keys}
    if names and len(keys) != len(on_curve(rail)):
        raise Problem(f'The stored rail "{rail["name"]}" has {", ".join(sorted(names))} on its {len(keys)} '
                      f"points, but the curve now makes {len(on_curve(rail))}. {WAY_OUT}")
    for i, point_keys in zip(on_curve(rail), keys):
        rail["points"][i].update(point_keys)
    return names
