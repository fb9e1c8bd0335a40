"""Uploads a rail and streams playheads to it over plain TCP. Needs protobuf, but not gRPC."""

import argparse
import os
import socket
import ssl
import struct
import sys

from camrail.v1.camrail_pb2 import ClientMessage, HelloRequest, ServerMessage
from camrail.v1.frame_pb2 import Playhead
from camrail.v1.geometry_pb2 import Vec3
from camrail.v1.rail_calls_pb2 import PutRailRequest, SampleRequest
from camrail.v1.rail_pb2 import Point, Rail, Timing

LENGTH = struct.Struct(">I")  # Comes before every message.


def send(connection: socket.socket, request: ClientMessage) -> None:
    body = request.SerializeToString()
    connection.sendall(LENGTH.pack(len(body)) + body)


def read(connection: socket.socket, size: int) -> bytes:
    data = b""
    while len(data) < size:
        if not (chunk := connection.recv(size - len(data))):
            raise ConnectionError("the daemon closed the connection")
        data += chunk
    return data


def receive(connection: socket.socket) -> ServerMessage:
    (size,) = LENGTH.unpack(read(connection, LENGTH.size))
    answer: ServerMessage = ServerMessage.FromString(read(connection, size))
    if answer.HasField("error"):
        sys.exit(f"error: {answer.error.message}")
    return answer


def connect(host: str, port: int, tls: bool) -> socket.socket:
    connection = socket.create_connection((host, port), timeout=30)
    # Without this, Nagle's algorithm can hold a playhead back for tens of milliseconds.
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if not tls:
        return connection
    try:
        context = ssl.create_default_context(cafile=os.environ.get("CAMRAIL_CA_FILE"))
    except OSError as failure:
        sys.exit(f"error: CAMRAIL_CA_FILE: {failure}")
    return context.wrap_socket(connection, server_hostname=host)


def run(connection: socket.socket) -> None:
    # A daemon with tokens wants this first. One without them needs no hello.
    send(connection, ClientMessage(id=1, hello=HelloRequest(token=os.environ.get("CAMRAIL_TOKEN"))))
    receive(connection)

    positions = [(0, 0, 2), (20, 10, 4), (40, -5, 3), (60, 0, 8)]
    points = [Point(position=Vec3(x=x, y=y, z=z)) for x, y, z in positions]
    rail = Rail(name="example", points=points, timing=Timing(duration_s=8))
    send(connection, ClientMessage(id=2, put_rail=PutRailRequest(rail=rail)))
    info = receive(connection).put_rail.info
    print(f"{info.name} is {info.length_m:.4f} m long")

    # Requests need not wait for answers; each answer repeats its request's id.
    times_s = range(9)
    for request_id, time_s in enumerate(times_s, start=3):
        request = SampleRequest(rail=rail.name, playhead=Playhead(time_s=time_s))
        send(connection, ClientMessage(id=request_id, sample=request))
    for _ in times_s:
        frame = receive(connection).sample
        at = frame.position
        print(f"t={frame.time_s:.2f} x={at.x:.4f} y={at.y:.4f} z={at.z:.4f} bank={frame.bank_deg:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("address", nargs="?", default="127.0.0.1:7450",
                        help="HOST:PORT of the TCP door, or tls://HOST:PORT for TLS")
    address = parser.parse_args().address
    host, _, port = address.removeprefix("tcp://").removeprefix("tls://").rpartition(":")
    if not host or not port.isdecimal():
        parser.error(f"{address} is not HOST:PORT")
    try:
        with connect(host.strip("[]"), int(port), address.startswith("tls://")) as connection:
            run(connection)
    except OSError as failure:
        sys.exit(f"error: {address}: {failure}")


if __name__ == "__main__":
    main()
