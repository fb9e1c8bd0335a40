"""A scene's units of length and time."""

from bpy.types import Scene


def metres_per_unit(scene: Scene) -> float:
    units = scene.unit_settings
    return 1.0 if units.system == "NONE" else float(units.scale_length)


def seconds_per_frame(scene: Scene) -> float:
    # Blender holds 1.001 in single precision.
    return float(round(scene.render.fps_base, 6) / scene.render.fps)
