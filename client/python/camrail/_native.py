"""libcamrail through ctypes. camrail.h says what each function does."""

import ctypes
import os
import sys
from ctypes import c_char, c_char_p, c_double, c_int32, c_int64, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any, Literal, Optional

import numpy

Space = Literal["blender", "gltf", "unity", "unreal"]
SPACES = (None, "blender", "gltf", "unity", "unreal")

_NUMBERS = """time_s distance_m fraction parameter bank_deg roll_deg curvature_per_m speed_mps
    derivative_length_m pan_deg tilt_deg camera_roll_deg focal_length_mm focus_distance_m f_stop
    sensor_width_mm sensor_height_mm horizontal_fov_deg vertical_fov_deg shot_time_s shot_weight""".split()
_FIELDS = [("position", "3f8"), ("orientation", "4f8"), ("tangent", "3f8"), ("up", "3f8"), ("right", "3f8"),
           *((name, "f8") for name in _NUMBERS), ("frame_number", "i8"), ("tick", "i8"),
           ("server_time_ns", "i8"), ("cut", "u8"), ("revision", "u8"), ("shot", "i4"), ("space", "i4"),
           ("origin", "i4"), ("restarts", "u4"), ("timecode", "S16")]
FRAME: "numpy.dtype[numpy.void]" = numpy.dtype(
    {"names": [name for name, _ in _FIELDS], "formats": [form for _, form in _FIELDS], "itemsize": 448})


class Error(Exception):
    """A refusal. `reason` is a stable word, such as "RAIL_NOT_FOUND", and `field` the path at fault."""

    def __init__(self, message: str, reason: str = "INVALID_FIELD", field: str = "") -> None:
        super().__init__(message)
        self.reason = reason
        self.field = field


class RawError(ctypes.Structure):
    _fields_ = [("reason", c_char * 32), ("field", c_char * 160), ("message", c_char * 832)]

    def exception(self) -> Error:
        return Error(*(text.decode(errors="replace") for text in (self.message, self.reason, self.field)))


class RawMarker(ctypes.Structure):
    _fields_ = [("time_s", c_double), ("distance_m", c_double), ("name", c_char_p)]


class RawOptions(ctypes.Structure):
    _fields_ = [("offset_s", c_double), ("offset_m", c_double), ("silence_timeout_s", c_double),
                ("fallback_ahead_s", c_double), ("limit_bytes", c_uint64), ("space", c_int32),
                ("reserved_word", c_int32), ("name", c_char_p), ("token", c_char_p), ("rate", c_char_p),
                ("reserved", c_uint64 * 8)]


class RawStatus(ctypes.Structure):
    _fields_ = [("round_trip_ns", c_int64), ("clock_uncertainty_ns", c_int64), ("link", c_int32),
                ("loading", c_int32), ("restarts", c_uint32), ("rate_numerator", c_int32),
                ("rate_denominator", c_int32), ("reserved_word", c_int32), ("error", RawError),
                ("fallback_cause", c_char * 512), ("reserved", c_uint64 * 8)]


# The result, then the arguments: a pointer, text, an integer of 32 or 64 bits, a size, a double, or void.
_TYPES = {"p": c_void_p, "t": c_char_p, "i": c_int32, "l": c_int64, "z": c_size_t, "d": c_double, "v": None}
_SIGNATURES = {
    "version": "t", "result_text": "ti", "free": "vp", "frame_blend": "ippdp", "now_ns": "l",
    "move_load_within": "ppzzp", "move_free": "vp", "move_name": "tp", "move_duration_s": "dp",
    "move_length_m": "dp", "move_sample_many": "ipipzip", "move_nearest": "ippipp", "move_markers": "zppz",
    "move_markers_crossed": "zpddpz", "timecode_label": "ittdpp", "timecode_time": "itttpp",
    "follower_connect": "pttpp", "follower_new": "ptpp", "follower_free": "vp", "follower_frame_at": "iplp",
    "follower_frame_at_server_time": "iplp", "follower_frame_at_tick": "iplp", "follower_get_status": "iplp",
    "follower_state": "ppp", "follower_opened": "vpil", "follower_poll": "lplpp", "follower_receive": "vppzl",
    "follower_closed": "lpt", "follower_has_work": "ip", "follower_work": "vp", "request_from_json": "ppzpp",
    "answer_to_plain_json": "ppzpp", "file_to_plain_json": "ppzpp"}


def _open(kind: Any) -> Any:
    name = "camrail.dll" if sys.platform == "win32" else "libcamrail.so"
    library = kind(os.path.join(os.path.dirname(__file__), name))
    for function, signature in _SIGNATURES.items():
        bound = getattr(library, "camrail_" + function)
        bound.restype, *bound.argtypes = (_TYPES[letter] for letter in signature)
    return library


# Long calls let other threads run. Quick ones keep the interpreter's lock, as getting it back can take 5 ms.
slow = _open(ctypes.CDLL)
quick = _open(ctypes.PyDLL)


def version() -> str:
    return str(quick.camrail_version().decode())


def check(result: int) -> None:
    if result:
        raise Error(quick.camrail_result_text(result).decode())


def attempt(function: Any, *arguments: object) -> int:
    """Calls a function whose last argument is an error."""
    error = RawError()
    result: Optional[int] = function(*arguments, ctypes.byref(error))
    if not result:
        raise error.exception()
    return result


def take_bytes(address: int, size: c_size_t) -> bytes:
    try:
        return ctypes.string_at(address, size.value)
    finally:
        quick.camrail_free(address)


def convert(function: Any, data: bytes) -> bytes:
    size = c_size_t()
    return take_bytes(attempt(function, data, len(data), ctypes.byref(size)), size)


def space_number(space: Optional[Space]) -> int:
    word = space and space.lower()
    if word not in SPACES:
        raise Error(f"space is {space!r}; it must be one of blender, gltf, unity, unreal", field="space")
    return SPACES.index(word)


def text(value: object) -> Optional[bytes]:
    return None if value is None else str(value).encode()
