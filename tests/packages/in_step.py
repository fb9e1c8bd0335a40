"""Runs followers in any languages against one daemon, through a restart, and compares them with it.

A program takes an address and a playback, and prints 50 lines a second: the time by CLOCK_MONOTONIC, its
playhead then, its cuts and restarts together, the last tick, whether it worked that tick's frame out itself,
and that frame's first 37 doubles in hexadecimal.
"""

import contextlib
import struct
import subprocess
import tempfile
import time
from typing import NamedTuple

import grpc

from camrail.v1 import camrail_pb2_grpc, playback_calls_pb2, time_pb2
from tests.support.daemon import TIMEOUT_S

NUMBERS = """time_s distance_m fraction parameter bank_deg roll_deg curvature_per_m speed_mps
    derivative_length_m pan_deg tilt_deg camera_roll_deg focal_length_mm focus_distance_m f_stop
    sensor_width_mm sensor_height_mm horizontal_fov_deg vertical_fov_deg""".split()


def numbers(frame):
    """The 37 doubles that start a C frame, from a protobuf one."""
    values = []
    for name in "position", "orientation", "tangent", "up", "right":
        vector = getattr(frame, name)
        values += [getattr(vector, field.name) for field in vector.DESCRIPTOR.fields]
    values += [getattr(frame, name) for name in NUMBERS]
    return struct.pack("<37d", *values, frame.shot.time_s, frame.shot.weight)


class Outcome(NamedTuple):
    #: From the true playhead, for each line, least first.
    errors_s: list
    cuts: set
    compared_ticks: int
    unequal_ticks: int


def server_offset_ns(stub):
    """By the quickest of many probes. It is off by less than half that one's round trip."""
    def probe():
        sent_ns = time.monotonic_ns()
        answer = stub.SyncClock(time_pb2.SyncClockRequest(), timeout=TIMEOUT_S)
        back_ns = time.monotonic_ns()
        return back_ns - sent_ns, answer.server_send_ns - (sent_ns + back_ns) // 2

    return min(probe() for _ in range(300))[1]


def gather_frames(daemon, playback, seconds, frames):
    with daemon.channel() as channel:
        stub = camrail_pb2_grpc.CamrailStub(channel)
        with contextlib.suppress(grpc.RpcError):
            for event in stub.WatchFrames(playback_calls_pb2.WatchFramesRequest(playback=playback),
                                          timeout=seconds):
                frames[event.frame.tick] = numbers(event.frame)


def await_followers(daemon, count):
    deadline = time.monotonic() + TIMEOUT_S
    while daemon.camrail("status", "--format=json").count('"clock_uncertainty_ns"') < count:
        assert time.monotonic() < deadline, "the followers did not all come"
        time.sleep(0.1)


def run_in_step(daemon, playback, commands, seconds, env=None):
    """`daemon` has --resume, and `playback` outlasts the run. Returns an `Outcome` for each command."""
    with daemon.channel() as channel:
        stub = camrail_pb2_grpc.CamrailStub(channel)
        request = playback_calls_pb2.CommandRequest(playback=playback, commands=[{"play": {}}])
        start_ns = stub.Command(request, timeout=TIMEOUT_S).effective_ns - server_offset_ns(stub)
    frames = {}
    with contextlib.ExitStack() as stack:
        outputs = [stack.enter_context(tempfile.TemporaryFile("w+")) for _ in commands]
        with contextlib.ExitStack() as running:
            for command, output in zip(commands, outputs):
                process = subprocess.Popen([*command, playback], stdout=output, env=env)
                running.callback(running.enter_context(process).kill)
            await_followers(daemon, len(commands))
            gather_frames(daemon, playback, seconds / 2, frames)
            daemon.crash(same_ports=True)
            await_followers(daemon, len(commands))
            gather_frames(daemon, playback, seconds / 2, frames)
        return [judge(output, start_ns, frames) for output in outputs]


def judge(output, start_ns, frames):
    output.seek(0)
    rows = [line.split() for line in output if line.endswith("\n")]
    ticked = {int(row[3]): bytes.fromhex(row[5]) for row in rows if row[4] == "1" and int(row[3]) in frames}
    return Outcome(sorted(abs(float(row[1]) - (int(row[0]) - start_ns) / 1e9) for row in rows),
                   {row[2] for row in rows}, len(ticked),
                   sum(bits != frames[tick] for tick, bits in ticked.items()))
