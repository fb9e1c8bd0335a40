"""Blender judges camera files both ways, and Khronos's validator judges our glTF."""

import json
import math
import tempfile
import unittest
from pathlib import Path

from tests.hosts.blender import in_blender
from tests.support.cameras import angle_deg, orientation, position, rows_of
from tests.support.daemon import BUILD, ROOT, Daemon, run

TOLERANCE_MM = 0.1
TOLERANCE_DEG = 0.01
# It pans more than a whole turn while it waits, then passes 2 cm from straight over its target.
OVERHEAD = {"points": [
    {"position": [-6, -3, 2], "time_s": 0, "look_at": [0, 0, 0], "focal_length_mm": 18},
    *({"position": [-4, 0.02, 5], "time_s": 1 + i / 2, "look_at": [-4 + 4 * math.cos(i), 4 * math.sin(i), 0]}
      for i in range(8)),
    {"position": [0, 0.02, 5], "time_s": 6, "look_at": [0, 0, 0], "roll_deg": 10},
    {"position": [5, 0.02, 4], "time_s": 8, "look_at": [0, 0, 0], "focal_length_mm": 85},
]}


class CameraFiles(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        (cls.folder / "overhead.json").write_text(json.dumps(OVERHEAD))
        samples = (ROOT / "client_examples/rails").glob("*.json")
        cls.daemon = cls.enterClassContext(Daemon(cls.folder / "overhead.json", *samples))

    def export(self, rail, fps, name, *options):
        self.daemon.camrail("export", rail, "--fps", str(fps), "-o", self.folder / name, *options)
        return str(self.folder / name)

    def frames(self, rail, fps):
        return rows_of(self.daemon.camrail("sample", rail, "--fps", str(fps), "--space=blender"))

    def assert_same_camera(self, name, ours, blenders):
        with self.subTest(name):
            pairs = list(zip(ours, blenders, strict=True))
            worst_mm = max(1000 * math.dist(position(a), position(b)) for a, b in pairs)
            worst_deg = max(angle_deg(orientation(a), orientation(b)) for a, b in pairs)
            # glTF holds only the first frame's lens.
            lensed = pairs if name.endswith(".chan") else pairs[:1]
            field_deg = max(abs(a["vertical_fov_deg"] - b["vertical_fov_deg"]) for a, b in lensed)
            print(f"\n  {name:20} {len(pairs):4} frames  {worst_mm:.4f} mm  {worst_deg:.5f} deg"
                  f"  field {field_deg:.5f} deg", end="", flush=True)
            self.assertLess(worst_mm, TOLERANCE_MM)
            self.assertLess(max(worst_deg, field_deg), TOLERANCE_DEG)

    def test_blenders_camera_plays_back_here(self):
        (blenders,) = in_blender("camera_files.py", writes=[{"stem": str(self.folder / "crane"), "fps": 24}])
        for name, *options in [
            ("crane.glb",),
            ("crane.XYZ.chan", "--file-fps=24", "--file-rotation-order=xyz"),
            ("crane.ZXY.chan", "--file-fps=24", "--file-rotation-order=zxy"),
        ]:
            imported = run(BUILD / "camrail", "import", self.folder / name, *options)
            self.assertEqual(imported.returncode, 0, imported.stderr)
            (self.folder / "crane.json").write_text(imported.stdout)
            self.assert_same_camera(name, self.frames(self.folder / "crane.json", 24), blenders)

    def test_our_camera_plays_back_in_blender(self):
        reads, expected = [], []
        for rail, fps in ("overhead", 24), ("showreel", 25):
            ours = self.frames(rail, fps)
            for ending, order in ("glb", None), ("gltf", None), ("XYZ.chan", "XYZ"), ("ZXY.chan", "ZXY"):
                options = ["--rotation-order", order] if order else []
                path = self.export(rail, fps, f"{rail}.{ending}", *options)
                reads.append({"path": path, "fps": fps, "count": len(ours), "order": order})
                expected.append((f"{rail}.{ending}", ours))
        for (name, ours), blenders in zip(expected, in_blender("camera_files.py", reads=reads), strict=True):
            self.assert_same_camera(name, ours, blenders)

    def test_the_validator_finds_nothing_in_our_gltf(self):
        for rail, fps in ("overhead", 23.976), ("showreel", 1000), ("loop", 1):
            for ending in "glb", "gltf":
                with self.subTest(rail=rail, ending=ending):
                    self.assertEqual(self.issues(self.export(rail, fps, f"valid.{ending}")), [])

    def test_the_validator_finds_a_spoiled_key(self):
        path = Path(self.export("loop", 1, "spoiled.glb"))
        path.write_bytes(path.read_bytes()[:-16] + bytes(16))
        self.assertIn("NON_NORMALIZED_QUATERNION", str(self.issues(path)))

    def issues(self, path):
        result = run("node", Path(__file__).with_name("validate_gltf.js"), path)
        self.assertEqual(result.returncode, 0, result.stderr)
        return json.loads(result.stdout)
