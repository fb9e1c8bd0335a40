"""Runs inside Blender: writes and reads camera files with its stock add-ons, and says where its camera is."""

import math

import addon_utils
import bpy


def new_scene(fps):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    addon_utils.enable("io_anim_nuke_chan")
    bpy.context.scene.render.fps = round(fps)
    bpy.context.scene.render.fps_base = round(fps) / fps


def new_camera():
    bpy.ops.object.camera_add()
    return bpy.context.active_object


def frames_of(camera, first, count):
    """As rows of `camrail sample`."""
    frames = []
    for number in range(first, first + count):
        bpy.context.scene.frame_set(number)
        at, turn, _ = camera.matrix_world.decompose()
        frames.append({"x": at.x, "y": at.y, "z": at.z,
                       "qx": turn.x, "qy": turn.y, "qz": turn.z, "qw": turn.w,
                       "focal_length_mm": camera.data.lens,
                       "vertical_fov_deg": math.degrees(camera.data.angle_y)})
    return frames


def key(thing, frame, location, degrees):
    thing.location = location
    thing.rotation_euler = [math.radians(angle) for angle in degrees]
    thing.keyframe_insert("location", frame=frame)
    thing.keyframe_insert("rotation_euler", frame=frame)


def write(stem, fps):
    """A camera on a crane: it travels, stands still and pans, then tilts over the top while it zooms."""
    new_scene(fps)
    bpy.ops.object.empty_add()
    crane = bpy.context.active_object
    key(crane, 1, (-8, -5, 0), (0, 0, 0))
    key(crane, 40, (2, 1, 1), (0, 0, 70))
    key(crane, 80, (2, 1, 1), (0, 0, 70))
    key(crane, 150, (14, -6, 4), (0, 0, 215))
    camera = new_camera()
    camera.parent = crane
    # GLB takes its field from the shape of the picture, and .chan from that of the sensor.
    camera.data.sensor_height = camera.data.sensor_width * 9 / 16
    camera.data.dof.focus_distance = 4
    key(camera, 1, (1, 0, 1.5), (80, 5, 0))
    key(camera, 40, (2, 0, 2), (90, 0, 20))
    key(camera, 80, (2, 0, 2), (95, 0, 230))
    key(camera, 115, (2, 1, 3), (180, 0.3, 240))
    key(camera, 150, (1, 2, 3), (230, 0, 250))
    for frame, lens_mm in (80, 24), (150, 70):
        camera.data.lens = lens_mm
        camera.data.keyframe_insert("lens", frame=frame)
    bpy.context.scene.frame_end = 150
    frames = frames_of(camera, 1, 150)
    bpy.context.scene.frame_set(1)
    for order in "XYZ", "ZXY":
        bpy.ops.export.export_chan(filepath=f"{stem}.{order}.chan", rotation_order=order)
    bpy.ops.export_scene.gltf(filepath=f"{stem}.glb", export_cameras=True)
    for name, options in ("Y", {}), ("Z", {"axis_up": "Z", "axis_forward": "X", "apply_unit_scale": False}):
        bpy.ops.export_scene.fbx(filepath=f"{stem}.{name}.fbx", bake_anim_use_all_actions=False,
                                 bake_anim_use_nla_strips=False, bake_anim_simplify_factor=0, **options)
    return frames


def read(path, fps, count, order=None):
    new_scene(fps)
    if order:
        camera = new_camera()
        bpy.ops.import_scene.import_chan(filepath=path, rotation_order=order)
        return frames_of(camera, 1, count)
    if path.endswith(".fbx"):
        bpy.ops.import_scene.fbx(filepath=path, anim_offset=0)
    else:
        bpy.ops.import_scene.gltf(filepath=path)
    (camera,) = (thing for thing in bpy.data.objects if thing.type == "CAMERA")
    return frames_of(camera, 0, count)


def main(writes=(), reads=()):
    return [write(**job) for job in writes] + [read(**job) for job in reads]
