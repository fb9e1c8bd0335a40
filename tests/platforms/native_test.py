"""The packages that hold a native libcamrail, each on its platform."""

import re
import subprocess
import sys
import tarfile
import tempfile
import unittest
import zipfile
from pathlib import Path

from tests.packages import bits
from tests.packages.built import PROGRAMS, RAILS, compile_c, pip_install, succeed
from tests.packages.c_test import FUNCTIONS
from tests.platforms.dist import (PLATFORMS, QEMU, WINE, compile_for_dotnet, compile_for_windows,
                                  install_wheel, package)
from tests.support.credentials import Credentials
from tests.support.daemon import ROOT, Daemon
from tests.support.guide import Guide, blocks

EXAMPLES = ROOT / "client_examples"


class Outside(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def assert_follows(self, *command, **options):
        with Daemon(*RAILS) as daemon:
            daemon.camrail("seek", "dolly", "--time=5")
            printed = succeed(*command, "dolly", daemon.url("tcp"), "3", **options)
        self.assertEqual(printed.count("00:00:05:00"), 3)


class Arm64(Outside):
    def compile(self, source):
        return compile_c(PLATFORMS / "linux-arm64/stage", source, self.folder / "a.out",
                         "aarch64-linux-gnu-gcc")

    def test_gives_the_expected_bits(self):
        self.assertEqual(bits.differing(*QEMU, self.compile(PROGRAMS / "bits.c")), [])

    def test_follows(self):
        self.assert_follows(*QEMU, self.compile(EXAMPLES / "c/follow.c"))


class Windows(Outside):
    def setUp(self):
        super().setUp()
        # Its server outlives a program by some seconds, and holds that program's output open.
        quiet = subprocess.DEVNULL
        subprocess.run(["wineboot"], env=WINE, stdout=quiet, stderr=quiet, check=True)

    def test_gives_the_expected_bits_as_a_dll_or_static(self):
        for static in False, True:
            program = compile_for_windows(self.folder, PROGRAMS / "bits.c", static)
            self.assertEqual(bits.differing(*program, env=WINE), [])

    def test_follows(self):
        self.assert_follows(*compile_for_windows(self.folder, EXAMPLES / "c/follow.c"), env=WINE)

    def test_the_dll_is_small_and_needs_only_windows(self):
        library = zipfile.ZipFile(package("*windows-x64.zip")).extract("bin/camrail.dll", self.folder)
        self.assertLess(Path(library).stat().st_size, 1_500_000)
        tables = succeed("x86_64-w64-mingw32-objdump", "-p", library)
        self.assertEqual(set(re.findall(r"DLL Name: (\w+)", tables)), {"KERNEL32", "msvcrt", "WS2_32"})
        exported = tables.split("[Ordinal/Name Pointer] Table")[1].split("\n\n")[0]
        self.assertEqual(set(re.findall(r"\] (\S+)", exported)), FUNCTIONS)


class OlderProcessor(Outside):
    def test_one_with_no_fma_gives_the_expected_bits(self):
        program = compile_c(PLATFORMS / "linux-x64/stage", PROGRAMS / "bits.c", self.folder / "bits")
        self.assertEqual(bits.differing("qemu-x86_64", "-cpu", "Nehalem", program), [])

    def test_a_build_that_may_use_fma_gives_them_too(self):
        build = PLATFORMS / "haswell"
        succeed("cmake", "-S", ROOT, "-B", build, "-G", "Ninja", "-DCAMRAIL_BUILD_CLIENT=OFF",
                "-DCAMRAIL_BUILD_RUNTIME=ON", "-DCMAKE_CXX_FLAGS=-march=haswell")
        succeed("ninja", "-C", build, "-j2")
        succeed("cmake", "--install", build, "--component", "c", "--prefix", self.folder)
        program = compile_c(self.folder, PROGRAMS / "bits.c", self.folder / "bits")
        self.assertEqual(bits.differing("qemu-x86_64", "-cpu", "max", program), [])


class Python(Outside):
    def test_the_wheel_gives_the_expected_bits(self):
        environment = install_wheel(self.folder)
        self.assertEqual(bits.differing(sys.executable, PROGRAMS / "bits.py", env=environment), [])

    def test_each_other_wheel_has_its_own_platforms_library(self):
        for tag, name, platform in [("win_amd64", "camrail.dll", "windows-x64"),
                                    ("linux_aarch64", "libcamrail.so", "linux-arm64")]:
            wheel = zipfile.ZipFile(package(f"*-py3-none-{tag}.whl"))
            self.assertEqual(wheel.read(f"camrail/{name}"), (PLATFORMS / platform / name).read_bytes())

    def test_it_installs_from_a_git_url(self):
        environment = pip_install(f"git+{ROOT.as_uri()}", self.folder, timeout=900)
        printed = succeed(sys.executable, EXAMPLES / "python/bake_frames.py", RAILS[2], env=environment)
        self.assertEqual(len(printed.splitlines()), 12 * 24 + 1)


class DotNet(Outside):
    def test_the_nuget_package_gives_the_bits_makes_no_garbage_and_takes_tls(self):
        checks = compile_for_dotnet(self.folder / "checks", PROGRAMS / "Checks.cs")
        self.assertEqual(bits.differing(*checks, "bits"), [])
        with Daemon(*RAILS) as daemon:
            self.assertEqual(succeed(*checks, "garbage", daemon.url("tcp"), RAILS[2]), "0 True True\n")
        with Credentials() as keys, Credentials() as other:
            daemon = self.enterContext(Daemon(*keys.token_options, *keys.tls_options))
            calls = *checks, "calls", daemon.url("tcp"), keys.control
            self.assertIn("followed 00:00:02:12", succeed(*calls, keys.certificate, *RAILS))
            self.assertEqual(succeed(*calls, other.certificate, *RAILS), "unreachable\n")

    def test_its_readme(self):
        with Guide(self.folder) as guide:
            guide.shell("camrail serve cutscenes/*.json")
            guide.shell("camrail pack showreel -o showreel.bundle.json")
            source = self.folder / "Readme.cs"
            source.write_text(guide.local(blocks("client/csharp/README.md", "csharp")[0]))
            self.assertGreater(float(guide.run(*compile_for_dotnet(self.folder / "readme", source))), 0)

    def test_the_example_runs_on_it(self):
        example = compile_for_dotnet(self.folder / "example", EXAMPLES / "csharp/PrintFrames.cs")
        with Daemon(*RAILS) as daemon:
            printed = succeed(*example, "flythrough", "blender", "ws://" + daemon.addresses["http"], "3")
        self.assertEqual(printed.count(" z=60 "), 3)

    def test_the_unity_package_has_an_id_for_each_file_and_runs_its_component(self):
        tarfile.open(package("org.camrail.*.tgz")).extractall(self.folder)
        files = {path for path in (self.folder / "package").rglob("*") if path.suffix != ".meta"}
        self.assertEqual(len({Path(f"{path}.meta").read_text() for path in files}), len(files))
        program = self.folder / "package/Plugins/x86_64/scene.exe"
        succeed("mcs", "-r:System.Numerics", "-r:System.Runtime.Serialization", f"-out:{program}",
                PROGRAMS / "UnityScene.cs", *(path for path in files if path.suffix == ".cs"))
        self.assertEqual(succeed("mono", program, RAILS[2]).count("mm="), 9)
