"""The guides to the runtime, followed as they are written."""

import shutil
import tempfile
import unittest
from pathlib import Path

from tests.packages.built import install_c, install_python
from tests.support.daemon import ROOT
from tests.support.guide import Guide


class Guides(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        prefix = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        install_c(prefix)
        found = next(prefix.rglob("camrail.pc")).parent
        cls.environment = {**install_python(prefix), "PKG_CONFIG_PATH": str(found),
                           "LD_LIBRARY_PATH": str(found.parent)}

    def setUp(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        self.guide = self.enterContext(Guide(folder, self.environment))

    def test_shipping_a_cutscene(self):
        shutil.copy(ROOT / "client_examples/c/play_cutscene.c", self.guide.folder)
        self.assertEqual(self.guide.follow("docs/shipping.md").count(" fov="), 26 * 24 + 1)

    def test_keeping_machines_in_step(self):
        self.assertRegex(self.guide.follow("docs/in-step.md"), r"00:00:00:00'? \[ *0\. +0\. 6000\.\]")

    def test_the_python_package(self):
        self.guide.shell("camrail serve")
        printed = self.guide.follow("client/python/README.md")
        self.assertIn("(624, 3)", printed)
        self.assertIn("['dolly']", printed)


if __name__ == "__main__":
    unittest.main()
