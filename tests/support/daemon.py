"""The real daemon, for Python tests. CTest says where the build is; see cmake/python.cmake."""

import json
import os
import select
import subprocess
import tempfile
from pathlib import Path

import grpc

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CAMRAIL_BUILD_DIR", ROOT / "build"))
# Only a hang should reach this, however loaded the machine.
TIMEOUT_S = 60
# A sanitizer keeps freed memory, so none can be measured under one.
SANITIZED = "CAMRAIL_SANITIZED" in os.environ


def run(*command):
    """Runs a program to its end, and captures its output as text."""
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace",
                          timeout=TIMEOUT_S)


class Daemon:
    """`camrail serve` on free loopback ports and an empty data folder, for the span of a `with`.

    `addresses` maps each door to its "HOST:PORT". Leaving checks that the daemon stops cleanly.
    """

    def __init__(self, *arguments, prepare=None, **process_options):
        """`prepare` is given the data folder before the daemon starts. `process_options` go to `Popen`."""
        self._arguments = arguments
        self._prepare = prepare
        self._process_options = process_options

    def __enter__(self):
        self._data = tempfile.TemporaryDirectory()
        if self._prepare:
            self._prepare(Path(self._data.name))
        self._start()
        return self

    def __exit__(self, *_):
        try:
            self._stop()
        finally:
            self._clean_up()

    def restart(self, between=lambda: None, arguments=None):
        """Stops it, calls `between`, and starts it on the same data and new ports, with any `arguments`."""
        self._stop()
        self._arguments = arguments or self._arguments
        between()
        self._start()

    def crash(self, same_ports=False):
        """Kills it with no warning, and starts it on the same data."""
        self._process.kill()
        self._process.communicate()
        self._start(same_ports)

    @property
    def pid(self):
        return self._process.pid

    def _start(self, same_ports=False):
        ports = [f"--{door}-port={self.addresses[door].rpartition(':')[2] if same_ports else 0}"
                 for door in ("tcp", "grpc", "http")]
        command = [BUILD / "camrail", "serve", *ports, "--data", self._data.name]
        self._process = subprocess.Popen([*command, *self._arguments], stdout=subprocess.PIPE,
                                         **self._process_options)
        ready, _, _ = select.select([self._process.stdout], [], [], TIMEOUT_S)
        if not ready or not (line := self._process.stdout.readline()):
            self._clean_up()
            raise AssertionError("the daemon did not start")
        self.addresses = json.loads(line)

    def _stop(self):
        self._process.terminate()
        self._process.communicate(timeout=TIMEOUT_S)
        assert self._process.returncode == 0, f"the daemon ended with status {self._process.returncode}"

    def _clean_up(self):
        self._process.kill()
        self._process.wait()
        self._process.stdout.close()
        self._data.cleanup()

    def peak_memory_bytes(self):
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return 1024 * int(status.split("VmHWM:")[1].split()[0])

    def url(self, door):
        scheme = {"tcp": "tls", "grpc": "grpcs", "http": "https"}[door] if self.addresses.get("tls") else door
        return f"{scheme}://{self.addresses[door]}"

    def channel(self):
        return grpc.insecure_channel(self.addresses["grpc"], [("grpc.enable_http_proxy", 0)])

    def camrail(self, command, *arguments):
        """Runs a command against this daemon, and returns its standard output. It must succeed."""
        result = run(BUILD / "camrail", *command.split(), "--server", self.url("tcp"), *arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout
