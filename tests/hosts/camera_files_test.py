"""Blender and OpenUSD judge camera files both ways, and assimp and Khronos's validator open ours."""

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
TOLERANCE_LENS_MM = 0.01
USD = BUILD / "hosts/usd/bin"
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
            # This Blender neither reads nor writes glTF's zoom.
            lensed = pairs[:1] if name.endswith((".glb", ".gltf")) else pairs
            keyed = pairs if name.endswith((".fbx", ".usda")) else []
            lens_mm = max((abs(a["focal_length_mm"] - b["focal_length_mm"]) for a, b in keyed), default=0)
            field_deg = max(abs(a["vertical_fov_deg"] - b["vertical_fov_deg"]) for a, b in lensed)
            print(f"\n  {name:20} {len(pairs):4} frames  {worst_mm:.4f} mm  {worst_deg:.5f} deg"
                  f"  field {field_deg:.5f} deg  lens {lens_mm:.5f} mm", end="", flush=True)
            self.assertLess(worst_mm, TOLERANCE_MM)
            self.assertLess(lens_mm, TOLERANCE_LENS_MM)
            self.assertLess(max(worst_deg, field_deg), TOLERANCE_DEG)

    def test_blenders_camera_plays_back_here(self):
        (blenders,) = in_blender("camera_files.py", writes=[{"stem": str(self.folder / "crane"), "fps": 24}])
        for name, *options in [
            ("crane.glb",), ("crane.Y.fbx",), ("crane.Z.fbx",),
            ("crane.XYZ.chan", "--file-fps=24", "--file-rotation-order=xyz"),
            ("crane.ZXY.chan", "--file-fps=24", "--file-rotation-order=zxy"),
        ]:
            imported = run(BUILD / "camrail", "import", self.folder / name, *options)
            self.assertEqual(imported.returncode, 0, imported.stderr)
            (self.folder / "crane.json").write_text(imported.stdout)
            ours = self.frames(self.folder / "crane.json", 24)
            self.assert_same_camera(name, ours, blenders)
            if name.endswith(".fbx"):
                self.assertAlmostEqual(ours[0]["focus_distance_m"], 4)

    def test_our_camera_plays_back_in_blender(self):
        reads, expected = [], []
        for rail, fps in ("overhead", 24), ("showreel", 25):
            ours = self.frames(rail, fps)
            for ending in "glb", "gltf", "XYZ.chan", "ZXY.chan", "fbx", "gltf.fbx":
                order = ending[:3] if ending.endswith("chan") else None
                options = ["--rotation-order", order] if order else ["--space=gltf"] * (ending == "gltf.fbx")
                path = self.export(rail, fps, f"{rail}.{ending}", *options)
                reads.append({"path": path, "fps": fps, "count": len(ours), "order": order})
                expected.append((f"{rail}.{ending}", ours))
        for (name, ours), blenders in zip(expected, in_blender("camera_files.py", reads=reads), strict=True):
            self.assert_same_camera(name, ours, blenders)

    def in_usd(self, *arguments):
        result = run(USD / "python", "-I", Path(__file__).with_name("in_usd.py"), *arguments)
        self.assertEqual(result.returncode, 0, result.stderr)
        return json.loads(result.stdout)

    def test_our_camera_plays_back_in_openusd(self):
        for rail, fps, space in ("overhead", 23.976, "gltf"), ("showreel", 25, "blender"):
            path = self.export(rail, fps, f"{rail}.usda", "--space", space, "--start-timecode=01:00:00:00")
            self.assert_same_camera(f"{rail}.usda", self.frames(rail, fps), self.in_usd("read", path))

    def test_openusds_camera_plays_back_here(self):
        shot, flat = self.folder / "shot.usda", self.folder / "flat.usda"
        theirs = self.in_usd("write", shot)
        self.assertIn("usdcat --flatten", run(BUILD / "camrail", "import", shot).stderr)
        self.assertEqual(run(USD / "usdcat", "--flatten", shot, "-o", flat).returncode, 0)
        self.assert_same_camera("flat.usda", self.frames(flat, 24), theirs)

    def test_assimp_opens_our_fbx(self):
        result = run("assimp", "info", self.export("overhead", 24, "opened.fbx"), "--raw")
        self.assertRegex(result.stdout, r"Cameras: +1\n")
        self.assertRegex(result.stdout, r"Animations: +1\n")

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
        # That one is about the validator itself, which checks only part of KHR_animation_pointer.
        return [one for one in json.loads(result.stdout) if one["code"] != "INCOMPLETE_EXTENSION_SUPPORT"]
