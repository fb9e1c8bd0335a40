"""Tokens and a certificate for one test's daemon."""

import secrets
import subprocess
import tempfile
from pathlib import Path


class Credentials:
    """A view token, a control token and a self-signed certificate for 127.0.0.1, for the span of a `with`.

    `token_options` and `tls_options` are for `camrail serve`.
    """

    def __init__(self, names="IP:127.0.0.1,DNS:localhost"):
        self._names = names

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory()
        folder = Path(self._folder.name)
        self.view, self.control = secrets.token_hex(16), secrets.token_hex(16)
        self.view_file, self.control_file = folder / "view.token", folder / "control.token"
        self.view_file.write_text(self.view + "\n")
        self.control_file.write_text(self.control + "\n")
        self.certificate, self.key = folder / "cert.pem", folder / "key.pem"
        subprocess.run([
            "openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
            "-days", "1", "-subj", "/CN=camrail test", "-addext", f"subjectAltName={self._names}", "-keyout",
            self.key, "-out", self.certificate
        ], check=True, capture_output=True)
        self.token_options = ["--view-token-file", self.view_file, "--control-token-file", self.control_file]
        self.tls_options = ["--tls-cert", self.certificate, "--tls-key", self.key]
        return self

    def __exit__(self, *_):
        self._folder.cleanup()
