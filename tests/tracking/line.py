"""A tracker for tests: datagrams made here from the protocols' own layouts, and a command that listens."""

import json
import socket
import struct
import subprocess
import tempfile
import threading

from tests.support.daemon import BUILD, TIMEOUT_S

SOURCE = "4d079615-4858-403f-97b9-7b60d5ba2c51"


def freed(position=(0, 0, 0), angles=(0, 0, 0), zoom=0, focus=0, camera=1):
    counts = [round(a * 32768) for a in angles] + [round(p * 64000) for p in position] + [zoom, focus]
    body = bytes([0xD1, camera]) + b"".join((c % 2**24).to_bytes(3, "big") for c in counts) + bytes(2)
    return body + bytes([(0x40 - sum(body)) % 256])


def framed(sequence, payload, offset=0, last=True, modulus=256):
    header = struct.pack(">4sBBHIH", b"OTrk", 0, 1, sequence % 2**16, offset, last << 15 | len(payload))
    a = b = 0
    for byte in header + payload:
        a = (a + byte) % modulus
        b = (b + a) % modulus
    return header + bytes([b, a]) + payload


def segments(datagram, numbers):
    """The same sample in a segment for each of `numbers`."""
    payload = datagram[16:]
    size = len(payload) // len(numbers) + 1
    return [
        framed(number, payload[i * size:][:size], i * size, i + 1 == len(numbers))
        for i, number in enumerate(numbers)
    ]


def opentrack(sequence, position=(0, 0, 0), angles=(0, 0, 0), fps=25, **fields):
    """`angles` are the protocol's own, so a positive pan is to the left."""
    transform = {
        "translation": dict(zip("xyz", position)),
        "rotation": dict(zip(("pan", "tilt", "roll"), angles)),
    }
    timing = {"sampleRate": {"num": fps, "denom": 1}}
    sample = {"sourceId": f"urn:uuid:{SOURCE}", "sourceNumber": 1, "timing": timing}
    return framed(sequence, json.dumps({**sample, "transforms": [transform], **fields}).encode())


class Listening:
    """`camrail monitor` or `record` on a free loopback port, for the span of a `with`."""

    def __init__(self, *arguments, cwd=None):
        self._output = tempfile.TemporaryFile("w+")
        command = [BUILD / "camrail", *arguments, "--port=0"]
        self.process = subprocess.Popen(
            command, stdout=self._output, stderr=subprocess.PIPE, text=True, cwd=cwd
        )
        self._watchdog = threading.Timer(TIMEOUT_S, self.process.kill)

    def __enter__(self):
        self._watchdog.start()
        self.errors = ""
        self.port = int(self.wait_for("listening on 127.0.0.1:").rsplit(":", 1)[1])
        return self

    def __exit__(self, *_):
        self._watchdog.cancel()
        self.process.kill()
        self.process.communicate()
        self._output.close()

    def wait_for(self, words):
        """The next line of standard error that has these words."""
        while line := self.process.stderr.readline():
            self.errors += line
            if words in line:
                return line
        self.__exit__()
        raise AssertionError(f"it never said {words!r}, but: {self.errors}")

    def send(self, datagrams):
        """All at once, so no more than the system's smallest queue holds: about 100."""
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
            for datagram in datagrams:
                sender.sendto(datagram, ("127.0.0.1", self.port))

    def finish(self):
        """Waits for the end, fills in `output` and `errors`, and returns the exit status."""
        self.errors += self.process.stderr.read()
        status = self.process.wait()
        self._output.seek(0)
        self.output = self._output.read()
        return status
