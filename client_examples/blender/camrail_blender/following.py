"""Makes a scene's camera follow a playback. A thread waits on the network, and a timer moves the camera."""

import threading
from contextlib import closing
from typing import Any, Optional, Union

import bpy

from .camera import camera_of, cautions, place, snapshot, source_of
from .connection import Connection, Json, Problem, Server
from .units import metres_per_unit

PERIOD_S = 1 / 120
RETRY_S = 0.5
TIMEOUT_S = 2


class Poller(threading.Thread):
    """Keeps `latest` at the playback's state and frame, or at why there are none. It never calls Blender."""

    def __init__(self, connection: Connection, playback: str) -> None:
        super().__init__(name="camrail", daemon=True)
        self.latest: Union[tuple[Json, Json], Problem, None] = None
        self.stopping = threading.Event()
        self._connection = connection
        self._playback = playback

    def run(self) -> None:
        with closing(self._connection) as connection:
            while not self.stopping.is_set():
                try:
                    state = connection.call("get_playback", playback=self._playback)
                    frame = connection.call("sample", playhead={"time_s": state["time_s"]},
                                            **source_of(state))
                    self.latest = state, frame
                    self.stopping.wait(PERIOD_S)
                except Problem as problem:
                    self.latest = problem
                    self.stopping.wait(RETRY_S)


class Follower:
    """For Blender's main thread. It holds none of Blender's data, which an undo would free."""

    def __init__(self, poller: Poller, scene_name: str) -> None:
        self.poller = poller
        self.lines = ["Connecting"]
        self.failing = False
        # The frame that the camera was last given.
        self.frame: Optional[Json] = None
        self._scene_name = scene_name
        self._placed: list[Any] = []

    def update(self) -> None:
        if (latest := self.poller.latest) is None:
            return
        try:
            if isinstance(latest, Problem):
                raise Problem(f"{latest}. Trying again")
            self.lines, self.failing = self._show(*latest), False
        except Problem as problem:
            self.lines, self.failing = [str(problem)], True

    def _show(self, state: Json, frame: Json) -> list[str]:
        if (scene := bpy.data.scenes.get(self._scene_name)) is None:
            raise Problem(f'The scene "{self._scene_name}" is gone; stop, and follow again')
        camera, unit_m = camera_of(scene), metres_per_unit(scene)
        # Any write restarts a rendered viewport, so a camera at rest is left alone.
        if self._placed != (wanted := [frame, unit_m, snapshot(camera)]):
            place(camera, frame, unit_m)
            self._placed, self.frame = wanted, frame
        mode = state["mode"].replace("_", "-").capitalize()
        return [f"{mode} at {frame['time_s']:.1f} of {state['duration_s']:.1f} s",
                *cautions(camera, state, frame)]


active: Optional[Follower] = None


def start(server: Server, playback: str, scene: bpy.types.Scene) -> None:
    """Returns at once; `active` then says how it goes."""
    global active
    camera_of(scene)
    poller = Poller(Connection(server, TIMEOUT_S), playback)
    stop()
    active = Follower(poller, scene.name)
    poller.start()
    bpy.app.timers.register(tick)


def stop() -> None:
    """Returns at once, and the camera stays where it is. The thread ends when its request does."""
    global active
    if active:
        active.poller.stopping.set()
        active = None
    if bpy.app.timers.is_registered(tick):
        bpy.app.timers.unregister(tick)


def tick() -> float:
    # A render reads the scene from another thread.
    if active and not bpy.app.is_job_running("RENDER"):
        before = active.lines
        active.update()
        if active.lines != before:
            _redraw_sidebars()
    return PERIOD_S


def _redraw_sidebars() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            for region in area.regions:
                if (area.type, region.type) == ("VIEW_3D", "UI"):
                    region.tag_redraw()
