"""Runs the examples of a page of the manual, in order, in a folder of their own."""

import contextlib
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

from tests.support.daemon import BUILD, ROOT, TIMEOUT_S

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def blocks(page, language):
    return [text for kind, text in BLOCK.findall((ROOT / page).read_text()) if kind == language]


class Guide(contextlib.ExitStack):
    """The sample rails are also in cutscenes/. Every address becomes one free port of loopback."""

    def __init__(self, folder, environment=os.environ):
        super().__init__()
        self.folder = Path(folder)
        shutil.copytree(ROOT / "client_examples/rails", self.folder / "cutscenes")
        (self.folder / "client_examples").symlink_to(ROOT / "client_examples")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        with socket.socket(type=socket.SOCK_DGRAM) as free:
            free.bind(("127.0.0.1", 0))
            self._tracking_port = free.getsockname()[1]
        self._environment = {**environment, "PATH": f"{BUILD}:{os.environ['PATH']}",
                             "CAMRAIL_SERVER": f"tcp://127.0.0.1:{self._port}"}

    def local(self, text):
        text = re.sub(r"\b40000\b", str(self._tracking_port), text)
        return re.sub(r"[\w.]+:7450", f"127.0.0.1:{self._port}", text).replace("0.0.0.0", "127.0.0.1")

    def run(self, *command):
        """Returns all that it printed."""
        result = subprocess.run(command, cwd=self.folder, env=self._environment, timeout=TIMEOUT_S, text=True,
                                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        assert result.returncode == 0, f"{command} failed:\n{result.stdout}"
        return result.stdout

    def shell(self, text):
        if not text.startswith("camrail serve"):
            return self.run("bash", "-eo", "pipefail", "-c", text)
        command = f"exec {text.strip()} --tcp-port={self._port} --grpc-port=0 --http-port=0 --data=data"
        daemon = self.enter_context(subprocess.Popen(["bash", "-c", command], cwd=self.folder, text=True,
                                                     env=self._environment, stdout=subprocess.PIPE))
        self.callback(daemon.send_signal, signal.SIGTERM)
        assert (ready := daemon.stdout.readline()), f"{text} did not start"
        return ready

    def follow(self, page):
        """Returns what its examples printed. A JSON block that starts with "// NAME" is saved as that."""
        printed = ""
        for language, text in BLOCK.findall(self.local((ROOT / page).read_text())):
            if language == "sh":
                printed += self.shell(text)
            elif language == "console":
                for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
                    assert (got := self.shell(command)) == shown, f"{command} printed\n{got}not\n{shown}"
                    printed += got
            elif language == "python":
                printed += self.run(sys.executable, "-c", text)
            elif language == "js":
                printed += self.run("node", "--input-type=module", "--eval", text)
            elif name := re.match(r"// (\S+\.json)", text):
                (self.folder / name[1]).write_text(text)
        return printed
