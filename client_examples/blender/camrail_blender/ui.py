"""The sidebar panel, its operators, and the add-on's preferences."""

import os
import textwrap
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field

import bpy
from bpy.types import AddonPreferences, Context, Operator, Panel, UILayout

from . import camera, curve, following, sending
from .connection import DEFAULT_ADDRESS, Connection, Problem, Server

# Of the panel's text, before the interface is scaled. Blender's labels do not wrap by themselves.
LETTER_PX = 6.5
MARGIN_PX = 60


@dataclass
class Outcome:
    """What the last operator had to say."""

    lines: list[str] = field(default_factory=list)
    failed: bool = False

    def clear(self) -> None:
        self.lines, self.failed = [], False


outcome = Outcome()
# Blender saves a property in a .blend file, as it does the preferences, unless it has a getter and a setter.
_typed = {"token": ""}


def _preferences(context: Context) -> AddonPreferences:
    return context.preferences.addons[__package__].preferences


def _server(context: Context) -> Server:
    settings = _preferences(context)
    return Server(settings.server, settings.token or os.environ.get("CAMRAIL_TOKEN", ""),
                  bpy.path.abspath(settings.ca_file) or os.environ.get("CAMRAIL_CA_FILE", ""))


def _connect(context: Context) -> "closing[Connection]":
    return closing(Connection(_server(context)))


def _playback(context: Context) -> str:
    if not (name := str(context.scene.camrail_playback).strip()):
        raise Problem("Type the name of a playback, a rail or a sequence")
    return name


def _has_curve(context: Context) -> bool:
    return context.active_object is not None and context.active_object.type == "CURVE"


def _attempt(operator: Operator, work: Callable[[], list[str]]) -> set[str]:
    try:
        outcome.lines, outcome.failed = work(), False
    except Problem as problem:
        outcome.lines, outcome.failed = [str(problem)], True
    if outcome.lines:
        operator.report({"ERROR" if outcome.failed else "INFO"}, ". ".join(outcome.lines))
    return {"CANCELLED" if outcome.failed else "FINISHED"}


class Preferences(AddonPreferences):
    bl_idname = __package__
    # Blender reads properties from annotations; written as such, they would not be types.
    __annotations__ = {
        "server": bpy.props.StringProperty(
            name="Server", description="HOST:PORT of the daemon's HTTP door, or https://HOST:PORT for TLS. "
                                       "A cluster's have commas between",
            default=DEFAULT_ADDRESS),
        "token": bpy.props.StringProperty(
            name="Token", description="Kept until Blender quits, and never saved. Empty: CAMRAIL_TOKEN",
            subtype="PASSWORD", get=lambda _: _typed["token"], set=lambda _, text: _typed.update(token=text)),
        "ca_file": bpy.props.StringProperty(
            name="CA File", subtype="FILE_PATH",
            description="The certificates to trust, as PEM. Empty: CAMRAIL_CA_FILE, or else the system's"),
    }

    def draw(self, _: Context) -> None:
        for name in "server", "token", "ca_file":
            self.layout.prop(self, name)


class CAMRAIL_OT_send(Operator):
    bl_idname = "camrail.send"
    bl_label = "Send Curve"
    __annotations__ = {"replace": bpy.props.BoolProperty(name="Replace", options={"SKIP_SAVE"})}

    @classmethod
    def description(cls, _: Context, properties: bpy.types.OperatorProperties) -> str:
        fate = "Drop" if properties.replace else "Keep"
        return f"Store the active curve as a rail. {fate} the lens, aim and timing set on the daemon"

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select a curve")
        return _has_curve(context)

    def execute(self, context: Context) -> set[str]:
        def work() -> list[str]:
            thing, scene = context.active_object, context.scene
            context.view_layer.update()
            with _connect(context) as connection:
                lines = sending.send(connection, thing, scene, self.replace)
            scene.camrail_playback = scene.camrail_playback or curve.rail_name(thing)
            return lines

        return _attempt(self, work)


class CAMRAIL_OT_follow(Operator):
    bl_idname = "camrail.follow"
    bl_label = "Follow"
    bl_description = "Move the scene's camera with the playback, until stopped"

    def execute(self, context: Context) -> set[str]:
        def work() -> list[str]:
            following.start(_server(context), _playback(context), context.scene)
            return []

        return _attempt(self, work)


class CAMRAIL_OT_stop_following(Operator):
    bl_idname = "camrail.stop_following"
    bl_label = "Stop Following"
    bl_description = "Leave the camera where it is. The playback carries on"

    def execute(self, _: Context) -> set[str]:
        following.stop()
        return {"FINISHED"}


class CAMRAIL_OT_bake(Operator):
    bl_idname = "camrail.bake"
    bl_label = "Bake to Keyframes"
    bl_description = "Key the scene's camera on every frame of the timeline, over any keys there"
    bl_options = {"UNDO"}

    def execute(self, context: Context) -> set[str]:
        def work() -> list[str]:
            with _connect(context) as connection:
                lines = camera.bake(connection, context.scene, _playback(context))
            following.stop()
            return lines

        return _attempt(self, work)


class CAMRAIL_PT_panel(Panel):
    bl_label = "camrail"
    bl_category = "camrail"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"

    def draw(self, context: Context) -> None:
        layout, follower = self.layout, following.active
        fields = layout.column()
        fields.enabled = follower is None
        fields.label(text="Server")
        fields.prop(_preferences(context), "server", text="")
        fields.label(text="Token")
        fields.prop(_preferences(context), "token", text="")
        fields.label(text="Playback")
        fields.prop(context.scene, "camrail_playback", text="")
        if follower:
            layout.operator("camrail.stop_following", icon="PAUSE", depress=True)
            _draw_lines(layout, context, follower.lines, follower.failing)
        else:
            layout.operator("camrail.follow", icon="CAMERA_DATA")
        layout.operator("camrail.bake", icon="KEYINGSET")

        layout.separator()
        if _has_curve(context):
            layout.prop(context.active_object, "camrail_name")
            layout.label(text=f'Sends as "{curve.rail_name(context.active_object)}"', translate=False)
        row = layout.row(align=True)
        row.operator("camrail.send")
        row.operator("camrail.send", text="Replace").replace = True
        if outcome.lines:
            _draw_lines(layout, context, outcome.lines, outcome.failed)


def _draw_lines(layout: UILayout, context: Context, lines: list[str], alert: bool) -> None:
    column = layout.box().column(align=True)
    column.alert = alert
    letters = (context.region.width / context.preferences.system.ui_scale - MARGIN_PX) / LETTER_PX
    for line in lines:
        for part in textwrap.wrap(line, max(int(letters), 10)):
            column.label(text=part, translate=False)


CLASSES = (Preferences, CAMRAIL_OT_send, CAMRAIL_OT_follow, CAMRAIL_OT_stop_following, CAMRAIL_OT_bake,
           CAMRAIL_PT_panel)
