"""scripts/cluster starts a playing show, stops all of it, and brings it back."""

import json
import os
import select
import signal
import socket
import subprocess
import tempfile
import unittest
from contextlib import contextmanager, suppress

from tests.support.cluster import await_true, fetch, free_ports
from tests.support.daemon import BUILD, ROOT, TIMEOUT_S

SAMPLES = sorted(path.stem for path in (ROOT / "client_examples/rails").glob("*.json"))


def call(addresses, request, /, **fields):
    return json.loads(fetch(addresses["http"], "POST", f"/v1/calls/{request}", json.dumps(fields)))


def revisions(addresses):
    listed = call(addresses, "list_rails")["rails"] + call(addresses, "list_sequences")["sequences"]
    return {info["name"]: int(info["revision"]) for info in listed}


def plays_on_a_loop(addresses):
    state = call(addresses, "get_playback", playback="flythrough")
    return (state["mode"], state["settings"]["loop"]) == ("playing", "loop")


def session_of(process):
    """The ids of this process and of all that it started."""
    pids = []
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
        with suppress(ProcessLookupError):
            if os.getsid(pid) == process.pid:
                pids.append(pid)
    return pids


class Script(unittest.TestCase):
    def setUp(self):
        self.data, self.ports = self.enterContext(tempfile.TemporaryDirectory()), free_ports(15)

    @contextmanager
    def script(self, *arguments):
        """It must have ended by the end of the `with`, and left no process behind."""
        command = [ROOT / "scripts/cluster", "--camrail", BUILD / "camrail", "--data", self.data,
                   "--port", str(self.ports[0]), *arguments]
        with subprocess.Popen(command, stdout=subprocess.PIPE, bufsize=0, start_new_session=True) as process:
            try:
                yield process
                process.wait(TIMEOUT_S)
                # A sanitizer's own helpers take a moment longer.
                await_true(lambda: not session_of(process))
            finally:
                for pid in session_of(process):
                    with suppress(ProcessLookupError):
                        os.kill(pid, signal.SIGKILL)

    def await_nodes(self, process):
        self.assertTrue(select.select([process.stdout], [], [], 2 * TIMEOUT_S)[0])
        return [json.loads(process.stdout.readline()) for _ in range(3)]

    def test_the_show_plays_on_every_node_and_comes_back_whole(self):
        with self.script() as process:
            nodes = self.await_nodes(process)
            self.assertEqual(nodes[0]["tcp"], f"127.0.0.1:{self.ports[0]}")
            for node in nodes:
                await_true(lambda: plays_on_a_loop(node))
                self.assertEqual(revisions(node), dict.fromkeys(SAMPLES, 1))
            call(nodes[1], "put_rail", rail={"name": "loop", "points": [{"position": [0, 0, 0]},
                                                                        {"position": [99, 0, 0]}]})
            process.terminate()
        self.assertEqual(process.returncode, 0)

        with self.script() as process:
            for node in self.await_nodes(process):
                await_true(lambda: plays_on_a_loop(node))
                self.assertEqual(revisions(node), dict.fromkeys(SAMPLES, 1) | {"loop": 2})
            # As Ctrl-C does.
            os.killpg(process.pid, signal.SIGINT)
        self.assertEqual(process.returncode, 0)

    def test_a_port_in_use_is_refused(self):
        with socket.create_server(("127.0.0.1", self.ports[3])), self.script() as process:
            pass
        self.assertEqual(process.returncode, 1)
        self.assertEqual(os.listdir(self.data), ["lock"])

    def test_a_node_that_cannot_start_stops_all_of_it(self):
        with self.script("--", "--no-such-option") as process:
            pass
        self.assertEqual(process.returncode, 1)


if __name__ == "__main__":
    unittest.main()
