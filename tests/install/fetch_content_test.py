"""An outside project takes the libraries with FetchContent, from a repository of this working tree."""

import shutil
import tempfile
import unittest
from pathlib import Path

from tests.install.outside import (NO_CLIENT_PACKAGES, NO_DAEMON_PACKAGES, RAIL_OUTPUT, build,
                                   configure_command, succeed)
from tests.support.daemon import ROOT


class FetchContent(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.source = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        for name in "CMakeLists.txt", "LICENSE":
            shutil.copy(ROOT / name, cls.source)
        for folder in ("client", "cmake", "core", "docs", "proto", "server"):
            shutil.copytree(ROOT / folder, cls.source / folder, ignore=shutil.ignore_patterns("node_modules"))
        git = ["git", "-C", cls.source, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        succeed(*git, "init", "--initial-branch=main")
        succeed(*git, "add", ".")
        succeed(*git, "commit", "--no-gpg-sign", "--no-verify", "--message=The working tree")

    def configure(self, *options):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        url = f"-DCAMRAIL_URL={self.source.as_uri()}"
        succeed(*configure_command(folder, url, *NO_DAEMON_PACKAGES, *options))
        return folder

    def test_the_core_builds_and_installs_with_no_protobuf(self):
        folder = self.configure("-DCAMRAIL_BUILD_CLIENT=OFF", "-DCAMRAIL_INSTALL=ON", *NO_CLIENT_PACKAGES)
        build(folder, "all")
        self.assertEqual(succeed(folder / "use_rail"), RAIL_OUTPUT)

        succeed("cmake", "--install", folder, "--prefix", folder / "prefix")
        succeed(*configure_command(folder / "again", f"-Dcamrail_ROOT={folder}/prefix", *NO_CLIENT_PACKAGES))
        build(folder / "again", "all")
        self.assertEqual(succeed(folder / "again/use_playback"), "x 2\n")

    def test_the_client_library_needs_nothing_of_the_daemon(self):
        folder = self.configure()
        # Linking would compile the whole library once more. installed_test.py links it.
        build(folder, "CMakeFiles/use_client.dir/use_client.cpp.o")
        commands = succeed("ninja", "-C", folder, "-t", "commands", "all")
        self.assertRegex(commands, r"-o use_client .*libcamrail_client\.a")
        self.assertNotRegex(commands, r"\bnpm\b|camrail_api")

    def test_it_leaves_the_outer_project_its_build_type_and_its_install(self):
        folder = self.configure()
        self.assertIn("\nCMAKE_BUILD_TYPE:STRING=\n", (folder / "CMakeCache.txt").read_text())
        succeed("cmake", "--install", folder, "--prefix", folder / "prefix")
        self.assertFalse((folder / "prefix").exists())


if __name__ == "__main__":
    unittest.main()
