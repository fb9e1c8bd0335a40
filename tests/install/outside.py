"""Builds the outside project in consumer/."""

import subprocess

from tests.support.daemon import ROOT

RAIL_OUTPUT = "refused points\nx 3 pan 45\n"
CLIENT_OUTPUT = "length 10\nx 4\n"


def hidden(*packages):
    """Options with which CMake fails if anything requires one of these packages."""
    return [f"-DCMAKE_DISABLE_FIND_PACKAGE_{package}=ON" for package in packages]


NO_CLIENT_PACKAGES = hidden("Protobuf", "PkgConfig", "OpenSSL", "nlohmann_json")
NO_DAEMON_PACKAGES = hidden("spdlog", "CLI11", "SQLite3", "prometheus-cpp", "tomlplusplus", "TinyGLTF",
                            "GTest")


def attempt(*command):
    return subprocess.run(command, capture_output=True, text=True, timeout=280)


def succeed(*command):
    """Runs a command that must succeed, and returns its standard output."""
    result = attempt(*command)
    assert result.returncode == 0, f"{command} failed:\n{result.stdout}{result.stderr}"
    return result.stdout


def configure_command(folder, *options):
    return ["cmake", "-S", ROOT / "tests/install/consumer", "-B", folder, "-G", "Ninja", *options]


def build(folder, *targets):
    succeed("ninja", "-C", folder, "-j1", *targets)
