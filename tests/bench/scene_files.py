"""The cost of taking a camera from a scene: beside 200 MB of meshes, and by its number of keys."""

import hashlib
import importlib
import math
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# By name, as `import` is a keyword.
fbx = importlib.import_module("tests.import.fbx_test")
MESH_BYTES = 200_000_000


def walk(keys):
    return [(key / 24, key / 24, 4 * math.sin(key / 72)) for key in range(keys)]


def fbx_scene(keys, mesh):
    scene = fbx.Fbx()
    camera = scene.camera()
    scene.animate(camera, "Lcl Translation", [(time_s, x) for time_s, x, _ in walk(keys)])
    scene.animate(camera, "Lcl Rotation", [(time_s, pan) for time_s, _, pan in walk(keys)], "Y")
    scene.add("Geometry", "set", "Mesh", records=[("Vertices", [mesh], [])])
    return scene


def binary_fbx(keys, size):
    mesh = b"d" + struct.pack("<III", size // 8, 0, size) + bytes(size)
    return fbx_scene(keys, mesh).binary()


def text_fbx(keys, size):
    return fbx_scene(keys, fbx.Array("d", [0.5])).text().replace(
        "a: 0.5\n", "a: " + "1.234567,\n" * (size // 10) + "0.5\n").encode()


def usda(keys, size):
    def samples(column):
        return ",\n".join(f"{key}: {row[column]}" for key, row in enumerate(walk(keys)))

    return ('#usda 1.0\n(\n metersPerUnit = 1\n)\ndef Mesh "set"\n{\n point3f[] points = ['
            + "(1.25, 2.25, 3.25), " * (size // 20) + '(0, 0, 0)]\n}\ndef Camera "cam"\n{\n'
            f"double xformOp:translateX.timeSamples = {{{samples(1)}}}\n"
            f"double xformOp:rotateY.timeSamples = {{{samples(2)}}}\n"
            'uniform token[] xformOpOrder = ["xformOp:translateX", "xformOp:rotateY"]\n}\n').encode()


def least_s(work):
    times = []
    for _ in range(3):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def import_s(camrail, path, content):
    path.write_bytes(content)
    command = [camrail, "import", path, "-o", path.with_suffix(".json")]
    return least_s(lambda: subprocess.run(command, check=True, capture_output=True))


def main(camrail):
    with tempfile.TemporaryDirectory() as folder:
        for make, name in (binary_fbx, "binary.fbx"), (text_fbx, "text.fbx"), (usda, "text.usda"):
            path = Path(folder, name)
            few_s, many_s = (import_s(camrail, path, make(keys, 0)) for keys in (10_000, 100_000))
            meshes_s = import_s(camrail, path, make(240, MESH_BYTES))
            hash_s = least_s(lambda: hashlib.md5(path.read_bytes()))
            print(f"{name}: 10,000 keys {few_s:.2f} s, 100,000 {many_s:.2f} s, ratio {many_s / few_s:.1f}; "
                  f"with meshes {meshes_s:.2f} s, its MD5 {hash_s:.2f} s")


if __name__ == "__main__":
    main(sys.argv[1])
