"""Headless Blender, for the tests in this folder."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

# Only a hang should reach this.
TIMEOUT_S = 300


def in_blender(script, variables=(), **arguments):
    """Calls `main(**arguments)` of in_blender/`script` in a factory-fresh Blender, and returns its result."""
    with tempfile.TemporaryDirectory() as home:
        result = Path(home) / "result.json"
        path = Path(__file__).parent / "in_blender" / script
        program = (
            "import json, pathlib, runpy\n"
            f"result = runpy.run_path({str(path)!r})['main'](**json.loads({json.dumps(arguments)!r}))\n"
            f"pathlib.Path({str(result)!r}).write_text(json.dumps(result))"
        )
        # Debian's Blender finds its Python through the PATH, and needs Debian's.
        environment = {"HOME": home, "PATH": os.defpath, **dict(variables)}
        command = "blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python-expr"
        done = subprocess.run([*command, program], env=environment, capture_output=True, timeout=TIMEOUT_S)
        assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")
        return json.loads(result.read_text())
