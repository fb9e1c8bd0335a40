"""Puts the daemon's frames on a scene's camera."""

import math
from collections.abc import Iterator
from typing import Any

from bpy.types import Object, Scene
from mathutils import Matrix, Quaternion, Vector

from .connection import Connection, Json, Problem
from .units import metres_per_unit, seconds_per_frame

FRAMES_PER_REQUEST = 500
LENS_PATHS = "lens", "sensor_width", "sensor_height", "dof.focus_distance", "dof.aperture_fstop"
ROTATION_PATHS = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}


def camera_of(scene: Scene) -> Object:
    if scene.camera is None or scene.camera.type != "CAMERA":
        raise Problem("The scene has no camera; add one, or choose one in the Scene properties")
    return scene.camera


def source_of(state: Json) -> Json:
    """The fields of a sampling request for what a playback plays."""
    revision = state["settings"].get("pinned_revision", 0)
    return {"rail": state["source"], "revision": revision, "space": "blender"}


def place(camera: Object, frame: Json, unit_m: float) -> None:
    """Gives the camera the frame's lens, and its pose in the world whatever the camera's parent."""
    x, y, z, w = frame["orientation"]
    size, euler, quaternion = (part.copy() for part in (
        camera.scale, camera.rotation_euler, camera.rotation_quaternion))
    position = Vector([part / unit_m for part in frame["position"]])
    camera.matrix_world = Matrix.LocRotScale(position, Quaternion((w, x, y, z)), None)
    # The new signs undo a mirrored parent.
    camera.scale = [math.copysign(old, new) for old, new in zip(size, camera.scale)]
    # Blender interpolates the numbers between keys, so they must not jump by a turn.
    camera.rotation_euler = camera.rotation_euler.to_matrix().to_euler(camera.rotation_euler.order, euler)
    if camera.rotation_quaternion.dot(quaternion) < 0:
        camera.rotation_quaternion.negate()

    optics = camera.data
    optics.lens = frame["focal_length_mm"]
    optics.sensor_fit = "HORIZONTAL"
    optics.sensor_width = frame["sensor_width_mm"]
    optics.sensor_height = frame["sensor_height_mm"]
    optics.dof.focus_distance = frame["focus_distance_m"] / unit_m
    optics.dof.aperture_fstop = frame["f_stop"]


def snapshot(camera: Object) -> list[Any]:
    """Differs once anything has changed what `place` sets."""
    return [camera.name, camera.matrix_world.copy(), *map(camera.data.path_resolve, LENS_PATHS)]


def cautions(camera: Object, state: Json, frame: Json) -> Iterator[str]:
    """What keeps the camera from showing a playback as it is."""
    if "shot" in frame and "pinned_revision" in state["settings"]:
        yield "The sequence is pinned, but its rails are shown as last edited"
    if any(constraint.enabled and constraint.influence for constraint in camera.constraints):
        yield "The camera's constraints override the rail"
    if camera.data.dof.focus_object:
        yield "The camera's focus object overrides the rail's focus"
    if camera.parent:
        sizes = [abs(size) for size in camera.parent.matrix_world.to_scale()]
        if not math.isclose(min(sizes), max(sizes), rel_tol=1e-4):
            yield "The camera's parent is scaled unevenly, which skews its aim"


def bake(connection: Connection, scene: Scene, playback: str) -> list[str]:
    """Keys the camera on every frame of the scene, whose first is the source's time 0.

    Nothing changes unless all the frames arrive. Returns what to tell the user.
    """
    camera = camera_of(scene)
    state = connection.call("get_playback", playback=playback)
    source = source_of(state)
    numbers = range(scene.frame_start, scene.frame_end + 1)
    playheads = [{"time_s": i * seconds_per_frame(scene)} for i in range(len(numbers))]
    frames: list[Json] = []
    while page := playheads[len(frames):len(frames) + FRAMES_PER_REQUEST]:
        frames += connection.call("sample_batch", playheads=page, **source)["frames"]
        source["revision"] = frames[0]["revision"]

    current = scene.frame_current
    for number, frame in zip(numbers, frames):
        if camera.parent:
            # This also puts the camera on its old keys, and the new rotation must follow the new ones.
            basis = camera.rotation_euler.copy(), camera.rotation_quaternion.copy()
            scene.frame_set(number)
            camera.rotation_euler, camera.rotation_quaternion = basis
        place(camera, frame, metres_per_unit(scene))
        for path in "location", ROTATION_PATHS.get(camera.rotation_mode, "rotation_euler"):
            camera.keyframe_insert(path, frame=number)
        for path in LENS_PATHS:
            camera.data.keyframe_insert(path, frame=number)
    scene.frame_set(current)
    return [f'Keyed frames {numbers[0]} to {numbers[-1]} from "{source["rail"]}"',
            *cautions(camera, state, frames[0])]
