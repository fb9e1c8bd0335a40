"""What `scripts/package --all` made, installed outside the checkout."""

import os
import shutil
import zipfile
from pathlib import Path

from tests.packages.built import C_FLAGS, PROGRAMS, pip_install, succeed
from tests.support.daemon import BUILD, ROOT

PLATFORMS = ROOT / "build-platforms"
WINE = {**os.environ, "WINEPREFIX": str(PLATFORMS / "wine"), "WINEDEBUG": "-all"}
QEMU = "qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"


def package(pattern):
    path, = (BUILD / "dist").glob(pattern)
    return path


def install_wheel(folder):
    """Returns the environment that finds it."""
    return pip_install(package("*linux_x86_64.whl"), folder)


def install_npm(folder):
    """With the three.js example, and the test programs."""
    shutil.copytree(ROOT / "client_examples/three", folder, dirs_exist_ok=True,
                    ignore=shutil.ignore_patterns("node_modules"))
    for program in [*PROGRAMS.glob("*.mjs"), *Path(__file__).parent.glob("*.m[jt]s")]:
        shutil.copy(program, folder)
    succeed("npm", "install", "--prefer-offline", "--no-audit", package("camrail-*.tgz"), cwd=folder)


def compile_for_windows(folder, source, static=False):
    """Returns the command that runs it."""
    zipfile.ZipFile(package("camrail-*-windows-x64.zip")).extractall(folder)
    program = Path(folder, "bin", f"{source.stem}{'_static' * static}.exe")
    library = ["-DCAMRAIL_STATIC", "-static", "-lcamrail_static", "-lstdc++", "-lws2_32"] if static else []
    succeed("x86_64-w64-mingw32-gcc-posix", *C_FLAGS, source, "-o", program, f"-I{folder}/include",
            f"-L{folder}/lib", *(library or ["-lcamrail"]))
    return "wine", program


def compile_for_dotnet(folder, source):
    """Against the NuGet package. Returns the command that runs it."""
    Path(folder).mkdir()
    shutil.copy(source, folder)
    Path(folder, "program.csproj").write_text("""<Project Sdk="Microsoft.NET.Sdk">
      <PropertyGroup><OutputType>Exe</OutputType><TargetFramework>net8.0</TargetFramework></PropertyGroup>
      <ItemGroup><PackageReference Include="Camrail" Version="*" /></ItemGroup></Project>""")
    succeed("dotnet", "build", "--disable-build-servers", "--source", BUILD / "dist", "--packages",
            f"{folder}/packages", "--output", f"{folder}/out", cwd=folder)
    return "dotnet", f"{folder}/out/program.dll"
