"""Takes control of a playback and drives it from start to end, as a hand wheel or a timeline would."""

import argparse
import math
import sys
from collections.abc import Iterator

import grpc
from grpc_door import ADDRESS_HELP, METADATA, open_channel
from server_clock import ServerClock

from camrail.v1.camrail_pb2 import ClientMessage, HelloRequest
from camrail.v1.camrail_pb2_grpc import CamrailStub
from camrail.v1.frame_pb2 import Playhead
from camrail.v1.playback_calls_pb2 import DriveRequest, GetPlaybackRequest, TakeControlRequest

UPDATE_NS = 1_000_000_000 // 30


def requests(clock: ServerClock, playback: str, duration_s: float, sweep_s: float) -> Iterator[ClientMessage]:
    yield ClientMessage(id=1, hello=HelloRequest(client_name="python driver"))
    # Control lasts until the stream ends.
    yield ClientMessage(id=2, take_control=TakeControlRequest(playback=playback))
    start_ns = clock.now_ns()
    angle = 0.0
    while angle < math.pi:
        at_ns = clock.now_ns()
        angle = math.pi * min((at_ns - start_ns) / 1e9 / sweep_s, 1)
        # The stamp keeps network jitter from the camera, and the rate carries it on between updates.
        # The last rate is 0, which stops it on the mark.
        playhead = Playhead(time_s=duration_s * (1 - math.cos(angle)) / 2)
        rate = duration_s * math.sin(angle) * math.pi / (2 * sweep_s)
        yield ClientMessage(
            id=3, drive=DriveRequest(playback=playback, playhead=playhead, rate=rate, at_ns=at_ns))
        clock.probe()
        clock.sleep_until(at_ns + UPDATE_NS)


def drive(camrail: CamrailStub, playback: str, sweep_s: float) -> None:
    request = GetPlaybackRequest(playback=playback)
    duration_s = camrail.GetPlayback(request, metadata=METADATA, timeout=30).duration_s
    sweep = requests(ServerClock(camrail), playback, duration_s, sweep_s)
    for answer in camrail.Connect(sweep, metadata=METADATA):
        if answer.HasField("error"):
            sys.exit(f"error: {answer.error.message}")
    print(f"drove {playback} from 0 to {duration_s:.3f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("playback", help="a playback, a rail or a sequence")
    parser.add_argument("address", nargs="?", default="127.0.0.1:7451", help=ADDRESS_HELP)
    parser.add_argument("--seconds", type=float, default=10, help="how long the sweep takes")
    arguments = parser.parse_args()
    if not 0 < arguments.seconds < math.inf:
        parser.error("--seconds must be a positive number")
    try:
        with open_channel(arguments.address) as channel:
            drive(CamrailStub(channel), arguments.playback, arguments.seconds)
    except grpc.RpcError as failure:
        sys.exit(f"error: {arguments.address}: {failure.details()}")
    except KeyboardInterrupt:
        pass


if __name__ == "__main__":
    main()
