"""Compiles the C# follower, runs it under Mono against the real daemon, and checks it by `camrail sample`."""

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
from tests.support.credentials import Credentials
from tests.support.daemon import BUILD, ROOT, TIMEOUT_S, Daemon, run

SOURCE = ROOT / "client_examples/csharp"
RAILS = [ROOT / f"client_examples/rails/{name}.json" for name in ("flythrough", "loop", "dolly", "showreel")]
LENS = ("focal_length_mm", "focus_distance_m", "f_stop", "horizontal_fov_deg", "vertical_fov_deg")
# The showreel cuts from the arena to the dolly at 18 s.
IN_S, CUT_S, OUT_S = 17.5, 18, 18.5
# A chord over h seconds strays by at most h^2 / 8 of the acceleration, here taken as under 15 m/s^2 and
# 100 deg/s^2. The first term is for single precision. A loaded daemon skips ticks, and h then grows.
TOLERANCES = {"m": (2e-5, 15 / 8), "deg": (1e-4, 100 / 8), "lens": (1e-4, 100 / 8)}


def setUpModule():
    global PROGRAM
    PROGRAM = unittest.enterModuleContext(tempfile.TemporaryDirectory()) + "/PrintFrames.exe"
    result = run("mcs", f"@{SOURCE}/build.rsp", f"-out:{PROGRAM}", *SOURCE.rglob("*.cs"))
    assert result.returncode == 0, result.stdout + result.stderr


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
        """Returns the worst errors among frames for which the daemon skipped no tick."""
        times = ",".join(repr(frame["time_s"]) for frame in frames)
        lines = daemon.camrail("sample", source, f"--time={times}", f"--space={space}", "--format=jsonl")
        worst = dict.fromkeys(TOLERANCES, 0)
        for frame, line in zip(frames, lines.splitlines(), strict=True):
            for unit, error in errors(frame, json.loads(line)).items():
                rounding, bend = TOLERANCES[unit]
                self.assertLess(error, rounding + bend * frame["span_s"] ** 2, (unit, frame))
                if frame["span_s"] < 0.02:
                    worst[unit] = max(worst[unit], error)
        return worst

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
                print(space, "worst errors:", self.assert_on_the_rail(daemon, "showreel", space, frames))

    def test_does_not_run_on_past_a_pause_that_has_no_lead(self):
        # Frames come 0.1 s early. Shown as they are, they would overshoot by that much and snap back.
        def overshoot_s(daemon, follower):
            start_s = command(daemon, "flythrough", {"play": {"from_start": True}})
            read_until(follower, lambda frames: frames[-1]["server_s"] > start_s + 0.3)
            pause_s = command(daemon, "flythrough", {"pause": {}})
            frames = read_until(follower, lambda seen: seen[-1]["server_s"] > pause_s + 0.2 and at_rest(seen))
            return max(frame["time_s"] for frame in frames) - frames[-1]["time_s"]

        with Daemon(*RAILS) as daemon, following(daemon, "flythrough", "unity") as follower:
            read_until(follower, at_rest)
            # The camera does run on until it hears of the pause, which may be late on a loaded machine.
            self.assertTrue(any(overshoot_s(daemon, follower) < 0.05 for _ in range(20)))

    def test_holds_its_camera_and_follows_again_after_a_restart(self):
        with contextlib.ExitStack() as stack:
            with Daemon(*RAILS) as daemon:
                daemon.camrail("seek", "dolly", "--time=5")
                follower = stack.enter_context(following(daemon, "dolly", "gltf"))
                before = read_to_time(follower, 5)
            self.assertIn(daemon.addresses["http"], follower.stderr.readline())
            ended_s = time.time()
            held = read_until(follower, lambda frames: frames[-1]["server_s"] > ended_s + 0.2)[-1]
            self.assertEqual((held["x"], held["span_s"]), (before["x"], 0))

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
                (("dolly", "unity", daemon.url("tcp")), 2, "ws://"),
            ]:
                with self.subTest(arguments):
                    result = run("mono", PROGRAM, *arguments)
                    self.assertEqual((result.returncode, result.stdout), (status, ""))
                    self.assertIn(words, result.stderr)


if __name__ == "__main__":
    unittest.main()
