"""The camrail add-on for Blender: sends a curve as a rail, and moves the scene's camera by a playback."""

import bpy

from . import following, ui

bl_info = {
    "name": "camrail",
    "description": "Send a curve to camrail as a rail, and make the camera follow a playback",
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > camrail",
    "category": "Camera",
}


def register() -> None:
    for kind in ui.CLASSES:
        bpy.utils.register_class(kind)
    bpy.types.Object.camrail_name = bpy.props.StringProperty(
        name="Rail", description="The rail's name on the daemon. Empty: made from the object's name")
    bpy.types.Object.camrail_sent_duration_s = bpy.props.FloatProperty(options={"HIDDEN"})
    bpy.types.Scene.camrail_playback = bpy.props.StringProperty(
        name="Playback", description="A playback, or a rail or a sequence for its own playback")
    bpy.app.handlers.load_pre.append(_leave_file)


def unregister() -> None:
    _leave_file()
    bpy.app.handlers.load_pre.remove(_leave_file)
    del bpy.types.Object.camrail_name
    del bpy.types.Object.camrail_sent_duration_s
    del bpy.types.Scene.camrail_playback
    for kind in reversed(ui.CLASSES):
        bpy.utils.unregister_class(kind)


def _leave_file(*_: object) -> None:
    following.stop()
    ui.outcome.clear()


# Blender drops any other handler when it loads a file.
bpy.app.handlers.persistent(_leave_file)
