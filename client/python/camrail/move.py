"""Rails and cutscenes, with no daemon."""

import ctypes
import json
import os
import weakref
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple, Optional, Union

import numpy
from numpy.typing import ArrayLike

from . import _native
from ._native import FRAME, Error, Space, quick, slow
from .messages import Bundle, Rail

FilePath = Union[str, "os.PathLike[str]"]
Rate = Union[str, float, Fraction]
LIMIT_BYTES = 1 << 30


class Marker(NamedTuple):
    name: str
    time_s: float
    distance_m: float


class Move:
    """A baked rail or cutscene, from `load` or `loads`. Any thread may use it."""

    def __init__(self, data: bytes, limit_bytes: int = LIMIT_BYTES) -> None:
        self._source = data, limit_bytes
        self._handle = _native.attempt(slow.camrail_move_load_within, data, len(data), limit_bytes)
        weakref.finalize(self, quick.camrail_move_free, self._handle).atexit = False
        self.name: str = quick.camrail_move_name(self._handle).decode()
        self.duration_s: float = quick.camrail_move_duration_s(self._handle)
        #: 0 for a sequence.
        self.length_m: float = quick.camrail_move_length_m(self._handle)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy, or another process, bakes its own."""
        return Move, self._source

    def sample(self, *, time_s: Optional[ArrayLike] = None, distance_m: Optional[ArrayLike] = None,
               fraction: Optional[ArrayLike] = None, parameter: Optional[ArrayLike] = None,
               space: Optional[Space] = None) -> Any:
        """A record array of `FRAME` in the shape of the playheads, or one record for one number."""
        given = [(kind, values) for kind, values in enumerate((distance_m, fraction, time_s, parameter), 1)
                 if values is not None]
        if len(given) != 1:
            raise TypeError("give one of time_s, distance_m, fraction and parameter")
        kind, values = given[0][0], numpy.asarray(given[0][1], dtype=float, order="C")
        frames = numpy.recarray(values.shape, FRAME)
        _native.check((slow if values.size > 100 else quick).camrail_move_sample_many(
            self._handle, kind, values.ctypes.data, values.size, _native.space_number(space),
            frames.ctypes.data))
        return frames[()]

    def nearest(self, position: ArrayLike, *, space: Optional[Space] = None,
                hint_m: Optional[float] = None) -> float:
        """The distance of the nearest point. With the answer before as a hint, it follows the rail."""
        point = numpy.ascontiguousarray(position, dtype=float).reshape(3)
        hint = None if hint_m is None else ctypes.byref(ctypes.c_double(hint_m))
        distance_m = ctypes.c_double()
        _native.check(slow.camrail_move_nearest(self._handle, point.ctypes.data, _native.space_number(space),
                                                hint, ctypes.byref(distance_m)))
        return distance_m.value

    @property
    def markers(self) -> list[Marker]:
        """In order of time."""
        return self._markers(quick.camrail_move_markers)

    def markers_crossed(self, from_s: float, to_s: float) -> list[Marker]:
        """Those met after `from_s` and up to `to_s`, either way and round any laps; at most 65,536."""
        return self._markers(quick.camrail_move_markers_crossed, from_s, to_s)

    def _markers(self, function: Any, *times: float) -> list[Marker]:
        for capacity in (16, 65536):
            found = (_native.RawMarker * capacity)()
            if (count := function(self._handle, *times, found, capacity)) < capacity:
                break
        return [Marker(raw.name.decode(), raw.time_s, raw.distance_m) for raw in found[:count]]


def _blaming(path: Path, error: Error) -> Error:
    return Error(f"{path}: {error}", error.reason, error.field)


def read_bundle(path: FilePath) -> Bundle:
    """Any of the three kinds of file as a bundle. What has no name takes the file's stem."""
    path = Path(path)
    try:
        bundle: Bundle = json.loads(_native.convert(slow.camrail_file_to_plain_json, path.read_bytes()))
    except Error as error:
        raise _blaming(path, error) from None
    if "sequence" in bundle:
        bundle["sequence"].setdefault("name", path.stem)
    elif len(bundle["rails"]) == 1:
        bundle["rails"][0].get("rail", {}).setdefault("name", path.stem)
    return bundle


def _rail_beside(path: Path, name: str) -> Rail:
    beside = path.with_name(f"{name}.json")
    if "sequence" in (bundle := read_bundle(beside)):
        raise Error(f"{beside}: this is a sequence, not a rail")
    rail = bundle["rails"][0]["rail"]
    rail["name"] = name
    return rail


def load(path: FilePath, *, limit_bytes: int = LIMIT_BYTES) -> Move:
    """Bakes a rail file, a bundle, or a sequence file with the files RAIL.json beside it."""
    path = Path(path)
    try:
        return Move(path.read_bytes(), limit_bytes)
    except Error as error:
        if error.reason != "RAIL_NOT_FOUND":
            raise _blaming(path, error) from None
    sequence = read_bundle(path)["sequence"]
    shots = sequence.get("shots", [])
    targets = [shot["target"] for shot in shots if shot.get("target")]
    names = dict.fromkeys([shot.get("rail", "") for shot in shots] + targets)
    try:
        return loads({"sequence": sequence, "rails": [{"rail": _rail_beside(path, name)} for name in names]},
                     limit_bytes=limit_bytes)
    except Error as error:
        raise _blaming(path, error) from None


def to_json(message: object) -> bytes:
    """It takes numpy's arrays and numbers too."""
    return json.dumps(message, default=lambda value: numpy.asarray(value, dtype=float).tolist()).encode()


def loads(source: Union[str, bytes, Rail, Bundle, dict[str, Any]], *, limit_bytes: int = LIMIT_BYTES) -> Move:
    """Bakes a rail or a bundle, from its file's text or from a dictionary."""
    data = source.encode() if isinstance(source, str) else source
    return Move(data if isinstance(data, bytes) else to_json(data), limit_bytes)


def blend(start: Any, end: Any, weight: float) -> Any:
    """The camera `weight` (0 to 1) of the way from one frame to another in the same space."""
    frames = numpy.recarray(2, FRAME)
    frames[0], frames[1] = start, end
    first = frames.ctypes.data
    _native.check(quick.camrail_frame_blend(first, first + FRAME.itemsize, weight, first))
    return frames[0]


def timecode_at(time_s: float, rate: Rate, start: Optional[str] = None) -> str:
    """`start` is the label of time 0, and is drop-frame with ";" before its frames."""
    label = ctypes.create_string_buffer(16)
    _native.attempt(quick.camrail_timecode_label, _native.text(rate), _native.text(start), time_s, label)
    return label.value.decode()


def time_of(timecode: str, rate: Rate, start: Optional[str] = None) -> float:
    """The reverse of `timecode_at`."""
    time_s = ctypes.c_double()
    _native.attempt(quick.camrail_timecode_time, _native.text(rate), _native.text(start), timecode.encode(),
                    ctypes.byref(time_s))
    return time_s.value
