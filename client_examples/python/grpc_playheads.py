"""Uploads a rail and streams playheads to it with the stock gRPC client."""

import argparse
import sys

import grpc
from grpc_door import ADDRESS_HELP, METADATA, open_channel

from camrail.v1.camrail_pb2_grpc import CamrailStub
from camrail.v1.frame_pb2 import Playhead
from camrail.v1.geometry_pb2 import Vec3
from camrail.v1.rail_calls_pb2 import PlayheadUpdate, PutRailRequest
from camrail.v1.rail_pb2 import Point, Rail, Timing


def run(camrail: CamrailStub) -> None:
    positions = [(0, 0, 2), (20, 10, 4), (40, -5, 3), (60, 0, 8)]
    points = [Point(position=Vec3(x=x, y=y, z=z)) for x, y, z in positions]
    rail = Rail(name="example", points=points, timing=Timing(duration_s=8))
    info = camrail.PutRail(PutRailRequest(rail=rail), metadata=METADATA, timeout=30).info
    print(f"{info.name} is {info.length_m:.4f} m long")

    # Any iterator will do, such as one that follows a slider or a render loop.
    playheads = (PlayheadUpdate(rail=rail.name, playhead=Playhead(time_s=time_s)) for time_s in range(9))
    for answer in camrail.StreamPlayheads(playheads, metadata=METADATA):
        if answer.HasField("error"):
            sys.exit(f"error: {answer.error.message}")
        frame = answer.frame
        at = frame.position
        print(f"t={frame.time_s:.2f} x={at.x:.4f} y={at.y:.4f} z={at.z:.4f} bank={frame.bank_deg:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("address", nargs="?", default="127.0.0.1:7451", help=ADDRESS_HELP)
    address = parser.parse_args().address
    try:
        with open_channel(address) as channel:
            run(CamrailStub(channel))
    except grpc.RpcError as failure:
        sys.exit(f"error: {address}: {failure.details()}")


if __name__ == "__main__":
    main()
