"""The Python package, installed outside the checkout, and the examples that use it."""

import contextlib
import json
import os
import pickle
import re
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy

from tests.examples.secured import Secured
from tests.packages import bits
from tests.packages.addresses import unanswered
from tests.packages.built import PROGRAMS, RAILS, install_python, succeed
from tests.support.credentials import Credentials
from tests.support.daemon import BUILD, ROOT, TIMEOUT_S, Daemon, run

# x is twice the time, for 1,000 s.
LINE = {"name": "line", "points": [[0, 0], [2000, 0]], "timing": {"speed_mps": 2}}


def setUpModule():
    global camrail, FOLDER
    FOLDER = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
    os.environ.update(install_python(FOLDER))
    sys.path.insert(0, str(FOLDER / "site"))
    import camrail


def example(name):
    return sys.executable, ROOT / "client_examples/python" / name


def eventually(get):
    deadline = time.monotonic() + TIMEOUT_S
    while (value := get()) is None or value is False:
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return value


@contextlib.contextmanager
def lone_etcd():
    """Gives its address."""
    with unanswered() as client, unanswered() as peer:
        flags = {"listen-client-urls": client, "advertise-client-urls": client, "listen-peer-urls": peer,
                 "initial-advertise-peer-urls": peer}
    command = ["etcd", f"--initial-cluster=default=http://{peer}"]
    command += (f"--{flag}=http://{address}" for flag, address in flags.items())
    with (tempfile.TemporaryDirectory() as data,
          subprocess.Popen(command, cwd=data, stderr=subprocess.DEVNULL) as etcd):
        try:
            yield f"etcd://{client}"
        finally:
            etcd.kill()


@contextlib.contextmanager
def doomed(daemon):
    """For one that the test kills, and which so does not stop cleanly."""
    daemon.__enter__()
    try:
        yield daemon
    finally:
        with contextlib.suppress(AssertionError):
            daemon.__exit__()


class Moves(unittest.TestCase):
    def test_gives_the_expected_bits(self):
        self.assertEqual(bits.differing(sys.executable, PROGRAMS / "bits.py"), [])

    def test_frames_take_the_shape_of_any_playheads(self):
        move = camrail.loads({**LINE, "points": numpy.array(LINE["points"])})
        times = numpy.arange(12, dtype=numpy.int32).reshape(3, 4).T[::2]
        frames = move.sample(time_s=times, space="unreal")
        numpy.testing.assert_allclose(frames["position"][..., 1], 200 * times, atol=1e-6)
        self.assertEqual(frames.orientation.shape, (2, 3, 4))
        self.assertEqual(move.sample(fraction=0.5)["time_s"], 500)
        self.assertEqual(len(move.sample(distance_m=[])), 0)

    def test_a_move_crosses_threads_and_processes(self):
        move = camrail.load(RAILS[0])
        times = numpy.linspace(0, 20, 5000)
        with ThreadPoolExecutor(3) as pool:
            moves = move, move, pickle.loads(pickle.dumps(move))
            results = {frames.tobytes() for frames in pool.map(lambda each: each.sample(time_s=times), moves)}
        self.assertEqual(len(results), 1)

    def test_a_sequence_file_finds_its_rails_and_has_their_markers(self):
        move = camrail.load(RAILS[-1])
        info = json.loads(succeed(BUILD / "camrail", "info", RAILS[-1], "--rails", RAILS[-1].parent,
                                  "--format=json"))
        self.assertEqual(move.duration_s, info["duration_s"])
        self.assertEqual([marker._asdict() for marker in move.markers], info["markers"])
        self.assertEqual(move.markers_crossed(99, -1), move.markers[::-1])
        self.assertEqual(camrail.time_of(camrail.timecode_at(2.5, 24, "01:00:00:00"), 24), 3602.5)

    def test_a_refusal_names_the_file_the_field_and_the_rule(self):
        (FOLDER / "bad.json").write_text('{"points": [[0, 0], [1, null]]}')
        with self.assertRaisesRegex(camrail.Error, "bad.json: points.1..position.y is null") as caught:
            camrail.load(FOLDER / "bad.json")
        self.assertEqual(caught.exception.field, "points[1].position.y")
        move = camrail.loads(LINE)
        for words, action in [("not finite", lambda: move.sample(time_s=[0, numpy.nan])),
                              ("one of blender", lambda: move.sample(time_s=0, space="godot")),
                              ("limit of 100 bytes", lambda: camrail.loads(LINE, limit_bytes=100))]:
            self.assertRaisesRegex(camrail.Error, words, action)
        self.assertRaises(TypeError, move.sample, time_s=0, fraction=0)

    def test_the_example_bakes_every_frame(self):
        self.assertEqual(succeed(*example("bake_frames.py"), RAILS[2]).splitlines()[-1][:11], "00:00:12:00")

    def test_modules_made_by_protoc_are_still_found_beside_it(self):
        from camrail.v1 import rail_pb2
        self.assertEqual(rail_pb2.Rail(name="a").name, "a")


class WithADaemon(unittest.TestCase):
    def setUp(self):
        self.daemon = self.enterContext(Daemon())
        self.address = self.daemon.url("tcp")
        self.client = self.enterContext(camrail.Client(self.address))
        self.client.put_rail(rail=LINE)

    def test_the_client_stores_files_and_loads_them_back(self):
        stored = self.client.put(*RAILS[::-1])
        self.assertEqual([each["revision"] for each in stored["rails"] + stored["sequences"]], [1] * 4)
        for name in "showreel", "dolly":
            sent = self.client.sample(rail=name, playhead={"time_s": 9.5}, space="unity")
            own = self.client.load(name).sample(time_s=9.5, space="unity")
            self.assertEqual((list(own["orientation"]), own["revision"]), (sent["orientation"], 1))

    def test_a_refusal_leaves_it_open_and_pushes_wait_their_turn(self):
        subscription = self.client.watch_playback(playback="line")
        with self.assertRaises(camrail.Error) as caught:
            self.client.seek("line", {"marker": "none"})
        self.assertEqual(caught.exception.field, "commands[0].seek.marker")
        self.client.seek("line", 7)
        pushes = [self.client.receive() for _ in range(2)]
        self.assertEqual([(push["subscription"], push["state"]["legs"][-1]["time_s"]) for push in pushes],
                         [(subscription, 0), (subscription, 7)])

    def test_a_follower_plays_on_through_an_outage_and_notices_the_restart(self):
        start_ns = self.client.play("line")["effective_ns"]
        with camrail.Follower(self.address, "line", name="wall 3", rate=24) as follower:
            eventually(lambda: follower.frame_at() is not None and not follower.status.loading)
            eventually(lambda: bool(re.search(r"wall 3 +line +tcp\S+ +[\d.]+ +[\d.]+\n",
                                              self.daemon.camrail("status", "line"))))
            self.assertEqual((follower.state["mode"], follower.status.rate), ("playing", 24))
            frame = follower.frame_at(time.monotonic_ns() + 10**9)
            self.assertAlmostEqual(frame["position"][0], 2 * (frame["server_time_ns"] - start_ns) / 1e9)
            self.daemon.crash(same_ports=True)
            self.assertIsNotNone(follower.frame_at())
            eventually(lambda: follower.status.restarts == 1 and follower.state["mode"] == "paused")
        self.assertRaises(ValueError, follower.frame_at)
        self.assertRaisesRegex(camrail.Error, "no connection", self.client.list_rails)

    def test_the_follower_example_shows_each_instants_camera(self):
        start_ns = self.client.play("line")["effective_ns"]
        lines = succeed(*example("follower.py"), "line", self.address, "--count=6").splitlines()
        self.assertEqual(len(lines), 6)
        for row in (dict(re.findall(r"(\w+)=(\S+)", line)) for line in lines):
            self.assertAlmostEqual(float(row["x"]), 2 * (int(row["server_ns"]) - start_ns) / 1e9, delta=1e-4)

    def test_the_driver_example_has_control_sends_a_rate_and_stops_on_the_end(self):
        self.client.watch_playback(playback="line")
        printed = succeed(*example("driver.py"), "line", self.address, "--seconds=2")
        self.assertEqual(printed, "drove line from 0 to 1000.000 s\n")
        driven = []
        for state in iter(lambda: self.client.receive()["state"], None):
            if "driver" in state:
                driven.append(state)
            elif driven and state["mode"] == "paused":
                break
        self.assertAlmostEqual(state["time_s"], 1000, delta=1e-6)
        self.assertEqual({each["controller"]["name"] for each in driven}, {"python driver"})
        self.assertTrue(any(leg["rate"] > 0 for each in driven for leg in each["legs"]))

    def test_each_example_names_what_is_wrong(self):
        for name in "follower.py", "driver.py":
            for arguments, words in [(("missing", self.address), '"missing"'), (("line", "x:1"), "tcp://")]:
                result = run(*example(name), *arguments)
                self.assertEqual((result.returncode, result.stdout), (1, ""))
                self.assertRegex(result.stderr, f"^error: .*{words}")


class WithSeveralAddresses(unittest.TestCase):
    def setUp(self):
        self.dead, self.silent = self.enterContext(unanswered()), self.enterContext(unanswered(silent=True))

    def test_a_client_takes_the_first_that_answers_or_names_each(self):
        with Daemon(*RAILS) as daemon:
            three = f"tcp://{self.dead} , {self.silent},{daemon.addresses['tcp']}"
            with camrail.Client(three, timeout_s=4) as client:
                self.assertEqual(len(client.list_rails()["rails"]), 3)
            listed = succeed(BUILD / "camrail", "list", env={**os.environ, "CAMRAIL_SERVER": three})
            self.assertIn("dolly", listed)
        with self.assertRaisesRegex(camrail.Error, f"{self.dead}.*; .*{self.silent}"):
            camrail.Client(f"tcp://{self.dead},{self.silent}", timeout_s=0.2)
        self.assertRaisesRegex(camrail.Error, "must be tcp://", camrail.Client, f"tcp://{self.dead},")

    def test_with_tls_a_follower_moves_on_and_a_wrong_token_ends_the_search(self):
        with Credentials() as keys, Daemon(*RAILS, *keys.token_options, *keys.tls_options) as daemon:
            three = f"tls://{self.dead},{daemon.addresses['tcp']},{self.silent}"
            with camrail.Follower(three, "dolly", token=keys.view, ca_file=keys.certificate) as follower:
                eventually(follower.frame_at)
            with self.assertRaises(camrail.Error) as caught:
                camrail.Client(three, token="x" * 32, ca_file=keys.certificate)
            self.assertEqual(caught.exception.reason, "BAD_TOKEN")

    def test_a_follower_plays_through_the_death_of_its_node(self):
        etcd = self.enterContext(lone_etcd())
        first = self.enterContext(doomed(Daemon("--cluster", f"{etcd}/test", "--node", "a")))
        second = self.enterContext(Daemon("--cluster", f"{etcd}/test", "--node", "b"))
        both = f"{first.url('tcp')},{second.url('tcp')}"
        with camrail.Client(both) as client:
            eventually(lambda: client.get_cluster()["leader"] != "")
            client.put_rail(rail=LINE)
            start_ns = client.play("line")["effective_ns"]
        follower = self.enterContext(camrail.Follower(both, "line", name="wall"))
        eventually(lambda: follower.frame_at() is not None and not follower.status.loading)
        cut = follower.frame_at()["cut"]
        os.kill(first.pid, signal.SIGKILL)
        client = self.enterContext(camrail.Client(second.url("tcp")))

        def has_moved():
            frame = follower.frame_at()
            self.assertEqual((frame["cut"], frame["restarts"]), (cut, 0))
            self.assertAlmostEqual(frame["position"][0], 2 * (frame["server_time_ns"] - start_ns) / 1e9)
            status = client.get_status()
            return status["cluster"]["leader"] == "b" and any("follower" in one for one in status["clients"])

        eventually(has_moved)
        self.assertRegex(second.camrail("status"), r"\na +down +- .*\nb +up +leader ")
        with camrail.Client(both) as again:
            again.pause("line")
        eventually(lambda: follower.state["mode"] == "paused")
        self.assertEqual((follower.status.link, follower.status.restarts), ("connected", 0))


class WithTokensAndTls(Secured):
    def test_the_follower(self):
        command = *example("follower.py"), "dolly", self.daemon.url("tcp"), "--count=2"
        self.check(command, "t=0.0000", only_views=True)

    def test_the_driver(self):
        command = *example("driver.py"), "dolly", self.daemon.url("tcp"), "--seconds=0.2"
        self.check(command, "drove dolly from 0 to 12.000 s")


if __name__ == "__main__":
    unittest.main()
