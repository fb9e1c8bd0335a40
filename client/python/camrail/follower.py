"""A playback's camera at any instant, in step with every other follower."""

import ctypes
import json
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from typing import Any, Literal, NamedTuple, Optional

import numpy

from . import _door, _native
from ._native import FRAME, Error, Space, quick, slow
from .messages import PlaybackState
from .move import FilePath, Rate

Link = Literal["connecting", "connected", "reconnecting", "no_playback"]
LINKS: tuple[Link, ...] = ("connecting", "connected", "reconnecting", "no_playback")


class FollowerStatus(NamedTuple):
    link: Link
    #: Why it is not connected.
    error: Optional[Error]
    loading: bool
    #: Why it needs the daemon's frames; empty if it does not.
    fallback_cause: str
    restarts: int
    #: These three are None until they are known.
    rate: Optional[Fraction]
    round_trip_ns: Optional[int]
    clock_uncertainty_ns: Optional[int]


class _Handle:
    """Freed once the follower, its threads and any call under way have all let go of it."""

    def __init__(self, address: int) -> None:
        self._as_parameter_ = ctypes.c_void_p(address)

    def __del__(self, free: Any = slow.camrail_follower_free) -> None:
        free(self._as_parameter_)


def _status(handle: _Handle) -> _native.RawStatus:
    raw = _native.RawStatus()
    quick.camrail_follower_get_status(handle, quick.camrail_now_ns(), ctypes.byref(raw))
    return raw


def _carry(handle: _Handle, door: _door.Door, timeout_s: float, stop: threading.Event,
           baker: ThreadPoolExecutor) -> None:
    address, size = ctypes.c_void_p(), ctypes.c_size_t()
    with door.connect(timeout_s) as connection:
        quick.camrail_follower_opened(handle, 0, quick.camrail_now_ns())
        while not stop.is_set():
            connection.settimeout(timeout_s)
            wait_ns = quick.camrail_follower_poll(handle, quick.camrail_now_ns(), ctypes.byref(address),
                                                  ctypes.byref(size))
            if wait_ns < 0:
                return
            if size.value:
                connection.sendall(ctypes.string_at(address, size.value))
            if data := _door.receive(connection, wait_ns / 1e9):
                quick.camrail_follower_receive(handle, data, len(data), quick.camrail_now_ns())
                if quick.camrail_follower_has_work(handle):
                    baker.submit(slow.camrail_follower_work, handle)


def _keep_linked(handle: _Handle, doors: list[_door.Door], timeout_s: float, stop: threading.Event) -> None:
    with ThreadPoolExecutor(1, "camrail baker") as baker:
        while not stop.is_set():
            pauses_ns = []
            for door in doors:
                if stop.is_set():
                    return
                cause = None
                try:
                    _carry(handle, door, timeout_s, stop, baker)
                except OSError as error:
                    cause = door.failure(error)
                    # Callers may give up at an error before the first frame, so a first round is one attempt.
                    if door is not doors[-1] and LINKS[_status(handle).link] == "connecting":
                        continue
                pauses_ns.append(quick.camrail_follower_closed(handle, _native.text(cause)))
            # The least is long only if no address served.
            stop.wait(min(pauses_ns) / 1e9)


class Follower:
    """Follows a playback in the background, through any outage, until it is closed. Any thread may use it.

    A frame is a record of `FRAME`, or None until there is one. camrail.h describes the options.
    """

    def __init__(self, address: str, playback: str, *, space: Optional[Space] = None,
                 rate: Optional[Rate] = None, offset_s: float = 0, offset_m: float = 0,
                 name: str = "python follower", token: Optional[str] = None,
                 ca_file: Optional[FilePath] = None, silence_timeout_s: float = 2) -> None:
        """`address` is as for `Client`; of several, it moves to the next whenever it loses one.

        On tcp:// it keeps time outside the interpreter, however busy.
        """
        self._stop = threading.Event()
        doors = _door.doors(address, ca_file)
        tls = any(door.tls for door in doors)
        address = ",".join(door.address for door in doors)
        options = ctypes.byref(_native.RawOptions(
            offset_s=offset_s, offset_m=offset_m, silence_timeout_s=silence_timeout_s,
            space=_native.space_number(space), name=name.encode(), token=_native.text(token),
            rate=_native.text(rate)))
        self._handle: Optional[_Handle] = _Handle(
            _native.attempt(quick.camrail_follower_new, playback.encode(), options) if tls else
            _native.attempt(quick.camrail_follower_connect, address.encode(), playback.encode(), options))
        if tls:
            threading.Thread(target=_keep_linked, args=(self._handle, doors, silence_timeout_s, self._stop),
                             name="camrail link", daemon=True).start()

    def close(self) -> None:
        self._stop.set()
        self._handle = None

    def __enter__(self) -> "Follower":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __del__(self) -> None:
        self.close()

    def frame_at(self, monotonic_ns: Optional[int] = None) -> Any:
        """The camera at a time of `time.monotonic_ns`, such as the next vsync; by default, now."""
        if monotonic_ns is None:
            monotonic_ns = quick.camrail_now_ns()
        elif sys.platform != "linux":
            monotonic_ns += quick.camrail_now_ns() - time.monotonic_ns()
        return self._frame(quick.camrail_follower_frame_at, monotonic_ns)

    def frame_at_server_time(self, server_ns: int) -> Any:
        return self._frame(quick.camrail_follower_frame_at_server_time, server_ns)

    def frame_at_tick(self, tick: int) -> Any:
        """Every follower with the same options gets the same bits for a tick."""
        return self._frame(quick.camrail_follower_frame_at_tick, tick)

    @property
    def status(self) -> FollowerStatus:
        raw = _status(self._open())
        known = raw.round_trip_ns >= 0
        return FollowerStatus(
            LINKS[raw.link], raw.error.exception() if raw.error.reason else None, bool(raw.loading),
            raw.fallback_cause.decode(errors="replace"), raw.restarts,
            Fraction(raw.rate_numerator, raw.rate_denominator) if raw.rate_numerator else None,
            raw.round_trip_ns if known else None, raw.clock_uncertainty_ns if known else None)

    @property
    def state(self) -> Optional[PlaybackState]:
        """The playback as the daemon last described it."""
        size = ctypes.c_size_t()
        if not (address := quick.camrail_follower_state(self._open(), ctypes.byref(size))):
            return None
        message = _native.convert(quick.camrail_answer_to_plain_json, _native.take_bytes(address, size))
        state: PlaybackState = json.loads(message)["state"]
        return state

    def _open(self) -> _Handle:
        if (handle := self._handle) is None:
            raise ValueError("the follower is closed")
        return handle

    def _frame(self, function: Any, when: Any) -> Any:
        frames = numpy.recarray(1, FRAME)
        return None if function(self._open(), int(when), frames.ctypes.data) else frames[0]
