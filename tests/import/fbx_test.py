"""FBX cameras, as text and as binary, against closed forms."""

import math
import random
import struct
import unittest
import zlib

from tests.support.importing import ImportTest, inverse, multiply, position, rotate, turn

SECOND = 46186158000
CONSTANT, LINEAR, CUBIC, NEXT, TCB, USER, PROGRESSIVE, WEIGHTED = 2, 4, 8, 256, 512, 1024, 16384, 3 << 24
# An FBX camera looks along +X, and glTF's along -Z.
SIDEWAYS = turn("y", -90)


class Array:
    def __init__(self, kind, numbers):
        self.kind, self.numbers = kind, list(numbers)


def properties(values):
    return ("Properties70", [], [("P", [name.replace("_", " "), "", "", "", *(
        map(float, value) if isinstance(value, tuple) else [value])], []) for name, value in values.items()])


def as_text(name, values, children):
    if values and isinstance(values[0], Array):
        numbers = values[0].numbers
        if name == "KeyAttrDataFloat":
            numbers = [struct.unpack("<i", struct.pack("<f", number))[0] for number in numbers]
        return f"{name}: *{len(numbers)} {{\n a: " + ",\n".join(map(str, numbers)) + "\n}\n"
    head = ", ".join(f'"{"::".join(v.split(chr(0) + chr(1))[::-1])}"' if isinstance(v, str) else str(v)
                     for v in values)
    return f"{name}: {head}" + (" {\n" + "".join(as_text(*c) for c in children) + "}\n" if children else "\n")


def binary_value(value):
    if isinstance(value, bytes):
        return value
    if isinstance(value, Array):
        packed = zlib.compress(struct.pack(f"<{len(value.numbers)}{value.kind.replace('l', 'q')}",
                                           *value.numbers))
        return value.kind.encode() + struct.pack("<III", len(value.numbers), 1, len(packed)) + packed
    if isinstance(value, str):
        return b"S" + struct.pack("<I", len(value.encode())) + value.encode()
    return b"D" + struct.pack("<d", value) if isinstance(value, float) else b"L" + struct.pack("<q", value)


def as_binary(records, at, head):
    data = b""
    for name, values, children in records:
        packed = b"".join(map(binary_value, values))
        start = at + len(data) + head.size + len(name) + len(packed)
        within = as_binary(children, start, head) if children else b""
        data += head.pack(start + len(within), len(values), len(packed), len(name))
        data += name.encode() + packed + within
    return data + bytes(head.size)


class Fbx:
    def __init__(self, **settings):
        self.settings = {"UnitScaleFactor": 100.0, "TimeMode": 11, **settings}
        self.objects, self.links, self.layers = [], [], {}

    def add(self, kind, name, subkind="", owner=None, to=None, records=(), **values):
        number = 2**60 + len(self.objects)
        self.objects.append((kind, [number, f"{name}\0\1{kind}", subkind], [properties(values), *records]))
        if owner:
            self.link(number, owner, to)
        return number

    def link(self, source, owner, to=None):
        self.links.append(("C", ["OP", source, owner, to] if to else ["OO", source, owner], []))

    def model(self, name, parent=None, **values):
        return self.add("Model", name, "Null", parent, **{"InheritType": 1, **values})

    def camera(self, name="cam", parent=None, lens=(), **values):
        model = self.model(name, parent, **values)
        lens = {"ApertureMode": 3, "FocalLength": 35.0, "FilmWidth": 1.41732, "FilmHeight": 0.94488,
                **dict(lens)}
        self.lens = self.add("NodeAttribute", "", "Camera", model, **lens)
        return model

    def animate(self, owner, name, keys, channel="X", take="take", layer="base"):
        """A key is a time, a value, and perhaps flags and their data."""
        if take not in self.layers:
            self.layers[take] = self.add("AnimationStack", take)
        if (take, layer) not in self.layers:
            self.layers[take, layer] = self.add("AnimationLayer", layer, owner=self.layers[take])
        node = self.add("AnimationCurveNode", "", owner=owner, to=name)
        self.link(node, self.layers[take, layer])
        keys = [(*key, LINEAR)[:3] + ((*key[3:], 0, 0, 0, 0)[:4],) for key in keys]
        self.add("AnimationCurve", "", owner=node, to="d|" + channel, records=[
            (record, [Array(kind, numbers)], []) for record, kind, numbers in [
                ("KeyTime", "l", (round(key[0] * SECOND) for key in keys)),
                ("KeyValueFloat", "f", (key[1] for key in keys)),
                ("KeyAttrFlags", "i", (key[2] for key in keys)),
                ("KeyAttrDataFloat", "f", (number for key in keys for number in key[3])),
                ("KeyAttrRefCount", "i", [1] * len(keys))]])
        return self

    def records(self, version):
        return [("FBXHeaderExtension", [], [("FBXVersion", [version], [])]),
                ("GlobalSettings", [], [properties(self.settings)]),
                ("Objects", [], self.objects), ("Connections", [], self.links)]

    def text(self, version=7400):
        return "; FBX {\n" + "".join(as_text(*record) for record in self.records(version))

    def binary(self, version=7400):
        head = struct.Struct("<QQQB" if version >= 7500 else "<IIIB")
        start = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", version)
        return start + as_binary(self.records(version), len(start), head)


def sliding(keys=((0, 0), (1, 1)), **settings):
    scene = Fbx(**settings)
    return scene.animate(scene.camera(), "Lcl Translation", keys)


def euler(order, angles):
    turned = (0, 0, 0, 1)
    for axis in order:
        turned = multiply(turn(axis, angles["xyz".index(axis)]), turned)
    return turned


def plus(*vectors):
    return [sum(parts) for parts in zip(*vectors)]


class FbxTest(ImportTest):
    def sampled(self, scene, *options, fps=8):
        """All three encodings must give the same frames."""
        files = scene.text(), scene.binary(), scene.binary(7700)
        all_frames = [self.frames(self.write("a.fbx", file), "--fps", str(fps), *options) for file in files]
        for frames in all_frames[:2]:
            for frame, other in zip(frames, all_frames[2], strict=True):
                self.assertLess(math.dist(position(frame), position(other)), 1e-4)
        return all_frames[2]

    def assert_x(self, keys, wanted):
        for frame in self.sampled(sliding(keys)):
            self.assertAlmostEqual(float(frame["x"]), wanted(float(frame["time_s"])), delta=1e-4)


class Transforms(FbxTest):
    def test_pivots_offsets_and_every_rotation_order(self):
        seeded = random.Random(3)
        for number, order in enumerate(["xyz", "xzy", "yzx", "yxz", "zxy", "zyx"]):
            t, offset, pivot, s_offset, s_pivot, pre, post, angles = (
                tuple(seeded.uniform(-size, size) for _ in range(3)) for size in [2] * 5 + [80] * 3)
            scene = Fbx()
            crane = scene.model("crane", Lcl_Translation=t, RotationOffset=offset, RotationPivot=pivot,
                                ScalingOffset=s_offset, ScalingPivot=s_pivot, PreRotation=pre,
                                PostRotation=post, Lcl_Rotation=angles, Lcl_Scaling=(2, 2, 2),
                                RotationOrder=number, RotationActive=1)
            scene.camera(parent=crane, Lcl_Translation=(1, 0, 0))
            scene.animate(crane, "Lcl Rotation", [(0, 0), (1, 200)], "Y")
            for frame in self.sampled(scene):
                own = euler(order, (angles[0], 200 * float(frame["time_s"]), angles[2]))
                aim = multiply(multiply(euler("xyz", pre), own), inverse(euler("xyz", post)))
                arm = plus(s_offset, (2, 0, 0), [-a - b for a, b in zip(s_pivot, pivot)])
                self.assert_pose(frame, plus(t, offset, pivot, rotate(aim, arm)), multiply(aim, SIDEWAYS))

    def test_the_turns_before_and_after_count_only_when_active(self):
        scene = Fbx()
        scene.camera(PreRotation=(0, 50, 0), RotationActive=0)
        self.assert_pose(self.sampled(scene)[0], (0, 0, 0), SIDEWAYS)
        self.assertIn("is not animated", self.notes)

    def test_axes_and_units(self):
        for settings, place, pan in [
            ({"UnitScaleFactor": 2.54}, (0.0254, 0, 0), 90),
            ({"UpAxis": 2, "FrontAxis": 1, "FrontAxisSign": -1}, (1, 0, 0), 90),
            ({"FrontAxis": 0, "CoordAxis": 2, "CoordAxisSign": -1}, (0, -1, 0), 180),
        ]:
            frame = self.sampled(sliding(**settings), "--space=blender")[-1]
            self.assertLess(math.dist(position(frame), place), 1e-9)
            self.assertAlmostEqual(abs(float(frame["pan_deg"])), pan)

    def test_a_parents_uneven_scale_bends_the_aim_only_as_a_matrix(self):
        for inherit, pan in (0, 45), (1, math.degrees(math.atan(3))), (2, 45):
            scene = Fbx()
            scene.camera(parent=scene.model("set", Lcl_Scaling=(3, 1, 1)), Lcl_Translation=(1, 0, 0),
                         Lcl_Rotation=(0, 45, 0), InheritType=inherit)
            self.assert_pose(self.sampled(scene)[0], (3, 0, 0), turn("y", -pan))

    def test_a_still_camera_follows_its_target_and_rolls(self):
        scene = Fbx()
        camera = scene.camera(lens={"Roll": 10.0}, Lcl_Rotation=(30, 30, 30))
        actor = scene.model("actor", Lcl_Translation=(0, 0, -2))
        scene.link(actor, camera, "LookAtProperty")
        scene.animate(actor, "Lcl Translation", [(0, -2), (2, 2)])
        for frame in self.sampled(scene):
            pan = math.degrees(math.atan(float(frame["time_s"]) - 1))
            self.assert_pose(frame, (0, 0, 0), multiply(turn("y", -pan), turn("z", -10)))


class Keys(FbxTest):
    def test_constant_linear_and_cubic(self):
        self.assert_x([(0, 0, CONSTANT), (1, 1, CONSTANT | NEXT), (2, 2), (3, 4)],
                      lambda t: 0 if t < 1 else max(2, 2 * t - 2))
        self.assert_x([(0, 0, CUBIC | USER, 0, 3), (1, 1, CUBIC | USER)], lambda t: t**3)

    def test_weighted_handles(self):
        (weights,) = struct.unpack("<f", struct.pack("<HH", 9999, 0))
        # Time goes as 1 - (1 - u)³, and the value as 3u² - 2u³.
        self.assert_x([(0, 0, CUBIC | USER | WEIGHTED, 0, 0, weights), (1, 1, CUBIC | USER)],
                      lambda t: (lambda u: 3 * u**2 - 2 * u**3)(1 - (1 - t) ** (1 / 3)))

    def test_slopes_that_the_author_left_to_the_program(self):
        for flags in CUBIC, CUBIC | TCB:
            self.assert_x([(t, 2 * t, flags) for t in (0, 1, 3)], lambda t: 2 * t)
        self.assert_x([(0, 0, CUBIC | PROGRESSIVE), (1, 1, CUBIC | PROGRESSIVE), (2, 1, CUBIC | PROGRESSIVE)],
                      lambda t: 3 * t**2 - 2 * t**3 if t < 1 else 1)

    def test_the_lens(self):
        scene = Fbx(UnitScaleFactor=1.0)
        scene.camera()
        scene.animate(scene.lens, "FocalLength", [(0, 20), (1, 60)], "FocalLength")
        scene.animate(scene.lens, "FocusDistance", [(0, 100), (1, 300)], "FocusDistance")
        frame = self.sampled(scene)[4]
        for key, value in {"focal_length_mm": 40, "focus_distance_m": 2, "sensor_width_mm": 36,
                           "sensor_height_mm": 24}.items():
            self.assertAlmostEqual(float(frame[key]), value, delta=0.01)
        for mode, key in (1, "horizontal_fov_deg"), (2, "vertical_fov_deg"):
            scene = Fbx()
            scene.camera(lens={"ApertureMode": mode, "FieldOfView": 30.0})
            self.assertAlmostEqual(float(self.sampled(scene)[0][key]), 30)

    def test_the_rate_and_the_start_are_kept(self):
        for mode, start_s, rate, label in [(10, 3600, "25", "01:00:00:00"),
                                           (8, 1800 * 1.001 / 30, "30000/1001", "00:01:00;02")]:
            scene = sliding([(start_s, 0), (start_s + 1, 1)], TimeMode=mode)
            self.assertEqual(self.labels(self.write("a.fbx", scene.binary())), (rate, label))


class Choosing(FbxTest):
    def test_cameras_takes_and_layers(self):
        scene = Fbx()
        first, second = scene.camera("a"), scene.camera("b")
        scene.animate(first, "Lcl Translation", [(0, 0), (1, 1)], take="one")
        scene.animate(first, "Lcl Translation", [(0, 0), (1, 2)], take="two")
        scene.animate(second, "Lcl Translation", [(0, 0), (1, 3)], take="two")
        scene.animate(second, "Lcl Translation", [(0, 0), (1, 4)], take="two", layer="extra")
        path = self.write("a.fbx", scene.text())
        self.assert_refused(path, 'several cameras are animated: "a", "b"; choose one with --object')
        self.assert_refused(path, '"one", "two"; choose one with --animation', "--object=a")
        self.assert_refused(path, "several layers animate Lcl Translation", "--object=b")
        self.assertAlmostEqual(float(self.sampled(scene, "--animation=one")[-1]["x"]), 1)
        self.assertAlmostEqual(float(self.sampled(scene, "--animation=two", "--object=a")[-1]["x"]), 2)

    def test_a_constraint_is_not_left_out_in_silence(self):
        scene = sliding()
        scene.link(scene.objects[0][1][0], scene.add("Constraint", "aim"), "Constrained Object")
        self.sampled(scene)
        self.assertIn('warning: a constraint on "cam" is left out', self.notes)


class BadFiles(FbxTest):
    def test_a_file_cut_anywhere_is_refused_by_its_place(self):
        for whole, place in (sliding().binary()[:-14], "byte "), (sliding().text()[:-3], "line "):
            for length in range(len(whole), 60, -len(whole) // 12):
                self.assert_refused(self.write("a.fbx", whole[:length]), "")
            self.assert_refused(self.write("a.fbx", whole[:len(whole) // 2]), place)

    def test_cycles_depth_and_old_versions(self):
        scene = Fbx()
        camera = scene.camera()
        scene.link(scene.model("child", camera), camera)
        scene.link(camera, camera)
        self.assert_refused(self.write("a.fbx", scene.text()), '"cam" is its own ancestor')
        self.assert_refused(self.write("a.fbx", "A: {\n" * 1_000_000), 'line 1: "A" is cut short')
        self.assert_refused(self.write("a.fbx", scene.binary(6100)), "this is FBX 6100")

    def test_an_array_may_not_inflate_past_what_it_says(self):
        packed = zlib.compress(bytes(50_000_000))
        for count, message in (2, "does not inflate to the 2 numbers"), (2**31, "has fewer numbers"):
            scene = sliding()
            scene.objects[-1][2][1] = "KeyTime", [b"l" + struct.pack("<III", count, 1,
                                                                     len(packed)) + packed], []
            self.assert_refused(self.write("a.fbx", scene.binary()), '"KeyTime" ' + message)

    def test_meshes_are_not_read(self):
        scene = sliding()
        scene.add("Geometry", "set", records=[("Vertices", [b"d" + b"\xff" * 99], [])])
        self.assertEqual(len(self.rail(self.write("a.fbx", scene.binary()))["points"]), 2)


if __name__ == "__main__":
    unittest.main()
