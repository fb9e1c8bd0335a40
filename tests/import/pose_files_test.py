"""The files of trackers, drones, rigs and solvers, each of which has its own idea of a camera."""

import json
import math
import re
import unittest

from tests.support.daemon import ROOT
from tests.support.importing import ImportTest, position

HALF = math.sqrt(0.5)


class PoseFiles(ImportTest):
    def assert_last(self, name, text, options, time_s, place, angles):
        path = self.write(name, text)
        self.assertAlmostEqual(json.loads(self.camrail("info", path, "--format=json",
                                                       *options))["duration_s"],
                               time_s)
        frame = self.frames(path, "--count=2", "--space=blender", *options)[-1]
        got = [*position(frame), *(float(frame[key + "_deg"]) for key in ("pan", "tilt", "camera_roll"))]
        self.assertLess(math.dist(got, [*place, *angles]), 1e-5, got)

    def test_tum_by_its_header_its_ending_or_the_option(self):
        rows = f"50 0 0 2 {-HALF} 0 0 {HALF}\n52 0 3 2 -0.5 0.5 -0.5 0.5\n"
        for name, text, *options in [("a.txt", "# truth\n#timestamp tx ty tz qx qy qz qw\n" + rows),
                                     ("a.tum", rows), ("a.txt", rows, "--file-format=tum")]:
            self.assert_last(name, text, options, 2, (0, 3, 2), (90, 0, 0))
            self.assertIn("looks along its own +Z with +Y down", self.notes)
        self.assert_refused(self.write("a.txt", rows), "or perhaps --file-format tum")

    def test_kitti(self):
        rows = "1 0 0 0 0 1 0 0 0 0 1 0\n0 0 1 1 0 1 0 -2 -1 0 0 3\n"
        self.assert_last("a.txt", rows, ["--file-format=kitti", "--file-fps=10"], 0.1, (1, 3, 2), (90, 0, 0))
        self.assert_refused(self.write("a.kitti", rows.replace("-1", "1")),
                            "line 2: the matrix is no rotation")

    def test_north_east_down_with_unix_times_of_any_unit(self):
        for zeros in "", "000", "000000", "000000000":
            text = ("TimeStamp\tPOS_X\tPOS_Y\tPOS_Z\tQ_W\tQ_X\tQ_Y\tQ_Z\n"
                    f"1800000000{zeros}\t0\t0\t-5\t1\t0\t0\t0\n"
                    f"1800000003{zeros}\t8\t1\t-5\t{HALF}\t0\t0\t{HALF}\n")
            self.assert_last("a.txt", text, ["--file-space=ned"], 3, (1, 8, 5), (90, 0, 0))
        text = "t,x,y,z,rx,ry,rz\n0,0,0,0,0,0,0\n1,1,0,0,5,10,30\n"
        self.assert_last("a.csv", text, ["--file-space=ned"], 1, (0, 1, 0), (30, 10, 5))
        self.assert_last("a.csv", text, ["--file-camera=flu"], 1, (1, 0, 0), (60, -10, 5))

    def test_flair(self):
        text = ("DATA_TYPE  CARTS_RAW  MRMC_COORDS  IN_MILLIMETRES\nPOINTS 2  SPEED 50\n"
                "FRAME XV YV ZV XT YT ZT ROLL FOCUS\n0 0 0 900 2000 0 900 0 7\n25 500 0 900 2000 0 900 0 9\n")
        self.assert_last("a.txt", text, [], 0.5, (0.5, 0, 0.9), (90, 0, 0))
        self.assertIn('left out the columns "focus"', self.notes)
        self.assert_refused(self.write("a.txt", text.replace("25 500", "25 x")), "line 5")

    def test_nerfstudio(self):
        def level(x):
            return [[1, 0, 0, x], [0, 0, -1, 0], [0, 1, 0, 2], [0, 0, 0, 1]]

        path = {"fps": 30, "render_width": 1920, "render_height": 1080,
                "camera_path": [{"camera_to_world": sum(level(x), []), "fov": 50} for x in range(4)]}
        self.assert_last("camera_path.json", json.dumps(path), [], 0.1, (3, 0, 2), (0, 0, 0))
        (frame,) = self.frames(self.folder / "camera_path.json", "--time=0")
        self.assertAlmostEqual(float(frame["vertical_fov_deg"]), 50)
        frames = [{"file_path": f"r_{x}", "transform_matrix": level(x)} for x in (10, 8, 9)]
        self.assert_last("transforms.json", json.dumps({"frames": frames}), ["--file-fps=2"], 1, (10, 0, 2),
                         (0, 0, 0))
        frames[1]["transform_matrix"] = [1, 2]
        self.assert_refused(self.write("a.json", json.dumps({"frames": frames})),
                            "frames[1]: its matrix has 2")

    def test_what_is_not_read_is_named_with_the_way_to_convert_it(self):
        for name, contents, message in [
            ("a.usd", b"PXR-USDC\0\0", "usdcat"), ("a.usdz", b"PK\3\4\0", "usdcat"),
            ("a.abc", b"Ogawa\xff\0", "Alembic"),
            ("images.txt", "# Image list with two lines of data per image:\n1 1 0 0 0 0 0 0 1 a.jpg\n",
             "COLMAP"),
            ("a.csv", "time,Latitude,Longitude,alt\n0,51,0,9\n", "latitude and longitude are not read"),
            ("a.blend", b"BLENDER-v304\0\0", "a binary file of a kind that is not read"),
            ("a.csv", "x,y\n0,0\n".encode("utf-16"), "save it as UTF-8"),
        ]:
            self.assert_refused(self.write(name, contents), message)


class Tables(ImportTest):
    def test_rounded_times_are_frames(self):
        for digits, rate, name in (6, 30, "30"), (3, 30, "30"), (4, 24000 / 1001, "24000/1001"):
            path = self.write("a.csv",
                              "time,x,y\n" + "".join(f"{i / rate:.{digits}f},{i},0\n" for i in range(101)))
            self.assertEqual(self.labels(path), (name, None))
            frames = self.frames(path, "--fps", name)
            self.assertEqual([round(float(frame["x"]), 6) for frame in frames], list(range(101)))

    def test_times_that_are_no_frames_stay(self):
        times = [0, 0.033, 0.069, 0.1, 0.131, 0.167, 0.2]
        rail = self.rail(self.write("a.csv", "time,x,y\n" + "".join(f"{t},{t},0\n" for t in times)))
        self.assertEqual(([point["time_s"] for point in rail["points"]], "frame_rate" in rail),
                         (times, False))

    def test_with_a_rate_and_no_times_a_row_is_a_frame(self):
        path = self.write("a.txt", "0 1 0 0 0 0\n0 1 0 0 1 0\n0.01 1 0 0 2 0\n")
        rail = self.rail(path, "--columns=tx,ty,tz,rx,ry,rz", "--file-fps=25")
        self.assertEqual([point["time_s"] for point in rail["points"]], [0, 0.04, 0.08])

    def test_the_start_is_kept(self):
        for text in ("timecode,x,y\n23:00:00:05,0,0\n23:00:01:00,1,0\n",
                     "frame,x,y\n2070005,0,0\n2070025,1,0\n"):
            self.assertEqual(self.labels(self.write("a.csv", text), "--file-fps=25"), ("25", "23:00:00:05"))

    def test_an_exact_repeat_is_dropped(self):
        self.assertEqual(len(self.rail(self.write("a.csv", "t,x,y\n0,0,0\n1,1,0\n1,1,0\n2,2,0\n"))["points"]),
                         3)
        self.assertIn("left out line 4, which repeats", self.notes)

    def test_a_chan_with_no_frame_column_is_refused(self):
        path = self.write("a.chan", "".join(f"{x} 1 8 0 10 0 50\n" for x in (1, 1.5, 1.6, 1.7)))
        self.assert_refused(path, "1.5, 1.6, 1.7 in the first column are no frame numbers")

    def test_a_baked_cut_and_an_upside_down_camera_get_warnings(self):
        for jump, roll, warning in (0, 0, None), (5, 0, "frame 111 on line 11 looks like a cut"), \
                (0, 180, "upside down"):
            rows = (f"{101 + i} {i / 50 + jump * (i > 9)} 1 0 0 0 {roll}\n" for i in range(20))
            self.rail(self.write("a.chan", "".join(rows)))
            self.assertIn(warning, self.notes) if warning else self.assertNotIn("warning", self.notes)

    def test_the_plain_name_wins_and_fov_gets_a_hint(self):
        rail = self.rail(self.write("a.csv", "px,x,y,fov\n960,1,0,40\n960,2,0,40\n"))
        self.assertEqual(rail["points"][1], [2, 0, 0])
        self.assertRegex(self.notes, '"px", "fov"\n.*vertical_fov')

    def test_bezier_handles_shape_the_curve(self):
        text = ("name,px,py,pz,handle_left_x,handle_left_y,handle_left_z,handle_right_x,handle_right_y,"
                "handle_right_z\na,0,0,0,0,-1,0,0,4,0\na,4,0,0,4,4,0,4,-9,0\n")
        middle = self.frames(self.write("a.csv", text), "--count=3")[1]
        self.assertLess(math.dist(position(middle), (2, 3, 0)), 1e-6)

    def test_the_guide_lists_every_name_that_is_read(self):
        guide = (ROOT / "docs/importing.md").read_text()
        listed = {re.sub("[^a-z0-9]", "", name.lower()) for name in re.findall("`([^`\n]+)`", guide)}
        source = (ROOT / "server/formats/import/formats.cpp").read_text()
        rows = re.findall(r'\{k[\w +]+, "(\w*)", "([^"]+)"\}', source)
        names = [word.strip("-") + axes[:1] for axes, words in rows for word in words.split()]
        names += re.findall(r'\.name = "(\w+)"', source) + re.findall(r'\{"(\w+)", ', source)
        self.assertGreater(len(names), 100)
        self.assertEqual([name for name in names if name not in listed], [])


if __name__ == "__main__":
    unittest.main()
