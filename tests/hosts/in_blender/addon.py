"""Runs inside Blender: installs the add-on, uses it as a user would, and says what Blender then shows."""

import json
import math
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import bpy

ADDON = "camrail_blender"
# Only a hang should reach this.
TIMEOUT_S = 60
CORNERS = [(0, 0, 1), (4, 1, 2), (7, 5, 1.5), (4, 9, 3), (-1, 7, 2), (-3, 3, 1)]
TILTS_DEG = [0, 20, -35, 10, 50, 15]


def install(server):
    source = Path(__file__).resolve().parents[3] / "client_examples/blender"
    archive = shutil.make_archive(str(Path.home() / ADDON), "zip", source, ADDON)
    bpy.ops.preferences.addon_install(filepath=archive)
    bpy.ops.preferences.addon_enable(module=ADDON)
    use_server(server)


def use_server(server):
    bpy.context.preferences.addons[ADDON].preferences.server = server


def attempt(operator, **options):
    """What the panel says afterwards."""
    try:
        operator(**options)
    except RuntimeError as error:
        assert "Traceback" not in str(error), error
    outcome = sys.modules[ADDON].ui.outcome
    return ("failed: " if outcome.failed else "") + "\n".join(outcome.lines)


def new_object(name, data=None):
    thing = bpy.data.objects.new(name, data)
    bpy.context.collection.objects.link(thing)
    return thing


def add_spline(curve, kind, corners, weights=(), **settings):
    spline = curve.splines.new(kind)
    points = spline.bezier_points if kind == "BEZIER" else spline.points
    points.add(len(corners) - 1)
    for name, value in settings.items():
        setattr(spline, name, value)
    for i, (point, corner) in enumerate(zip(points, corners)):
        point.co = corner if kind == "BEZIER" else (*corner, weights[i] if weights else 1)
        point.tilt = math.radians(TILTS_DEG[i])
        if kind == "BEZIER":
            point.handle_left_type = point.handle_right_type = "AUTO"
    return spline


def new_curve(name, kind="BEZIER", count=6, twist="Z_UP", scale=(1, 1, 1), turn=(0, 0, 0.7), **settings):
    curve = bpy.data.curves.new(name, "CURVE")
    curve.dimensions, curve.twist_mode, curve.resolution_u, curve.use_path = "3D", twist, 64, True
    add_spline(curve, kind, CORNERS[:count], **settings)
    thing = bpy.context.view_layer.objects.active = new_object(name, curve)
    thing.parent = new_object("stage")
    thing.parent.location, thing.rotation_euler, thing.scale = (3, -2, 1), turn, scale
    return thing


def pose_of(thing, unit_m=1):
    """As a row of `camrail sample`."""
    bpy.context.view_layer.update()
    at, turn, _ = thing.evaluated_get(bpy.context.evaluated_depsgraph_get()).matrix_world.decompose()
    return dict(zip(("x", "y", "z", "qw", "qx", "qy", "qz"), (*(unit_m * at), *turn)))


def camera_row():
    scene = bpy.context.scene
    optics, unit_m = scene.camera.data, scene.unit_settings.scale_length
    return pose_of(scene.camera, unit_m) | {
        "focal_length_mm": optics.lens, "f_stop": optics.dof.aperture_fstop,
        "focus_distance_m": optics.dof.focus_distance * unit_m,
        "horizontal_fov_deg": math.degrees(optics.angle_x), "vertical_fov_deg": math.degrees(optics.angle_y)}


def send_curve(unit_m=1, **options):
    """Sends a curve, and gives Blender's own vertices of it, and the poses of a rider on Follow Path."""
    scene = bpy.context.scene
    scene.unit_settings.scale_length = unit_m
    scene.render.fps, scene.render.fps_base = 30, 1.001
    thing = new_curve(**options)
    thing.data.path_duration = 150
    said = attempt(bpy.ops.camrail.send)
    mesh = thing.evaluated_get(bpy.context.evaluated_depsgraph_get()).to_mesh()
    vertices = [list(unit_m * (thing.matrix_world @ vertex.co)) for vertex in mesh.vertices]
    rider = new_object("rider")
    # A mirrored path mirrors its rider, which then has no quaternion.
    rider.scale.x = -1 if thing.matrix_world.is_negative else 1
    path = rider.constraints.new("FOLLOW_PATH")
    path.target, path.use_fixed_location, path.use_curve_follow = thing, True, True
    path.forward_axis, path.up_axis = "TRACK_NEGATIVE_Z", "UP_Y"
    poses = []
    for i in range(200):
        path.offset_factor = i / 200
        poses.append(pose_of(rider, unit_m))
    return {"said": said, "vertices": vertices, "poses": poses}


def send_curves(_, curves):
    return [send_curve(**options) for options in curves]


def send_awkward_curves(camrail):
    send, said = bpy.ops.camrail.send, {}
    for name in "BezierCurve.001", ".my crane/№ 2?", "カメラ\u3000道":
        new_curve(name)
        said[name] = attempt(send)
    new_curve("dot", count=1)
    said["one point"] = attempt(send)
    new_curve("knots", "NURBS", use_bezier_u=True)
    said["knots"] = attempt(send)
    thing = new_curve("two")
    add_spline(thing.data, "POLY", [(0, 0, 0), (3, 4, 0)])
    said["two splines"] = attempt(send)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.curve.select_all(action="DESELECT")
    thing.data.splines[1].points[1].select = True
    thing.data.splines[1].points[1].co = 6, 8, 0, 1
    said["one selected"] = attempt(send)
    thing.camrail_name = "a b"
    said["typed name"] = attempt(send)
    for label, server in ("scheme", camrail[-1]), ("door", camrail[-1].removeprefix("tcp://")):
        use_server(server)
        said[label] = attempt(send)
    return said


def run(camrail, command, *arguments):
    return subprocess.run([camrail[0], command, *camrail[1:], *arguments], check=True, capture_output=True,
                          text=True, timeout=TIMEOUT_S).stdout


def send_again(camrail):
    steps = {}

    def send(step, **options):
        said = attempt(bpy.ops.camrail.send, **options)
        steps[step] = {"said": said, "rail": json.loads(run(camrail, "get", "again"))}

    thing = new_curve("again")
    send("first")
    thing.data.path_duration = 48
    send("retimed in Blender")
    rail = json.loads(run(camrail, "get", "again"))
    rail |= {"timing": {"duration_s": 9}, "aim": {"look_at": [1, 2, 3]}}
    rail["points"][3] |= {"marker": "door", "focal_length_mm": 50}
    (Path.home() / "again.json").write_text(json.dumps(rail))
    run(camrail, "put", Path.home() / "again.json")
    thing.location.z += 1
    send("edited on the daemon")
    thing.data.splines[0].bezier_points.add(1)
    send("point added")
    send("replaced", replace=True)
    return steps


def rig_camera(unit_m=1, parent_scale=None, rotation_mode="XYZ"):
    scene = bpy.context.scene
    scene.unit_settings.scale_length = unit_m
    scene.camera = new_object("camera", bpy.data.cameras.new("camera"))
    scene.camera.rotation_mode = rotation_mode
    if parent_scale:
        crane = scene.camera.parent = new_object("crane")
        crane.scale = parent_scale
        for frame in 1, 100:
            crane.location, crane.rotation_euler = (frame / 10, 2, 3), (0.3, 0.2, frame / 20)
            crane.keyframe_insert("location", frame=frame)
            crane.keyframe_insert("rotation_euler", frame=frame)
        scene.camera.matrix_parent_inverse.translation = 1, -2, 0.5
    bpy.context.view_layer.update()


def pump(done):
    """Stands in for the event loop, without which a headless Blender runs no timers."""
    following = sys.modules[ADDON].following
    assert bpy.app.timers.is_registered(following.tick)
    deadline = time.monotonic() + TIMEOUT_S
    while True:
        wait_s = following.tick()
        bpy.context.view_layer.update()
        if done(following.active):
            return following.active
        assert time.monotonic() < deadline, following.active.lines
        time.sleep(wait_s)


def follow(camrail, playback, seeks_s, **rig):
    """The camera paused after each seek, and then on 60 frames of playing."""
    rig_camera(**rig)
    bpy.context.scene.camrail_playback = playback
    bpy.ops.camrail.follow()
    paused, playing = [], []
    run(camrail, "pause", playback)
    for time_s in seeks_s:
        run(camrail, "seek", playback, f"--time={time_s}")
        pump(lambda follower: follower.frame and follower.frame["time_s"] == time_s)
        # A parent moves under the camera.
        bpy.context.scene.frame_set(bpy.context.scene.frame_current + 7)
        pump(lambda _: True)
        paused.append(camera_row() | {"time_s": time_s})
    run(camrail, "play", playback, "--loop=loop")
    while len(playing) < 60:
        time_s = pump(lambda follower: follower.frame["time_s"] != time_s).frame["time_s"]
        playing.append(camera_row() | {"time_s": time_s})
    return {"paused": paused, "playing": playing}


def follow_all(camrail, jobs):
    return [follow(camrail, **job) for job in jobs]


def rest(_, playback):
    """How often the scene changes while paused, and what the panel says of a hampered camera."""
    rig_camera(parent_scale=(1, 2, 3))
    scene, updates = bpy.context.scene, []
    scene.camera.constraints.new("LIMIT_SCALE")
    scene.camera.data.dof.focus_object = scene.camera.parent
    scene.camrail_playback = playback
    bpy.ops.camrail.follow()
    for _ in range(3):
        pump(lambda follower: follower.frame)
    bpy.app.handlers.depsgraph_update_post.append(lambda *_: updates.append(1))
    said = [pump(lambda _: True).lines for _ in range(10)][-1]
    return {"updates": len(updates), "said": said}


def bake(_, playback, count, **rig):
    rig_camera(**rig)
    scene = bpy.context.scene
    scene.camrail_playback, scene.frame_start, scene.frame_end = playback, 11, 10 + count
    bpy.ops.camrail.bake()
    bpy.ops.preferences.addon_disable(module=ADDON)
    rows = []
    for number in range(11, 11 + count):
        scene.frame_set(number)
        rows.append(camera_row() | {"euler": list(scene.camera.rotation_euler)})
    return rows


def outlive_the_daemon(camrail, rail_file):
    """What the panel says before there is a daemon, and then as one starts, dies and starts again."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    use_server(f" http://127.0.0.1:{port}/ ")
    bpy.context.scene.camrail_playback = Path(rail_file).stem
    bpy.ops.camrail.follow()
    said = []
    for _ in range(2):
        said.append(pump(lambda follower: follower.failing).lines[0])
        with tempfile.TemporaryDirectory() as data:
            ports = "--tcp-port=0", "--grpc-port=0", f"--http-port={port}"
            daemon = subprocess.Popen([camrail[0], "serve", *ports, "--data", data, rail_file])
            try:
                said.append(pump(lambda follower: not follower.failing).lines[0])
            finally:
                daemon.kill()
                daemon.wait()
    return said


def outlive_nodes(_, playback, pids):
    """The first word of all that the panel says, as the nodes that it follows are killed in turn."""
    said = set()

    def play_past(time_s):
        def done(follower):
            said.add(follower.lines[0].split()[0])
            return follower.frame and follower.frame["time_s"] > time_s
        return pump(done).frame["time_s"]

    bpy.context.scene.camrail_playback = playback
    bpy.ops.camrail.follow()
    time_s = play_past(0)
    for pid in pids:
        os.kill(pid, signal.SIGKILL)
        time_s = play_past(time_s + 1)
    return sorted(said - {"Connecting"})


def leave(_, playback):
    """What is left running after each way to stop."""
    following, left = sys.modules[ADDON].following, {}
    saved = str(Path.home() / "other.blend")
    bpy.context.scene.camrail_playback = playback
    bpy.ops.wm.save_as_mainfile(filepath=saved)
    for way, end in [("stop", bpy.ops.camrail.stop_following),
                     ("load", lambda: bpy.ops.wm.open_mainfile(filepath=saved)),
                     ("load again", lambda: bpy.ops.wm.open_mainfile(filepath=saved)),
                     ("disable", lambda: bpy.ops.preferences.addon_disable(module=ADDON))]:
        bpy.ops.camrail.follow()
        thread = pump(lambda follower: follower.frame).poller
        end()
        thread.join(TIMEOUT_S)
        left[way] = thread.is_alive() or bpy.app.timers.is_registered(following.tick)
    left["panel"] = hasattr(bpy.types, "CAMRAIL_PT_panel")
    left["handler"] = any(handler.__module__ == ADDON for handler in bpy.app.handlers.load_pre)
    return left


def secure(_, view, control, ca_file):
    """What the panel says as the credentials are filled in, and then what Blender's files hold."""
    settings, said = bpy.context.preferences.addons[ADDON].preferences, {}
    new_curve("secured")
    for step, key, value in [("no certificate", "ca_file", ""), ("no file", "ca_file", "/missing.pem"),
                             ("no token", "ca_file", ca_file), ("wrong", "token", "x" * 32),
                             ("not ASCII", "token", "…" * 32), ("view", "token", view),
                             ("control", "token", control)]:
        setattr(settings, key, value)
        said[step] = attempt(bpy.ops.camrail.send)
    said["follow"] = follow_once(_, "secured")
    bpy.context.preferences.filepaths.use_file_compression = False
    bpy.ops.wm.save_as_mainfile(filepath=str(Path.home() / "shot.blend"), compress=False)
    bpy.ops.wm.save_homefile()
    bpy.ops.wm.save_userpref()
    files = {path.name: path.read_bytes() for path in Path.home().rglob("*.blend")}
    holding = {text: sorted(name for name, content in files.items() if text.encode() in content)
               for text in (view, control, ca_file, "secured")}
    return {"said": said, "holding": holding}


def follow_once(_, playback):
    bpy.context.scene.camrail_playback = playback
    bpy.ops.camrail.follow()
    lines = pump(lambda follower: follower.frame or follower.failing).lines
    bpy.ops.camrail.stop_following()
    return lines[0]


def main(job, server, camrail, **arguments):
    """`camrail` is the program and the options that reach the daemon."""
    install(server)
    return globals()[job](camrail, **arguments)
