"""Runs clang-tidy in parallel from the project's root, and skips what has passed before.

A pass is kept in the user's cache folder under a hash of all that could change it: the source, every
header that it includes, the flags, the configuration and clang-tidy's version. The checkout's own
path is left out, so all clones share the cache. A header is checked through the sources that include it.
"""

import argparse
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

# Version 22 skips system headers, which more than halves the time.
# -Werror is always on, so that the verdict does not depend on how the build was configured.
# The two warnings turned off come from libraries: libstdc++ 12's stable_sort, and Google Benchmark's macros.
TIDY = [
    "clang-tidy-22", "--quiet", "--extra-arg=-Werror",
    "--extra-arg=-Wno-deprecated-declarations", "--extra-arg=-Wno-c2y-extensions",
]


class Verdict(Enum):
    PASSED = "passed"
    UNCHANGED = "unchanged"
    FAILED = "failed"
    UNRELATED = "unrelated"


@dataclass(frozen=True)
class Unit:
    """One source file, with the command that compiles it, less the output's name."""

    source: Path
    directory: Path
    command: list[str]


def read_units(build: Path) -> list[Unit]:
    """The hand-written sources of the build."""
    units = []
    for entry in json.loads((build / "compile_commands.json").read_bytes()):
        command = [word for word in shlex.split(entry["command"]) if word != "-Werror"]
        output = command.index("-o")
        del command[output:output + 2]
        units.append(Unit(Path(entry["file"]).resolve(), Path(entry["directory"]), command))
    return [unit for unit in units if not unit.source.is_relative_to(build)]


def included_headers(unit: Unit) -> list[Path] | None:
    """Every header that the compiler reads for `unit`, or None if it cannot tell."""
    scan = subprocess.run([*unit.command, "-M", "-H"], cwd=unit.directory, capture_output=True)
    if scan.returncode != 0:
        return None
    names = re.findall(r"^\.+ (.+)$", os.fsdecode(scan.stderr), re.MULTILINE)
    return [(unit.directory / name).resolve() for name in dict.fromkeys(names)]


@functools.cache
def content_hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


class Checker:
    def __init__(self, build: Path, wanted: set[Path]) -> None:
        self._build = build
        self._wanted = wanted
        self._version = subprocess.check_output([TIDY[0], "--version"], text=True).splitlines()[0]
        self._cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "camrail" / "tidy"
        self._cache.mkdir(parents=True, exist_ok=True)

    def check(self, unit: Unit) -> Verdict:
        headers = included_headers(unit)
        if headers is None:
            return self._run(unit)
        if self._wanted.isdisjoint([unit.source, *headers]):
            return Verdict.UNRELATED
        stamp = self._cache / self._key(unit, headers)
        if stamp.exists():
            return Verdict.UNCHANGED
        verdict = self._run(unit)
        if verdict is Verdict.PASSED:
            stamp.touch()
        return verdict

    def _key(self, unit: Unit, headers: list[Path]) -> str:
        configs = [path for folder in unit.source.parents if (path := folder / ".clang-tidy").is_file()]
        files = [f"{path} {content_hash(path)}" for path in [unit.source, *headers, *configs]]
        text = "\0".join([self._version, *TIDY, *unit.command, *files])
        for folder, name in ((self._build, "<build>"), (Path.cwd(), "<root>")):
            text = re.sub(rf"(^|\0|-I|[=\"]){re.escape(str(folder))}(?=[/\0\"])", rf"\1{name}", text)
        return hashlib.sha256(os.fsencode(text)).hexdigest()

    def _run(self, unit: Unit) -> Verdict:
        run = subprocess.run([*TIDY, "-p", self._build, unit.source], capture_output=True, errors="replace")
        verdict = Verdict.PASSED if run.returncode == 0 else Verdict.FAILED
        findings = run.stdout + run.stderr if verdict is Verdict.FAILED else ""
        print(f"{findings}{verdict.value}: {os.path.relpath(unit.source)}\n", end="", flush=True)
        return verdict


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the folder of compile_commands.json")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()

    build = arguments.build.resolve()
    wanted = {path.resolve() for path in arguments.files}
    sources = {path for path in wanted if path.suffix == ".cpp"}
    units = [unit for unit in read_units(build) if unit.source in sources or sources != wanted]
    unbuilt = sources - {unit.source for unit in units}
    for source in sorted(unbuilt):
        print(f"failed: {os.path.relpath(source)} is in no CMake target")

    with ThreadPoolExecutor(arguments.jobs) as pool:
        verdicts = list(pool.map(Checker(build, wanted).check, units))
    failures = verdicts.count(Verdict.FAILED) + len(unbuilt)
    passes, skips = verdicts.count(Verdict.PASSED), verdicts.count(Verdict.UNCHANGED)
    print(f"{passes} passed, {skips} unchanged, {failures} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
