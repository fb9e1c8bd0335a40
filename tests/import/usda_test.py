"""USD text, against closed forms."""

import unittest

from tests.support.importing import ImportTest, multiply, rotate, turn

METRES = "(\n metersPerUnit = 1\n)\n"
SLIDE = ("double3 xformOp:translate.timeSamples = {0: (0, 1, 0), 24: (2, 1, 0)}\n"
         'uniform token[] xformOpOrder = ["xformOp:translate"]\n')


def prim(kind, name, body, metadata=""):
    return f'def {kind} "{name}" {metadata}\n{{\n{body}}}\n'


def operations(*pairs):
    names = ", ".join(f'"{name}"' for name, _ in pairs)
    return "".join(f"double {name}{text}\n" for name, text in pairs if text) + \
        f"uniform token[] xformOpOrder = [{names}]\n"


class Usda(ImportTest):
    def layer(self, text):
        return self.write("a.usda", "#usda 1.0\n" + text)

    def test_the_defaults_are_centimetres_y_up_and_24_frames(self):
        path = self.layer(prim("Camera", "cam", SLIDE))
        frames = self.frames(path, "--fps=2")
        self.assertEqual(len(frames), 3)
        self.assert_pose(frames[2], (0.02, 0.01, 0), (0, 0, 0, 1), metres=1e-12)
        self.assertEqual((frames[0]["focal_length_mm"], frames[0]["sensor_width_mm"]), ("50", "20.955"))

    def test_every_operation_in_nested_transforms(self):
        crane = operations(
            ("xformOp:transform", " = ((0, 0, -1, 0), (0, 1, 0, 0), (1, 0, 0, 0), (5, 0, 0, 1))"),
            ("xformOp:translate:pivot", " = (0, 1, 0)"),
            ("xformOp:rotateZ", ".timeSamples = {0: 0, 24: 270,}"),
            ("xformOp:scale", " = (2, 2, 2)"), ("!invert!xformOp:translate:pivot", ""))
        head = operations(("xformOp:translateX", " = 1"), ("xformOp:orient", " = (0.6, 0.8, 0, 0)"),
                          ("xformOp:rotateZXY", " = (10, 20, 30)"))
        path = self.layer(METRES + prim("Xform", "crane",
                                        crane + prim("Scope", "s", prim("Camera", "c", head))))
        own = multiply((0.8, 0, 0, 0.6), multiply(turn("y", 20), multiply(turn("x", 10), turn("z", 30))))
        for options in [], ["--object=crane"], ["--object=/crane/s/c"]:
            for frame in self.frames(path, "--fps=7", *options):
                boom = multiply(turn("y", 90), turn("z", 270 * float(frame["time_s"])))
                x, y, z = rotate(boom, (2, -2, 0))
                self.assert_pose(frame, (x + 5, y + 1, z), multiply(boom, own))

    def test_a_prim_may_ignore_its_parents(self):
        own = operations(("!resetXformStack!", ""), ("xformOp:translate", " = (7, 0, 0)"))
        path = self.layer(METRES + prim("Xform", "crane", SLIDE + prim("Camera", "c", own)))
        self.assert_pose(self.frames(path, "--fps=1")[-1], (7, 0, 0), (0, 0, 0, 1))

    def test_the_lens_is_in_tenths_of_a_unit_unless_that_is_absurd(self):
        for scale, noted in (0.01, False), (1, True):
            lens = (f"float focalLength.timeSamples = {{24: {60 * scale}, 0: {20 * scale}}}\n"
                    f"float horizontalAperture = {36 * scale}\nfloat verticalAperture = {24 * scale}\n"
                    "float focusDistance = 3\nfloat fStop = 0\n")
            frame = self.frames(self.layer(METRES + prim("Camera", "c", lens)), "--fps=2")[1]
            for key, value in {"focal_length_mm": 40, "sensor_height_mm": 24, "focus_distance_m": 3}.items():
                self.assertAlmostEqual(float(frame[key]), value, delta=0.01)
            self.assertEqual("in millimetres" in self.notes, noted)

    def test_the_rate_the_start_and_the_up_axis(self):
        text = '(\n timeCodesPerSecond = 23.976\n upAxis = "Z"\n)\n' + prim("Camera", "c", SLIDE)
        text = text.replace("{0:", "{1001:").replace("24:", "1025:")
        path = self.layer(text.replace("uniform", "float focalLength.timeSamples = {0: 40}\nuniform"))
        self.assertEqual(self.labels(path), ("24000/1001", "00:00:41:17"))
        rail = self.rail(path)
        self.assertEqual((rail["space"], rail["points"][-1]["time_s"]), ("blender", 1.001))

    def test_all_else_is_passed_over(self):
        clutter = ('point3f[] points = [(0, 0, 0), (1, inf, 1)] (interpolation = "vertex")\n'
                   'string note = """a } and\na " in it"""  # it\'s a (comment\n'
                   "asset texture = @a{b's.png@; rel material:binding = </looks/m>\n"
                   'variantSet "lod" = { "low" { def Camera "other" {} } }\n')
        text = prim("Mesh", "set", clutter, "(prepend references = @set.usd@</set>)")
        text += prim("Camera", "off", SLIDE, "(active = false)") + 'class Camera "base" {}\n'
        self.rail(self.layer((text + prim("Camera", "c", SLIDE)).replace("\n", "\r\n")))
        self.assertIn('took the node "/c"', self.notes)

    def test_another_layer_is_named_with_the_command_that_flattens_it(self):
        camera = prim("Camera", "c", SLIDE)
        for text in ["(subLayers = [@anim.usda@])\n" + camera,
                     prim("Xform", "rig", camera, "(prepend references = @rig.usd@)"),
                     prim("", "shot", "", "(payload = @shot.usd@)"),
                     prim("Camera", "c", operations(("xformOp:translate", "")))]:
            self.assert_refused(self.layer(text), "usdcat --flatten")

    def test_bad_text_is_refused_by_its_line(self):
        camera = prim("Camera", "c", SLIDE)
        for text, message in [
            (camera[:-2], "line 2: this prim is never closed"),
            (camera[:70], "line 4: a bracket is never closed"),
            (camera.replace("(2, 1, 0)", "(2, nan, 0)"), 'line 4: number 2 of 3 is "nan"'),
            (camera.replace("(0, 1, 0)", "(0, 1)"), "line 4: "),
            (camera.replace("24:", "0:"), "line 4: the key after 0 s is not later"),
            (camera.replace(":translate", ":shear"), "line 5: \"xformOp:shear\" is no operation"),
            ('def "a" {\n' * 100_000, "line 130: prims nest more than 128 deep"),
        ]:
            self.assert_refused(self.layer(text), message)


if __name__ == "__main__":
    unittest.main()
