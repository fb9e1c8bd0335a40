"""libcamrail as a C programmer gets it, and the daemon against the same expected bits."""

import json
import os
import re
import tempfile
import unittest
from pathlib import Path

from camrail.v1 import camrail_pb2_grpc, rail_calls_pb2
from tests.packages import bits
from tests.packages.addresses import unanswered
from tests.packages.built import PROGRAMS, RAILS, compile_c, install_c, succeed
from tests.packages.in_step import numbers
from tests.support.daemon import BUILD, ROOT, Daemon, run

HEADER = (ROOT / "core/camrail/camrail.h").read_text()
FUNCTIONS = set(re.findall(r"^CAMRAIL_API[^(]+(camrail_\w+)\(", HEADER, re.MULTILINE))
# Each of these is exact, so no platform can differ in it.
EXACT_MATHS = {"sqrt", "fmod", "remainder", "floor", "ceil", "round", "llround", "trunc", "frexp", "ldexp",
               "lround"}


def setUpModule():
    global PREFIX
    PREFIX = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
    install_c(PREFIX)


def symbols(*options):
    return {line.split()[-1] for line in succeed("nm", *options).splitlines() if " " in line.strip()}


class Library(unittest.TestCase):
    def test_both_kinds_export_the_header_and_nothing_else(self):
        self.assertEqual(symbols("-D", "--defined-only", next(PREFIX.rglob("libcamrail.so"))), FUNCTIONS)
        self.assertEqual(symbols("-g", "--defined-only", next(PREFIX.rglob("libcamrail.a"))), FUNCTIONS)

    def test_it_needs_only_the_c_library_and_none_of_its_rounded_maths(self):
        library = next(PREFIX.rglob("libcamrail.so"))
        needed = re.findall(r"NEEDED +(\S+?)[.-]", succeed("objdump", "-p", library))
        self.assertLessEqual(set(needed), {"libc", "libm", "ld"})
        libm = succeed("cc", "-print-file-name=libm.so.6").strip()
        maths = {name.split("@")[0] for name in symbols("-D", "--defined-only", libm)}
        self.assertIn("atan2", maths)
        self.assertLessEqual({name.split("@")[0] for name in symbols("-Du", library)} & maths, EXACT_MATHS)

    def test_it_gives_the_expected_bits_shared_or_static_and_with_or_without_fma(self):
        shared = compile_c(PREFIX, PROGRAMS / "bits.c", PREFIX / "bits")
        self.assertEqual(bits.differing(shared), [])
        no_fma = {**os.environ, "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-FMA,-FMA4,-AVX2"}
        self.assertEqual(bits.differing(shared, env=no_fma), [])
        static = compile_c(PREFIX, PROGRAMS / "bits.c", PREFIX / "static_bits", static=True)
        self.assertEqual(bits.differing(static), [])

    def test_the_daemon_gives_them_too(self):
        with Daemon() as daemon, daemon.channel() as channel:
            stub = camrail_pb2_grpc.CamrailStub(channel)
            for case in bits.CASES:
                path = PREFIX / f"{case['name']}.json"
                path.write_text(json.dumps(case["move"]))
                info = json.loads(daemon.camrail("put", path, "--format=json").splitlines()[-1])
                playheads = [dict([bits.playhead(i, info["duration_s"], info.get("length_m", 0))])
                             for i in range(bits.FRAMES)]
                spaces = [stub.SampleBatch(rail_calls_pb2.SampleBatchRequest(
                    rail=case["name"], playheads=playheads[i::4], space=i + 1)).frames for i in range(4)]
                sent = b"".join(numbers(frame) for four in zip(*spaces) for frame in four)
                self.assertEqual(bits.digests(sent)["frames"], case["frames"], case["name"])


class Examples(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        succeed("cmake", "-S", ROOT / "client_examples/c", "-B", PREFIX / "build", "-G", "Ninja",
                f"-DCMAKE_PREFIX_PATH={PREFIX}")
        succeed("ninja", "-C", PREFIX / "build")

    def test_the_cutscene_plays_from_a_bundle_with_its_markers(self):
        succeed(BUILD / "camrail", "pack", RAILS[-1], "-o", PREFIX / "showreel.json")
        printed = succeed(PREFIX / "build/play_cutscene", PREFIX / "showreel.json")
        info = json.loads(succeed(BUILD / "camrail", "info", PREFIX / "showreel.json", "--format=json"))
        self.assertEqual(re.findall("marker (.*)", printed), [marker["name"] for marker in info["markers"]])
        self.assertEqual(printed.count("x="), int(info["duration_s"] * 24) + 1)
        refused = run(PREFIX / "build/play_cutscene", RAILS[-1])
        self.assertEqual(refused.returncode, 1)
        self.assertIn("camrail pack", refused.stderr)

    def test_the_follower_shows_a_playback_or_says_why_not(self):
        with Daemon(*RAILS) as daemon:
            daemon.camrail("seek", "dolly", "--time=5")
            printed = succeed(PREFIX / "build/follow", "dolly", daemon.url("tcp"), "3")
            self.assertEqual(printed.count("00:00:05:00"), 3)
            self.assertIn('"gone"', run(PREFIX / "build/follow", "gone", daemon.url("tcp"), "3").stderr)

    def test_the_follower_takes_several_addresses_if_all_are_plain_tcp(self):
        with Daemon(*RAILS) as daemon, unanswered() as dead:
            both = f"tcp://{dead}, {daemon.addresses['tcp']}"
            printed = succeed(PREFIX / "build/follow", "dolly", both, "3")
            self.assertEqual(printed.count("00:00:00:00"), 3)
            refused = run(PREFIX / "build/follow", "dolly", f"{daemon.url('tcp')},tls://{dead}", "3")
            self.assertIn(f'"tls://{dead}" must be tcp://', refused.stderr)


if __name__ == "__main__":
    unittest.main()
