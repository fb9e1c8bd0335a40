"""The npm package, in Node and in Chromium."""

import functools
import gzip
import http.server
import os
import tempfile
import threading
import unittest
from pathlib import Path

from tests.packages import bits
from tests.packages.built import RAILS, succeed
from tests.platforms.dist import install_npm
from tests.support.credentials import Credentials
from tests.support.daemon import BUILD, ROOT, Daemon
from tests.support.guide import Guide

WEB = ROOT / "server/web/node_modules"


class QuietFiles(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class JavaScript(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        install_npm(cls.folder)
        succeed(BUILD / "camrail", "pack", RAILS[-1], "-o", cls.folder / "cutscene.json")

    def test_gives_the_expected_bits(self):
        self.assertEqual(bits.differing("node", self.folder / "bits.mjs"), [])

    def test_is_small(self):
        wasm = (self.folder / "node_modules/camrail/dist/camrail.wasm").read_bytes()
        self.assertLess(len(gzip.compress(wasm)), 250_000)

    def test_its_types_take_good_calls_and_refuse_bad_ones(self):
        succeed(WEB / ".bin/tsc", "--strict", "--noEmit", "--module", "nodenext", "--target", "es2022",
                "typed.mts", cwd=self.folder)

    def test_its_readme(self):
        with Guide(self.folder) as guide:
            guide.shell("camrail serve cutscenes/*.json")
            self.assertRegex(guide.follow("client/js/README.md"), r"\n\d+\n[\d.]+\n$")

    def test_in_node(self):
        with Credentials() as keys, Daemon(*keys.token_options, *keys.tls_options) as daemon:
            succeed("node", "in_node.mjs", daemon.url("tcp"), keys.control, keys.certificate, cwd=self.folder)

    def test_the_three_js_example_plays_a_file_and_follows_a_daemon(self):
        files = functools.partial(QuietFiles, directory=self.folder)
        with http.server.ThreadingHTTPServer(("127.0.0.1", 0), files) as site, Daemon(*RAILS) as daemon:
            threading.Thread(target=site.serve_forever, daemon=True).start()
            self.addCleanup(site.shutdown)
            succeed("node", "in_browser.mjs", f"http://127.0.0.1:{site.server_port}/",
                    "ws://" + daemon.addresses["http"], cwd=self.folder,
                    env={**os.environ, "NODE_PATH": str(WEB)})
