"""Shows a playback's camera at the same instants as every other follower, whatever its network delay."""

import argparse
import itertools
import sys

import grpc
from grpc_door import ADDRESS_HELP, METADATA, open_channel
from server_clock import ServerClock

from camrail.v1.camrail_pb2_grpc import CamrailStub
from camrail.v1.playback_calls_pb2 import WatchFramesRequest
from camrail.v1.time_pb2 import FrameRate

# Frames come this early, which covers any shorter delay. Give the playback at least as much lead
# (`camrail set NAME --lead 0.1`), or a command shows here that much late.
EARLY_NS = 100_000_000


def follow(camrail: CamrailStub, playback: str, count: int | None) -> None:
    clock = ServerClock(camrail)
    request = WatchFramesRequest(playback=playback, rate=FrameRate(numerator=30), offset_s=EARLY_NS / 1e9)
    for event in itertools.islice(camrail.WatchFrames(request, metadata=METADATA), count):
        frame = event.frame
        due_ns = frame.server_time_ns + EARLY_NS
        clock.sleep_until(due_ns)
        # A renderer would draw here.
        late_ms = (clock.now_ns() - due_ns) / 1e6
        at = frame.position
        print(f"due_ns={due_ns} late_ms={late_ms:.2f} cut={frame.cut} t={frame.time_s:.4f} "
              f"x={at.x:.4f} y={at.y:.4f} z={at.z:.4f}", flush=True)
        clock.probe()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("playback", help="a playback, a rail or a sequence")
    parser.add_argument("address", nargs="?", default="127.0.0.1:7451", help=ADDRESS_HELP)
    parser.add_argument("--count", type=int, help="stop after this many frames")
    arguments = parser.parse_args()
    try:
        with open_channel(arguments.address) as channel:
            follow(CamrailStub(channel), arguments.playback, arguments.count)
    except grpc.RpcError as failure:
        sys.exit(f"error: {arguments.address}: {failure.details()}")
    except KeyboardInterrupt:
        pass


if __name__ == "__main__":
    main()
