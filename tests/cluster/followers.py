"""Real followers, from the Python package, and what a renderer would see of them."""

import atexit
import functools
import importlib
import sys
import tempfile
import threading
import time

from tests.cluster.stage import RATE_HZ, STAGE
from tests.packages.built import install_python
from tests.support.cluster import await_true

# The playhead is a formula of server time, so it keeps to it but for rounding.
_PLAYHEAD_TOLERANCE_S = 1e-6


@functools.cache
def package():
    """The module `camrail`, from this build. The first call takes some seconds."""
    folder = tempfile.TemporaryDirectory()
    atexit.register(folder.cleanup)
    install_python(folder.name)
    sys.path.insert(0, f"{folder.name}/site")
    return importlib.import_module("camrail")


def follow(nodes, name="viewer"):
    return package().Follower(",".join(node.url("tcp") for node in nodes), STAGE, name=name)


class Renderer:
    """For the span of a `with`, asks a follower for every frame of the stage, which must play steadily."""

    def __init__(self, nodes, name):
        self._nodes, self.name = nodes, name
        self._thread, self._ending = threading.Thread(target=self._render), threading.Event()
        self.frames = self.lost = self.cuts = self.restarts = self.largest_step_ns = 0

    def __enter__(self):
        self._follower = follow(self._nodes, self.name)
        await_true(lambda: self._follower.frame_at() is not None)
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._ending.set()
        self._thread.join()
        self.restarts = self._follower.status.restarts
        self._follower.close()
        assert self.frames, f"{self.name} rendered nothing"

    def is_linked(self, nodes):
        """Whether one of these nodes has it as a client, and it agrees."""
        clients = [each["client"]["name"] for node in nodes for each in node.call("get_status")["clients"]]
        return self.name in clients and self._follower.status.link == "connected"

    def _render(self):
        before_ns = time.monotonic_ns()
        before = self._follower.frame_at(before_ns)
        due_ns = before_ns
        while not self._ending.wait(max(0, due_ns - time.monotonic_ns()) / 1e9):
            due_ns += 10**9 // RATE_HZ
            self.frames += 1
            now_ns = time.monotonic_ns()
            if (frame := self._follower.frame_at(now_ns)) is None:
                self.lost += 1
                continue
            passed_ns = int(frame.server_time_ns) - int(before.server_time_ns)
            self.largest_step_ns = max(self.largest_step_ns, abs(passed_ns - (now_ns - before_ns)))
            self.lost += int(abs(frame.time_s - before.time_s - passed_ns / 1e9) > _PLAYHEAD_TOLERANCE_S)
            self.cuts += int(frame.cut != before.cut)
            before, before_ns = frame, now_ns


def report_renderers(report, renderers):
    report.at_most(f"frames that followers lost, of {sum(each.frames for each in renderers)}",
                   sum(each.lost for each in renderers), 0)
    report.at_most("cuts that followers saw", sum(each.cuts for each in renderers), 0)
    report.at_most("restarts that followers saw", sum(each.restarts for each in renderers), 0)
    report.at_most("largest step of a follower's clock",
                   max(each.largest_step_ns for each in renderers) / 1e6, 1, " ms", timing=True)
