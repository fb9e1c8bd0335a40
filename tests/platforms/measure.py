"""Prints the packages' figures of docs/performance.md. Each speed stands beside its baseline."""

import gzip
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy

from tests.packages.built import PROGRAMS, compile_c, succeed
from tests.packages.in_step import run_in_step
from tests.platforms.dist import PLATFORMS, compile_for_dotnet, install_npm, install_wheel
from tests.support.daemon import Daemon

A = numpy.arange(64) + 0.45 * numpy.sin(1.7 * numpy.arange(64))
POINTS = numpy.stack([8 * A, 10 * numpy.sin(0.9 * A), 3 * numpy.sin(0.37 * A) + 5], axis=1)


def frames_into_numpy(environment):
    bench = Path(__file__).with_name("frames_bench.py")
    printed = succeed(sys.executable, bench, json.dumps([A.tolist(), POINTS.tolist()]), env=environment)
    own, theirs = map(float, printed.split())
    print(f"a million frames into numpy: {own:.3f} s; scipy {theirs:.3f} s; ratio {own / theirs:.2f}")


def positions_in_node(folder):
    printed = succeed("node", folder / "positions_bench.mjs", json.dumps(POINTS.tolist()))
    own, theirs = map(float, printed.split())
    print(f"a position in Node: {own:.0f} ns; three.js {theirs:.0f} ns; ratio {own / theirs:.2f}")


def six_followers(folder, environment):
    c = compile_c(PLATFORMS / "linux-x64/stage", PROGRAMS / "report.c", folder / "report")
    csharp = *compile_for_dotnet(folder / "dotnet", PROGRAMS / "Checks.cs"), "report"
    python = sys.executable, PROGRAMS / "report.py"
    (folder / "take.json").write_text(json.dumps({"points": POINTS.tolist()}))
    with Daemon("--resume", folder / "take.json") as daemon:
        tcp = daemon.url("tcp")
        link = sys.executable, Path(__file__).with_name("slow_link.py"), tcp.split(":")[-1], "150", "170"
        with subprocess.Popen(link, stdout=subprocess.PIPE) as slow:
            try:
                far = f"tcp://127.0.0.1:{int(slow.stdout.readline())}"
                commands = {"C": (c, tcp), "Python": (*python, tcp), "C#": (*csharp, tcp),
                            "C#, WebSocket": (*csharp, "ws://" + daemon.addresses["http"]),
                            "JavaScript": ("node", folder / "npm/report.mjs", tcp),
                            "Python, 150 to 170 ms each way": (*python, far)}
                outcomes = run_in_step(daemon, "take", list(commands.values()), 40, environment)
            finally:
                slow.kill()
    for name, outcome in zip(commands, outcomes):
        errors_ms = numpy.array(outcome.errors_s) * 1000
        print(f"{name}: {numpy.percentile(errors_ms, 99):.3f} ms at the 99th percentile, "
              f"{errors_ms.max():.3f} ms at worst, of {len(errors_ms)}; {outcome.unequal_ticks} of "
              f"{outcome.compared_ticks} ticks unequal; {len(outcome.cuts) - 1} cuts")
    assert all(each.compared_ticks and not each.unequal_ticks and len(each.cuts) == 1 for each in outcomes)


with tempfile.TemporaryDirectory() as scratch:
    top = Path(scratch)
    with_wheel = install_wheel(top / "site")
    install_npm(top / "npm")
    print("camrail.dll:", (PLATFORMS / "windows-x64/camrail.dll").stat().st_size, "bytes")
    wasm = (PLATFORMS / "wasm/camrail.wasm").read_bytes()
    print("camrail.wasm:", len(gzip.compress(wasm)), "bytes gzipped")
    frames_into_numpy(with_wheel)
    positions_in_node(top / "npm")
    six_followers(top, with_wheel)
