"""Followers in C, Python and C#, through a crash. scripts/test-platforms adds JavaScript, and times them."""

import sys
import tempfile
import unittest

from tests.packages.built import PROGRAMS, RAILS, compile_c, compile_csharp, install_c, install_python
from tests.packages.in_step import run_in_step
from tests.support.daemon import Daemon


class InStep(unittest.TestCase):
    def test_each_has_the_daemons_bits_and_sees_no_cut_when_it_resumes(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        install_c(folder)
        c = compile_c(folder, PROGRAMS / "report.c", f"{folder}/report")
        csharp = *compile_csharp(folder, PROGRAMS / "Checks.cs"), "report"
        environment = install_python(folder)
        with Daemon("--resume", *RAILS) as daemon:
            daemon.camrail("set", "loop", "--loop=loop")
            daemon.camrail("nudge", "loop", "--pan=9", "--tilt=-4", "--roll=2", "--offset=1,2,3", "--zoom=2",
                           "--look-at=0,1,0", "--look-at-share=0.5", "--glide=60")
            tcp = daemon.url("tcp")
            commands = [(c, tcp), (sys.executable, PROGRAMS / "report.py", tcp), (*csharp, tcp),
                        (*csharp, "ws://" + daemon.addresses["http"])]
            outcomes = run_in_step(daemon, "loop", commands, 3, environment)
        for command, outcome in zip(commands, outcomes):
            with self.subTest(command):
                self.assertGreater(outcome.compared_ticks, 5)
                self.assertEqual((outcome.unequal_ticks, len(outcome.cuts)), (0, 1))


if __name__ == "__main__":
    unittest.main()
