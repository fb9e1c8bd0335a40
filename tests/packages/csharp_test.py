"""The C# package under Mono. PrintFrames.cs is as it was released, and is checked by `camrail sample`."""

import contextlib
import json
import math
import os
import subprocess
import tempfile
import threading
import time
import unittest

from camrail.v1 import camrail_pb2_grpc, playback_calls_pb2
from tests.packages import bits
from tests.packages.addresses import unanswered
from tests.packages.built import PROGRAMS, RAILS, compile_csharp, succeed
from tests.support.credentials import Credentials
from tests.support.daemon import BUILD, ROOT, TIMEOUT_S, Daemon, run

LENS = ("focal_length_mm", "focus_distance_m", "f_stop", "horizontal_fov_deg", "vertical_fov_deg")
# The showreel cuts from the arena to the dolly at 18 s.
IN_S, CUT_S, OUT_S = 17.5, 18, 18.5
# Of single precision.
TOLERANCES = {"m": 2e-5, "deg": 1e-4, "lens": 1e-4}


def setUpModule():
    global FOLDER, PROGRAM, CHECKS
    FOLDER = unittest.enterModuleContext(tempfile.TemporaryDirectory())
    _, PROGRAM = compile_csharp(FOLDER, ROOT / "client_examples/csharp/PrintFrames.cs")
    CHECKS = compile_csharp(FOLDER, PROGRAMS / "Checks.cs")


@contextlib.contextmanager
def running(*command, **options):
    """The program is killed if it outlasts the timeout, so no read from it can hang."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        watchdog = threading.Timer(TIMEOUT_S, process.kill)
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.kill()


def following(daemon, playback, space):
    # In a locale with a decimal comma, which must reach neither the JSON nor the output.
    command = "mono", PROGRAM, playback, space, f"ws://{daemon.addresses['http']}"
    return running(*command, stderr=subprocess.PIPE, env={**os.environ, "LC_ALL": "de_DE.UTF-8"})


def read_until(follower, done):
    """Returns the frames that it printed, up to the one that satisfied `done(frames)`."""
    frames = []
    for line in follower.stdout:
        frame = {key: float(value) for key, value in (pair.split("=") for pair in line.split())}
        frames.append({**frame, "read_s": time.time()})
        if done(frames):
            return frames
    raise AssertionError(f"the follower ended, at {frames[-1:]}: {follower.stderr.read()}")


def read_to_time(follower, time_s):
    return read_until(follower, lambda frames: frames[-1]["time_s"] == time_s)[-1]


def command(daemon, playback, *commands):
    """Returns the server time at which they take effect, in seconds."""
    with daemon.channel() as channel:
        request = playback_calls_pb2.CommandRequest(playback=playback, commands=commands)
        return camrail_pb2_grpc.CamrailStub(channel).Command(request).effective_ns / 1e9


def errors(frame, expected):
    q, wanted = [frame[key] for key in ("qx", "qy", "qz", "qw")], expected["orientation"]
    chord = min(math.dist(q, wanted), math.dist(q, [-part for part in wanted]))
    return {
        "m": math.dist([frame[key] for key in "xyz"], expected["position"]),
        "deg": math.degrees(4 * math.asin(chord / 2)),
        "lens": max(abs(frame[key] - expected[key]) for key in LENS),
    }


def crossed_both_shots(frames):
    mixed = [frame["time_s"] < CUT_S for frame in frames if frame["span_s"] and frame["time_s"] > IN_S]
    return min(mixed.count(True), mixed.count(False)) >= 30


def at_rest(frames):
    return len(frames) > 10 and all(f["span_s"] and f["time_s"] == frames[-1]["time_s"] for f in frames[-10:])


class CSharpFollower(unittest.TestCase):
    def assert_on_the_rail(self, daemon, source, space, frames):
        times = ",".join(repr(frame["time_s"]) for frame in frames)
        lines = daemon.camrail("sample", source, f"--time={times}", f"--space={space}", "--format=jsonl")
        for frame, line in zip(frames, lines.splitlines(), strict=True):
            for unit, error in errors(frame, json.loads(line)).items():
                # Until it has baked, it interpolates the daemon's frames, which at rest is exact too.
                self.assertLess(error, TOLERANCES[unit], (unit, frame))

    def assert_on_time(self, frames, start_s):
        # A line cannot be read before its instant, and one at least is read soon after.
        self.assertAlmostEqual(min(frame["read_s"] - frame["server_s"] for frame in frames), 0, delta=0.1)
        for frame in frames:
            if frame["span_s"] and frame["server_s"] - frame["span_s"] > start_s + 1e-3:
                expected_s = IN_S + (frame["server_s"] - start_s) % (OUT_S - IN_S)
                self.assertAlmostEqual(frame["time_s"], expected_s, delta=1e-5)

    def test_matches_sample_paused_playing_and_across_a_cut(self):
        for space in "unity", "gltf":
            with self.subTest(space), Daemon(*RAILS) as daemon:
                daemon.camrail("set", "showreel", f"--in={IN_S}", f"--out={OUT_S}", "--loop=loop")
                daemon.camrail("set", "showreel", "--lead=0.15")
                with following(daemon, "showreel", space) as follower:
                    waiting = read_until(follower, at_rest)
                    start_s = command(daemon, "showreel", {"play": {}})
                    playing = read_until(follower, crossed_both_shots)
                    pause_s = command(daemon, "showreel", {"pause": {}})
                    stopping = read_until(follower, lambda frames: frames[-1]["server_s"] > pause_s)
                    paused = read_until(follower, at_rest)
                self.assertEqual(waiting[-1]["time_s"], IN_S)
                self.assertGreater(playing[-1]["cut"], waiting[-1]["cut"])
                self.assert_on_time(playing, start_s)
                self.assertEqual(len({(frame["x"], frame["qx"]) for frame in paused[-10:]}), 1)
                frames = waiting + playing + stopping + paused
                self.assert_on_the_rail(daemon, "showreel", space, frames)

    def test_holds_its_camera_and_follows_again_after_a_restart(self):
        with contextlib.ExitStack() as stack:
            with Daemon(*RAILS) as daemon:
                daemon.camrail("seek", "dolly", "--time=5")
                follower = stack.enter_context(following(daemon, "dolly", "gltf"))
                before = read_to_time(follower, 5)
            self.assertIn(daemon.addresses["http"], follower.stderr.readline())
            ended_s = time.time()
            held = read_until(follower, lambda frames: frames[-1]["server_s"] > ended_s + 0.2)[-1]
            self.assertEqual(held["x"], before["x"])

            data = stack.enter_context(tempfile.TemporaryDirectory())
            ports = "--tcp-port=0", "--grpc-port=0", "--http-port=" + daemon.addresses["http"].split(":")[1]
            serve = BUILD / "camrail", "serve", *ports, "--data", data, *RAILS
            restarted = stack.enter_context(running(*serve))
            daemon.addresses = json.loads(restarted.stdout.readline())
            after = read_to_time(follower, 0)
            self.assertGreater(after["cut"], before["cut"])
            self.assert_on_the_rail(daemon, "dolly", "gltf", [before, after])

    def test_says_that_its_playback_was_deleted_and_follows_its_return(self):
        with Daemon(*RAILS) as daemon:
            daemon.camrail("create", "take", "--source=dolly")
            daemon.camrail("seek", "take", "--time=5")
            with following(daemon, "take", "unity") as follower:
                read_to_time(follower, 5)
                daemon.camrail("delete", "take")
                self.assertTrue(any('"take"' in line for line in follower.stderr))
                daemon.camrail("create", "take", "--source=loop")
                self.assert_on_the_rail(daemon, "loop", "unity", [read_to_time(follower, 0)])

    def test_takes_a_token_and_tls_from_monos_own_store(self):
        keys = self.enterContext(Credentials())
        daemon = self.enterContext(Daemon(*RAILS, *keys.token_options, *keys.tls_options))
        store = f"XDG_CONFIG_HOME={self.enterContext(tempfile.TemporaryDirectory())}"
        server = "wss://localhost:" + daemon.addresses["http"].split(":")[1]
        program = "mono", PROGRAM, "flythrough", "blender", server, "3"

        with running("env", store, *program, stderr=subprocess.PIPE) as follower:
            self.assertIn("CERTIFICATE_VERIFY_FAILED", follower.stderr.readline())
        self.assertEqual(run("env", store, "cert-sync", "--user", keys.certificate).returncode, 0)
        result = run("env", store, f"CAMRAIL_TOKEN={keys.view}", *program)
        self.assertEqual((result.returncode, result.stdout.count(" z=60 ")), (0, 3), result)
        for token, words in ("", "needs a token"), ("x" * 32, "not one of this daemon's"):
            result = run("env", store, f"CAMRAIL_TOKEN={token}", *program)
            self.assertEqual((result.returncode, result.stdout), (1, ""))
            self.assertIn(words, result.stderr)

    def test_names_what_is_wrong_with_its_arguments(self):
        with Daemon(*RAILS) as daemon:
            server = f"ws://{daemon.addresses['http']}"
            for arguments, status, words in [
                (("missing", "unity", server), 1, '"missing"'),
                (('a","rate":"b', "unity", server), 1, "playback"),
                (("dolly", "godot", server), 1, "one of blender, gltf, unity, unreal"),
                (("dolly", "unity", daemon.url("grpc")), 2, "ws://"),
            ]:
                with self.subTest(arguments):
                    result = run("mono", PROGRAM, *arguments)
                    self.assertEqual((result.returncode, result.stdout), (status, ""))
                    self.assertIn(words, result.stderr)


class CSharpPackage(unittest.TestCase):
    def test_gives_the_expected_bits(self):
        self.assertEqual(bits.differing(*CHECKS, "bits"), [])

    def test_a_frame_makes_no_garbage(self):
        with Daemon(*RAILS) as daemon:
            printed = succeed(*CHECKS, "garbage", daemon.url("tcp"), RAILS[2])
        self.assertEqual(printed, "0 True True\n")

    def test_the_client_and_a_follower_work_on_each_door_with_tokens_and_tls(self):
        def calls(address, token="", certificate=""):
            return succeed(*CHECKS, "calls", address, token, certificate, *RAILS).splitlines()

        expected = ["stored showreel 1 3", "pushed True", "followed 00:00:02:12 00:00:02:12 paused",
                    "refused PLAYBACK_NOT_FOUND"]
        with Daemon() as daemon:
            self.assertEqual(calls("ws://" + daemon.addresses["http"]), expected)
        with Credentials() as keys, Credentials() as other:
            daemon = self.enterContext(Daemon(*keys.token_options, *keys.tls_options))
            address = daemon.url("tcp")
            self.assertEqual(calls(address, keys.control, keys.certificate), expected)
            self.assertEqual(calls(address, other.control, keys.certificate), ["refused BAD_TOKEN"])
            self.assertEqual(calls(address, keys.control, other.certificate), ["unreachable"])
            self.assertEqual(calls(address, keys.control), ["unreachable"])

    def test_the_client_and_a_follower_pass_over_addresses_that_do_not_answer(self):
        with Daemon() as daemon, unanswered() as dead, unanswered(silent=True) as silent:
            for several in (f"tcp://{dead} , {silent},{daemon.addresses['tcp']}",
                            f"ws://{dead},{daemon.addresses['http']}"):
                self.assertIn("followed 00:00:02:12", succeed(*CHECKS, "calls", several, "", "", *RAILS))
            self.assertEqual(succeed(*CHECKS, "calls", f"tcp://{dead},ws://{dead}", "", ""), "unreachable\n")

    def test_the_unity_component_eases_in_and_reports_markers_and_cuts(self):
        scene = compile_csharp(FOLDER, PROGRAMS / "UnityScene.cs", ROOT / "client/csharp/Unity/RailCamera.cs")
        rail = {"name": "a", "points": [{"position": [0, 8], "marker": "go"}, [0, 10]]}
        shots = [{"rail": "a", "out_s": 1.1}, {"rail": "a", "in_s": 0.1}]
        with open(f"{FOLDER}/scene.json", "w") as file:
            json.dump({"sequence": {"shots": shots}, "rails": [{"rail": rail}]}, file)
        self.assertEqual(succeed(*scene, file.name).splitlines()[:8], [
            "marker go", "z=0.00 mm=18.0", "z=4.13 mm=26.5", "z=8.50 mm=35.0", "z=8.75 mm=35.0",
            "z=9.00 mm=35.0", "cut", "z=8.25 mm=35.0"])


if __name__ == "__main__":
    unittest.main()
