"""glTF animation, against closed forms."""

import base64
import ctypes
import ctypes.util
import json
import math
import struct
import unittest

from tests.support.importing import ImportTest, multiply, rotate, turn

STILL = (0, 0, 0, 1)


class Gltf:
    def __init__(self, *nodes):
        self.data = b""
        self.json = {"asset": {"version": "2.0"}, "nodes": list(nodes), "accessors": [], "bufferViews": [],
                     "animations": [],
                     "cameras": [{"type": "perspective",
                                  "perspective": {"yfov": math.pi / 2, "aspectRatio": 1.5, "znear": 0.1}}]}

    def accessor(self, rows):
        packed = b"".join(struct.pack(f"<{len(row)}f", *row) for row in rows)
        views = self.json["bufferViews"]
        views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(packed)})
        self.json["accessors"].append({"bufferView": len(views) - 1, "componentType": 5126,
                                       "count": len(rows),
                                       "type": {1: "SCALAR", 3: "VEC3", 4: "VEC4"}[len(rows[0])]})
        self.data += packed
        return len(views) - 1

    def animate(self, node, path, times, values, interpolation="LINEAR"):
        """Adds an animation of one channel, as Blender does for each object."""
        sampler = {"input": self.accessor([[time] for time in times]), "output": self.accessor(values),
                   "interpolation": interpolation}
        target = {"node": node, "path": path}
        if node is None:
            target = {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": path}}}
        self.json["animations"].append({"name": f"Action{len(self.json['animations'])}",
                                        "samplers": [sampler],
                                        "channels": [{"sampler": 0, "target": target}]})
        return self

    def text(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return json.dumps({**self.json, "buffers": [{"uri": uri, "byteLength": len(self.data)}]})

    def binary(self):
        text = json.dumps({**self.json, "buffers": [{"byteLength": len(self.data)}]}).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text
        body += struct.pack("<I4s", len(self.data), b"BIN\0") + self.data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def slide(*nodes):
    return Gltf(*(nodes or [{"camera": 0}])).animate(0, "translation", [0, 1], [(0, 0, 0), (1, 0, 0)])


class Interpolation(ImportTest):
    def follows(self, gltf, duration, pose, *options, fps=240):
        frames = self.frames(self.write("move.glb", gltf.binary()), f"--fps={fps}", *options)
        self.assertEqual(len(frames), round(duration * fps) + 1)
        for frame in frames:
            self.assert_pose(frame, *pose(float(frame["time_s"])), 5e-5, 0.005)
        return frames

    def test_linear_keys_keep_their_corners_and_turn_the_short_way(self):
        gltf = Gltf({"camera": 0}).animate(0, "translation", [1, 2, 4], [(0, 0, 0), (9, 0, 0), (9, 2, 0)])
        gltf.animate(0, "rotation", [1.5, 3.5], [turn("y", 0), turn("y", 260)])
        self.follows(gltf, 3, lambda t: ((9 * min(t, 1), max(t - 1, 0), 0),
                                         turn("y", -50 * min(max(t - 0.5, 0), 2))))

    def test_cubic_spline_tangents_are_scaled_by_the_interval(self):
        def place(t):
            return (t * t * t - 4 * t, t * t, 0)

        def velocity(t):
            return (3 * t * t - 4, 2 * t, 0)

        times = [0, 0.5, 3]
        values = [part(t) for t in times for part in (velocity, place, velocity)]
        gltf = Gltf({"camera": 0}).animate(0, "translation", times, values, "CUBICSPLINE")
        self.follows(gltf, 3, lambda t: (place(t), STILL))

    def test_a_step_lands_on_its_own_frame(self):
        gltf = Gltf({"camera": 0})
        gltf.animate(0, "translation", [0, 7 / 24, 17 / 24], [(0, 0, 0), (5, 0, 0), (5, 5, 0)], "STEP")
        gltf.animate(0, "rotation", [0, 1], [STILL, turn("x", 40)])
        self.follows(gltf, 1, lambda t: ((5 * (t >= 7 / 24), 5 * (t >= 17 / 24), 0), turn("x", 40 * t)))

    def test_ancestors_turn_and_scale_the_camera_but_do_not_bend_its_view(self):
        lift = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 7, 0, 1]
        gltf = Gltf({"children": [1], "matrix": lift}, {"children": [2]},
                    {"camera": 0, "translation": [0, 0, 4], "rotation": turn("x", -20), "scale": [1, 2, 3]})
        gltf.animate(1, "rotation", [0, 2, 4], [turn("y", 0), turn("y", 150), turn("y", 300)])
        gltf.animate(1, "scale", [0, 4], [(1, 1, 1), (3, 3, 3)])

        def pose(t):
            x, _, z = rotate(turn("y", 75 * t), (0, 0, 4 + 2 * t))
            return (x, 7, z), multiply(turn("y", 75 * t), turn("x", -20))

        frames = self.follows(gltf, 4, pose)
        self.assertAlmostEqual(float(frames[0]["focal_length_mm"]), 12)

    def test_a_key_on_every_frame_is_a_recording_unless_frames_are_finer(self):
        times = [frame / 24 for frame in range(1, 30)]
        gltf = Gltf({"camera": 0}).animate(0, "translation", times, [(i * i, 0, 0) for i in range(29)])
        self.follows(gltf, 28 / 24, lambda t: (((24 * t) ** 2, 0, 0), STILL), fps=24)
        self.assertEqual(len(self.rail(self.folder / "move.glb")["points"]), 29)

        def chord(t):
            whole, part = divmod(24 * t, 1)
            return (whole * whole + part * (2 * whole + 1), 0, 0), STILL

        self.follows(gltf, 28 / 24, chord, "--file-fps=240")

    def test_an_animated_field_of_view_zooms(self):
        gltf = Gltf({"camera": 0}).animate(None, "/cameras/0/perspective/yfov", [0, 2], [[1], [0.25]])
        for frame in self.follows(gltf, 2, lambda t: ((0, 0, 0), STILL)):
            wanted = math.degrees(1 - 0.375 * float(frame["time_s"]))
            self.assertAlmostEqual(float(frame["vertical_fov_deg"]), wanted, delta=0.005)


class Files(ImportTest):
    def end(self, gltf, *options):
        return self.rail(self.write("move.gltf", gltf.text()), *options)["points"][-1]["position"]

    def test_a_plain_node_will_do(self):
        self.assertEqual(self.end(slide({"name": "Empty"})), [1, 0, 0])
        self.assertIn("no camera", self.notes)

    def test_several_cameras_or_takes_need_a_choice(self):
        gltf = slide({"name": "A", "camera": 0}, {"name": "B", "camera": 0})
        for height in [2, 3]:
            gltf.animate(1, "translation", [0, 1], [(0, 0, 0), (0, height, 0)])
        self.assertEqual(self.end(gltf, "--object=A"), [1, 0, 0])
        self.assertEqual(self.end(gltf, "--animation=Action2"), [0, 3, 0])
        self.assert_refused(self.folder / "move.gltf", '"A", "B"; choose one with --object')
        self.assert_refused(self.folder / "move.gltf", '"Action1", "Action2"; choose one', "--object=1")

    def test_broken_meshes_and_images_do_not_matter(self):
        gltf = slide()
        gltf.json.update(images=[{"uri": "data:image/png;base64,AAAA"}], meshes=[{"primitives": [{}]}, 5])
        self.assertEqual(self.end(gltf), [1, 0, 0])

    def test_a_buffer_must_be_beside_the_file(self):
        gltf = slide()
        self.write("my move.bin", gltf.data)
        self.rail(self.write("move.gltf", gltf.text("my%20move.bin")))
        (self.folder / "inner").mkdir()
        for uri in ["../my move.bin", str(self.folder / "my move.bin"), "absent.bin"]:
            self.assert_refused(self.write("inner/move.gltf", gltf.text(uri)), "beside this one")

    def test_what_the_specification_allows_is_read(self):
        gltf = slide()
        gltf.json["accessors"][0]["count"] = 2.0
        (self.folder / "bin").mkdir()
        self.write("bin/c+d.bin", gltf.data)
        self.assertEqual(len(self.rail(self.write("move.gltf", gltf.text("bin/c+d.bin")))["points"]), 2)

    def test_a_cameras_parent_stands_for_it(self):
        path = self.write("move.gltf", slide({"name": "Rig", "children": [1]},
                                             {"camera": 0, "rotation": turn("x", -90)}).text())
        self.assertEqual(self.rail(path, "--object=Rig"), self.rail(path))

    def test_sparse_keys(self):
        gltf = slide()
        values = gltf.accessor([(0, 0, 7)])
        gltf.json["bufferViews"].append({"buffer": 0, "byteOffset": len(gltf.data), "byteLength": 1})
        gltf.data += bytes([1])
        gltf.json["accessors"][1]["sparse"] = {"count": 1, "values": {"bufferView": values},
                                               "indices": {"bufferView": values + 1, "componentType": 5121}}
        self.assertEqual(self.end(gltf), [0, 0, 7])

    def test_keys_that_meshopt_compressed(self):
        gltf = slide()
        encode = ctypes.CDLL(ctypes.util.find_library("meshoptimizer")).meshopt_encodeVertexBuffer
        packed, size = ctypes.create_string_buffer(1000), ctypes.c_size_t
        length = encode(packed, size(1000), struct.pack("<6f", 0, 0, 0, 4, 5, 6), size(2), size(12))
        how = {"buffer": 0, "byteOffset": len(gltf.data), "byteLength": length, "byteStride": 12, "count": 2,
               "mode": "ATTRIBUTES"}
        gltf.data += packed[:length]
        gltf.json["bufferViews"][1] = {"buffer": 1, "byteLength": 24,
                                       "extensions": {"EXT_meshopt_compression": how}}
        whole = json.loads(gltf.text())
        whole["buffers"].append({"byteLength": 24,
                                 "extensions": {"EXT_meshopt_compression": {"fallback": True}}})
        self.assertEqual(self.rail(self.write("move.gltf", json.dumps(whole)))["points"][-1]["position"],
                         [4, 5, 6])

    def test_bad_data_is_refused_by_its_place(self):
        for kind, index, change, message in [
            ("accessors", 1, {"count": 3}, "/nodes/0/translation: accessor 1: reaches past"),
            ("accessors", 1, {"byteOffset": 2**64 - 4}, "accessor 1: reaches past"),
            ("accessors", 1, {"count": 1}, "1 values do not fit 2 LINEAR keys"),
            ("accessors", 0, {"count": 2**40}, "accessor 0: the camera's keys have over"),
            ("accessors", 1, {"type": "VEC2"}, "accessor 1: must have 3"),
            ("accessors", 0, {"bufferView": 1}, "is not later"),
            ("accessors", 0, {"bufferView": 9}, "no buffer view 9"),
            ("bufferViews", 1, {"byteLength": 999}, "reaches past"),
            ("nodes", 0, {"children": [0]}, "its own ancestor"),
            ("nodes", 0, {"scale": [0, 0, 0]}, "a scale or a rotation of zero"),
            ("nodes", 0, {"rotation": [0, 0, 0, 1, 0]}, "rotation must have 4 numbers"),
            ("nodes", 0, {"camera": 4}, "no camera 4"),
            ("nodes", 0, {"extensions": json.loads("[" * 50 + "]" * 50)}, "nests"),
        ]:
            with self.subTest(change):
                gltf = slide()
                gltf.json[kind][index].update(change)
                self.assert_refused(self.write("move.gltf", gltf.text()), message)

    def test_a_file_cut_short_is_refused(self):
        whole = slide().binary()
        for size in [0, 4, 11, 19, 100, len(whole) - 36, len(whole) - 1]:
            self.assert_refused(self.write("move.glb", whole[:size]), "move.glb")


if __name__ == "__main__":
    unittest.main()
