"""The real daemon under the worst that viewers can do."""

import socket
import subprocess
import unittest

from tests.operating.crowd import CENTRE, Crowd, ring
from tests.support.connections import Tcp, fetch, line, until
from tests.support.credentials import Credentials
from tests.support.daemon import SANITIZED, TIMEOUT_S, Daemon

MIB = 2**20
# As docs/operating.md gives them.
RESERVE_BYTES = 64 * MIB
OVERHEAD_BYTES = 96 * MIB


def metric(daemon, name):
    rows = fetch(daemon, "GET", "/metrics")[1].decode().splitlines()
    return float(next(row for row in rows if row.startswith(name + " ")).split()[1])


class UnderACrowd(unittest.TestCase):
    def test_the_operator_is_served_and_memory_stays_within_the_limit(self):
        limit = 64 * MIB
        keys = self.enterContext(Credentials())
        daemon = self.enterContext(Daemon(f"--max-rail-memory-bytes={limit}", *keys.token_options,
                                          stderr=subprocess.DEVNULL))
        stage = self.enterContext(socket.socket(type=socket.SOCK_DGRAM))
        stage.bind(("127.0.0.1", 0))
        stage.settimeout(TIMEOUT_S)
        with Crowd(daemon, keys.control, keys.view) as crowd, Tcp(daemon) as desk:
            desk.call(hello={"token": keys.control})
            output = {"playback": "ring", "destination": f"freed://127.0.0.1:{stage.getsockname()[1]}"}
            self.assertEqual(desk.reason(add_output={"output": output}), "")
            self.assertEqual(desk.reason(watch_frames={"playback": "ring", "window": 1}), "")
            while crowd.rounds["search"] < 2:
                self.assertEqual(desk.call(put_rail={"rail": line("a", 50)}).error.message, "")
                self.assertEqual(len(stage.recv(100)), 29)
        if not SANITIZED:
            self.assertLess(daemon.peak_memory_bytes(), limit + RESERVE_BYTES + OVERHEAD_BYTES)

    def test_work_ends_with_its_client_and_with_the_daemon(self):
        """Left to run, each batch would outlast the test."""
        work = 'camrail_memory_bytes{use="work"}'
        batch = {"rail": "ring", "playheads": [CENTRE] * 4096}
        with Daemon("--work-timeout-s=3600") as daemon:
            with Tcp(daemon) as connection:
                self.assertEqual(connection.reason(put_rail={"rail": ring(100_000)}), "")
                connection.send(sample_batch=batch)
                until(lambda: metric(daemon, work) > 0)
            until(lambda: metric(daemon, work) == 0)
            self.enterContext(Tcp(daemon)).send(sample_batch=batch)
            until(lambda: metric(daemon, work) > 0)


if __name__ == "__main__":
    unittest.main()
