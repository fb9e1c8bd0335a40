"""Each package, installed outside the checkout from this build's libcamrail."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.daemon import BUILD, ROOT

PROGRAMS = ROOT / "tests/packages/programs"
RAILS = [ROOT / f"client_examples/rails/{name}.json" for name in ("flythrough", "loop", "dolly", "showreel")]
C_FLAGS = "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-ffp-contract=off"


def succeed(*command, **options):
    """Returns its standard output."""
    result = subprocess.run(command, capture_output=True, text=True, timeout=options.pop("timeout", 280),
                            **options)
    assert result.returncode == 0, f"{command} failed:\n{result.stdout}{result.stderr}"
    return result.stdout


def install_c(prefix):
    succeed("cmake", "--install", BUILD, "--component", "c", "--prefix", prefix)


def compile_c(prefix, source, output, compiler="cc", static=False):
    """As the guide says, through pkg-config."""
    folder = next(Path(prefix).rglob("camrail.pc")).parent
    flags = succeed("pkg-config", "--cflags", "--libs", *["--static"] * static, "camrail",
                    env={**os.environ, "PKG_CONFIG_PATH": str(folder)})
    linking = "-static" if static else f"-Wl,-rpath,{folder.parent}"
    succeed(compiler, *C_FLAGS, source, "-o", output, linking, *shlex.split(flags))
    return output


def pip_install(what, folder, **options):
    """Returns the environment that finds it."""
    succeed(sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-build-isolation",
            "--target", folder, what, **options)
    return {**os.environ, "PYTHONPATH": f"{folder}:{ROOT}", "PYTHONDONTWRITEBYTECODE": "1"}


def install_python(folder):
    """From a copy of what it needs, as setuptools writes beside its source."""
    source = Path(folder, "source")
    shutil.copytree(ROOT / "client/python", source / "client/python")
    (source / "docs").mkdir()
    for name in "setup.py", "pyproject.toml", "CMakeLists.txt", "LICENSE", "docs/licences.md":
        shutil.copy(ROOT / name, source / name)
    return pip_install(source, Path(folder, "site"),
                       env={**os.environ, "CAMRAIL_LIBRARY": str(BUILD / "libcamrail.so")})


def compile_csharp(folder, *sources):
    """Returns the command that runs the program, which is named after the first source."""
    program = Path(folder, Path(sources[0]).stem + ".exe")
    succeed("mcs", "@client_examples/csharp/build.rsp", f"-out:{program}", *sources, cwd=ROOT)
    if not Path(folder, "libcamrail.so").exists():
        shutil.copy(BUILD / "libcamrail.so", folder)
    return "mono", program
