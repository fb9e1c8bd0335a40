"""The cache of scripts/tidy.py saves work and never hides a finding."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from tests.support.daemon import ROOT, TIMEOUT_S

CONFIG = "{Checks: '-*,modernize-use-nullptr%s', WarningsAsErrors: '*', HeaderFilterRegex: '.*'}"
SOURCE = '#include "a.hpp"\nint f(int unused) { return 1; }\n#ifdef OLD\nint* p = 0;\n#endif\n'
PASSED = (0, "1 passed, 0 unchanged, 0 failed")
UNCHANGED = (0, "0 passed, 1 unchanged, 0 failed")
FAILED = (1, "0 passed, 0 unchanged, 1 failed")


@unittest.skipUnless(shutil.which("clang-tidy-22"), "scripts/lint installs clang-tidy-16")
class TidyCache(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.project = self.folder / "a checkout"
        (self.project / "build").mkdir(parents=True)
        (self.project / ".clang-tidy").write_text(CONFIG % "")
        (self.project / "a.hpp").write_text("int* g();\n")
        (self.project / "a.cpp").write_text(SOURCE)
        self.assertEqual(self.tidy(), PASSED)

    def tidy(self, file="a.cpp", flag="-O2"):
        source, build = str(self.project / "a.cpp"), self.project / "build"
        command = shlex.join(["c++", flag, f"-I{build}/include", "-o", "a.o", "-c", source])
        entry = {"directory": str(build), "file": source, "command": command}
        (build / "compile_commands.json").write_text(json.dumps([entry]))
        result = subprocess.run([sys.executable, ROOT / "scripts/tidy.py", "--build", build, file],
                                cwd=self.project, env={**os.environ, "XDG_CACHE_HOME": str(self.folder)},
                                stdout=subprocess.PIPE, text=True, timeout=TIMEOUT_S)
        return result.returncode, result.stdout.splitlines()[-1]

    def test_a_pass_holds_in_another_checkout(self):
        self.project = self.project.rename(self.folder / "elsewhere")
        self.assertEqual(self.tidy(), UNCHANGED)

    def test_a_changed_source_fails_every_time(self):
        (self.project / "a.cpp").write_text("int* p = 0;\n")
        self.assertEqual([self.tidy(), self.tidy()], [FAILED, FAILED])

    def test_a_changed_header_is_checked_through_its_source(self):
        (self.project / "a.hpp").write_text("inline int* g() { return 0; }\n")
        self.assertEqual([self.tidy("a.cpp"), self.tidy("a.hpp")], [FAILED, FAILED])

    def test_a_changed_flag_is_checked(self):
        self.assertEqual(self.tidy(flag="-DOLD"), FAILED)

    def test_a_changed_configuration_is_checked(self):
        (self.project / ".clang-tidy").write_text(CONFIG % ",misc-unused-parameters")
        self.assertEqual(self.tidy(), FAILED)

    def test_a_source_outside_the_build_fails(self):
        (self.project / "b.cpp").touch()
        self.assertEqual(self.tidy("b.cpp"), FAILED)


if __name__ == "__main__":
    unittest.main()
