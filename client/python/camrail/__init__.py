"""Exact cutscene cameras, from a file or in step with a daemon.

    frames = camrail.load("intro.json").sample(time_s=times, space="unreal")
    with camrail.Follower("tcp://127.0.0.1:7450", "intro") as follower:
        frame = follower.frame_at(time.monotonic_ns())
"""

import pkgutil

from ._native import FRAME, Error, Space, version
from .client import Client
from .follower import Follower, FollowerStatus
from .move import Marker, Move, blend, load, loads, time_of, timecode_at

# Modules that protoc writes from the schema are camrail.v1, in a folder of their own.
__path__ = pkgutil.extend_path(__path__, __name__)
__version__ = version()
__all__ = ["FRAME", "Client", "Error", "Follower", "FollowerStatus", "Marker", "Move", "Space", "blend",
           "load", "loads", "time_of", "timecode_at"]
