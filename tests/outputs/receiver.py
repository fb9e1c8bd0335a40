"""A receiver of FreeD and OpenTrackIO, written from the specifications. It shares nothing with the daemon."""

import json
import math
import socket
import struct

from tests.support.daemon import TIMEOUT_S


def freed(datagram):
    assert len(datagram) == 29 and datagram[0] == 0xD1 and sum(datagram) % 256 == 0x40, datagram.hex()
    signed = [int.from_bytes(datagram[at:at + 3], "big", signed=True) for at in range(2, 20, 3)]
    return {
        "id": datagram[1],
        "angles": [count / 32768 for count in signed[:3]],
        "position": [count / 64000 for count in signed[3:]],
        "zoom": int.from_bytes(datagram[20:23], "big"),
        "focus": int.from_bytes(datagram[23:26], "big"),
    }


def opentrackio(datagram):
    magic, zero, encoding, sequence, offset, length, checksum = struct.unpack_from(">4sBBHIHH", datagram)
    payload = datagram[16:]
    assert (magic, zero, encoding, offset) == (b"OTrk", 0, 1, 0)
    assert length == 0x8000 + len(payload) and len(payload) <= 1456
    low = high = 0
    for byte in datagram[:14] + payload:
        low = (low + byte) % 256
        high = (high + low) % 256
    assert checksum == high * 256 + low
    return json.loads(payload) | {"header_sequence": sequence}


def head_axes(left_deg, tilt_deg, roll_deg):
    """Forward and up, end to end, of Rz(left) Rx(tilt) Ry(roll)."""
    def turned(x, y, z):
        z, x = spin(z, x, roll_deg)
        y, z = spin(y, z, tilt_deg)
        x, y = spin(x, y, left_deg)
        return [x, y, z]
    return turned(0, 1, 0) + turned(0, 0, 1)


def spin(a, b, degrees):
    c, s = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return c * a - s * b, s * a + c * b


def camera_axes(q):
    """The same of the quaternion of Blender's camera, which looks along -Z with +Y up."""
    x, y, z, w = q.x, q.y, q.z, q.w
    forward = [-2 * (x * z + w * y), -2 * (y * z - w * x), 2 * (x * x + y * y) - 1]
    return forward + [2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)]


class Receiver(socket.socket):
    def __init__(self, protocol, port=0):
        super().__init__(socket.AF_INET, socket.SOCK_DGRAM)
        self.bind(("127.0.0.1", port))
        self.settimeout(TIMEOUT_S)
        self.port = self.getsockname()[1]
        self.url = f"{protocol}://127.0.0.1:{self.port}"
        self._decode = {"freed": freed, "opentrackio": opentrackio}[protocol]

    def take(self, count=1):
        return [self._decode(self.recv(2048)) for _ in range(count)]

    def rest(self):
        """All that has come."""
        self.setblocking(False)
        packets = []
        try:
            while True:
                packets += self.take()
        except BlockingIOError:
            self.settimeout(TIMEOUT_S)
        return packets

    def drain(self):
        """Discards what has come, and says how many that was."""
        return len(self.rest())
