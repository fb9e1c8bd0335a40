"""Puts libcamrail in the Python package: the file that CAMRAIL_LIBRARY names, or one that CMake builds."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_py import build_py
from wheel.bdist_wheel import bdist_wheel

ROOT = Path(__file__).resolve().parent


def build_library(folder: Path) -> Path:
    subprocess.run(["cmake", "-S", ROOT, "-B", folder, "-DCAMRAIL_BUILD_CLIENT=OFF",
                    "-DCAMRAIL_BUILD_RUNTIME=ON", "-DCAMRAIL_INSTALL=OFF"], check=True)
    subprocess.run(["cmake", "--build", folder, "--target", "camrail_c", "--config", "Release", "--parallel",
                    str(min(os.cpu_count() or 1, 8))], check=True)
    return next(path for name in ("libcamrail.so", "camrail.dll") for path in folder.rglob(name))


class BuildWithLibrary(build_py):
    def run(self) -> None:
        super().run()
        given = os.environ.get("CAMRAIL_LIBRARY")
        shutil.copy(given or build_library(Path(scratch, "cmake")), Path(self.build_lib, "camrail"))


class PlatformPackage(Distribution):
    def has_ext_modules(self) -> bool:
        return True


class AnyPythonWheel(bdist_wheel):
    """The library is called through ctypes, so one wheel serves every Python on a platform."""

    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", self.plat_name.replace("-", "_").replace(".", "_")


# Not build/, which is CMake's.
with tempfile.TemporaryDirectory() as scratch:
    setup(version=re.findall(r"project\(camrail VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0],
          distclass=PlatformPackage, cmdclass={"build_py": BuildWithLibrary, "bdist_wheel": AnyPythonWheel},
          options={"build": {"build_base": scratch}})
