"""What `cmake --install` and CPack make of this build."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.install.outside import (CLIENT_OUTPUT, NO_CLIENT_PACKAGES, NO_DAEMON_PACKAGES, RAIL_OUTPUT,
                                   attempt, build, configure_command, hidden, succeed)
from tests.support.daemon import BUILD, ROOT, Daemon

UNIT = "lib/systemd/system/camrail.service"


def install(prefix):
    # Naming the components keeps install_manifest.txt for the user's own install.
    for component in "rail", "c", "client", "Unspecified":
        succeed("cmake", "--install", BUILD, "--prefix", prefix, "--component", component)


def start_command(unit):
    return shlex.split(re.search("^ExecStart=(.*)", unit.read_text(), re.MULTILINE)[1])


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))


class FindPackage(InFolder):
    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        install(folder / "first")
        cls.prefix = (folder / "first").rename(folder / "moved elsewhere")

    def command(self, *options):
        return configure_command(self.folder, f"-Dcamrail_ROOT={self.prefix}", *NO_DAEMON_PACKAGES,
                                 *hidden("Boost", "nlohmann_json"), *options)

    def refusal(self, *options):
        result = attempt(*self.command(*options))
        self.assertNotEqual(result.returncode, 0)
        return " ".join(result.stderr.split())

    def test_a_client_links_and_follows_a_daemon(self):
        succeed(*self.command())
        build(self.folder, "use_client")
        for door in ("tcp", "grpc"):
            with self.subTest(door), Daemon() as daemon:
                self.assertEqual(succeed(self.folder / "use_client", daemon.url(door)), CLIENT_OUTPUT)

    def test_the_rail_library_needs_no_protobuf(self):
        succeed(*self.command("-DFIND_ARGUMENTS=rail;OPTIONAL_COMPONENTS;client", *NO_CLIENT_PACKAGES))
        build(self.folder, "all")
        self.assertEqual(succeed(self.folder / "use_rail"), RAIL_OUTPUT)

    def test_a_missing_dependency_is_named(self):
        self.assertIn("camrail::client lacks protobuf::libprotobuf.", self.refusal(*hidden("Protobuf")))

    def test_an_unknown_component_is_named(self):
        self.assertIn('no component "server"', self.refusal("-DFIND_ARGUMENTS=server"))

    def test_the_schema_is_whole(self):
        def schemas(folder):
            return {path.relative_to(folder): path.read_text() for path in folder.rglob("*.proto")}

        self.assertEqual(schemas(self.prefix / "share/camrail/proto"), schemas(ROOT / "proto"))


class Service(InFolder):
    def setUp(self):
        super().setUp()
        self.prefix = self.folder / "a prefix"
        install(self.prefix)

    def test_the_units_command_serves_from_the_state_directory(self):
        command = [*start_command(self.prefix / UNIT), "--tcp-port=0", "--grpc-port=0", "--http-port=0"]
        environment = {"XDG_DATA_HOME": self.folder}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as daemon:
            ready = daemon.stdout.readline()
            daemon.terminate()
        self.assertIn('"tcp":"127.0.0.1:', ready)
        self.assertTrue((self.folder / "camrail/camrail.db").is_file())

    def test_installing_again_keeps_the_settings(self):
        config = self.prefix / "etc/camrail/camrail.toml"
        config.write_text("tcp-port = 1\n")
        os.utime(config, (0, 0))
        install(self.prefix)
        self.assertEqual(config.read_text(), "tcp-port = 1\n")

    @unittest.skipUnless(shutil.which("systemd-analyze"), "this system has no systemd")
    def test_systemd_finds_no_fault_in_the_unit(self):
        unit = shutil.copy(self.prefix / UNIT, self.folder)
        result = attempt("systemd-analyze", "verify", "--recursive-errors=no", unit)
        self.assertEqual((result.returncode, result.stderr), (0, ""))


@unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "this system has no dpkg")
class DebianPackage(InFolder):
    def test_it_holds_the_service_and_depends_on_no_build_package(self):
        succeed("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        [package] = self.folder.glob("camrail_*.deb")
        root = self.folder / "root"
        succeed("dpkg-deb", "--raw-extract", package, root)

        program, *_, config = start_command(root / "usr" / UNIT)
        self.assertEqual((program, config), ("/usr/bin/camrail", "/etc/camrail/camrail.toml"))
        self.assertEqual((root / "DEBIAN/conffiles").read_text().split(), [config])
        self.assertTrue((root / config[1:]).is_file())
        version = succeed("dpkg-deb", "--field", package, "Version")
        self.assertIn(version, succeed(root / program[1:], "--version"))

        depends = succeed("dpkg-deb", "--field", package, "Depends")
        self.assertIn("libsqlite3-0", depends)
        self.assertNotIn("-dev", depends)


if __name__ == "__main__":
    unittest.main()
