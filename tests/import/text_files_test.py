"""CSV, .chan and OBJ files, as people save them."""

import json
import math
import random
import unittest

from tests.support.daemon import BUILD, ROOT, Daemon, run
from tests.support.importing import ImportTest, multiply, orientation, position, turn

MOVES = ROOT / "client_examples/moves"


class Csv(ImportTest):
    def points(self, text, *options):
        return self.rail(self.write("move.csv", text), *options)["points"]

    def test_every_spelling_gives_the_same_move(self):
        wanted = [{"position": [1.5, -2, 0.25], "time_s": 0}, {"position": [3, 4, 5], "time_s": 0.5}]
        for text in [
            "time_s,x,y,z\n0,1.5,-2,0.25\n0.5,3,4,5",
            "\ufeffTime,X,Y,Z\r\n\r\n0,1.5,-2,0.25\r\n,,,\r\n0.5,3,4,5,\r\n",
            "t\tP.x\tP.y\tP.z\r10\t1.5\t-2\t.25\r10.5\t3\t+4\t5e0\r",
            "sep=;\nTake 3;;;\nt;x;y;z\n0;1,5;\u22122;0,25\n0,5;3;4;5\n",
            'name, px, py, pz, "time (ms)"\n"a,\nb", "1,5", -2, "0,25", 0\n#2, 3, 4, 5, 500\n',
            "frame,tx,ty,tz\n1001,1.5,-2,0.25\n# a comment\n1013,3,4,5\n",
            "time,x (cm),y [mm],z_m\n0:59.5,150,-2000,0.25\n0:01:00,300,4000,5\n",
            "time,x,y,z\nms,cm,cm,cm\n0,150,-200,25\n500,300,400,500\n",
            "```csv\ntime,x,y,z\ns,-,-,-\n0,1.5,-2,0.25\n0.5,3,4,5\n```\n",
            "timecode,x,y,z\n00:59:59:20,1.5,-2,0.25\n01:00:00:08,3,4,5\n",
            "# t x y z\n0  1.5 -2 0.25\n0.5 3   4 5\n",
            "Crane move\n0,1.5,-2,0.25\n0.5,3,4,5\n",
        ]:
            with self.subTest(text):
                self.assertEqual(self.points(text), wanted)

    def test_what_is_wrong_or_ambiguous_is_refused_by_its_line(self):
        for text, message in [
            ("x,y,z\n0,0,0\n\n1,nan,0\n", 'line 4: "y" is "nan", which is not a finite number'),
            ("x,y,z\n0,0,0\n1,2\n", 'line 3: "z" is empty'),
            ("x,y,z\n0,0,0\n1,5,2,0\n", "line 3: there are 4 values for 3 columns"),
            ("x,y,z\n0,0,0\n#N/A,2,0\n1,1,1\n", 'line 3: "x" is "#N/A"'),
            ('x,y,z\n0,0,0\n"1,234",2,0\n', "a decimal or a thousands mark"),
            ("x;y;z\n0,5;0;0\n1.234;2;0\n", "a decimal or a thousands mark"),
            ("t,x,y\n0,0,0\n1,1,0\n1,2,0\n", "not later than on line 3"),
            ("t,x,y\n0,0,0\n,1,0\n", "line 3"),
            ("px,y,pos_x\n0,0,0\n", "mean the same"),
            ("x,y,qx,qy,qz\n", "needs one for w"),
            ("x,y,qx,qy,qz,qw\n0,0,0,0,0,2\n", "line 2: the quaternion's length is 2"),
            ("x (furlongs),y\n0,0\n", "unknown unit"),
            ("north,east,up\n0,0,0\n1,1,1\n", "--columns"),
            ("0,0,o\n1,1,1\n2,2,2\n", "line 1"),
            ("0,1,2,3,4,5,6\n", "7 columns need a header"),
            ('x,y,marker\n0,0,a\n1,1,"b\n2,2,c\n', "line 3: a quote is never closed"),
            ("x,y,marker\n0,0,a\n\n1,1,a\n", "line 4's marker repeats line 2's marker"),
            ("x,y,marker\n0,0,caf\xe9\n".encode("latin-1"), "line 2"),
            ("x,y\n0,0\n".encode("utf-16"), "save it as UTF-8"),
            ("x,y\n" + "0,0\n" * 100_001, "over 100000 points"),
            ("x,y\n0,0\n", "at least 2 points"),
            ("", "no header"),
        ]:
            with self.subTest(text[:60]):
                self.assert_refused(self.write("move.csv", text), message)

    def test_it_says_what_it_assumed_and_left_out(self):
        text = "frame,x,y,z,battery\n0,0,0,0,9\n50,1,0,0,8\n"
        self.points(text)
        for note in ["space blender", "24 frames a second", '"battery"']:
            self.assertIn(note, self.notes)
        points = self.points(text, "--file-fps=25", "--file-space=unreal", "--file-unit=m")
        self.assertEqual(points[1], {"position": [100, 0, 0], "time_s": 2})
        self.assertNotIn("assumed", self.notes)

    def test_columns_can_be_named(self):
        points = self.points("id,north,east\na,1,2\nb,3,4\n", "--columns=-,y,x")
        self.assertEqual(points, [[2, 1, 0], [4, 3, 0]])

    def test_one_pose_in_every_convention(self):
        for space, columns, values in [
            ("blender", "pan,tilt,roll", "1,2,1.5,30,10,5"),
            ("blender", "rot_w,rot_x,rot_y,rot_z", "1,2,1.5,0.613037,0.747886,-0.165802,-0.193290"),
            ("gltf", "rx,ry,rz", "1,1.5,-2,10,-30,-5"),
            ("unity", "rx,ry,rz", "1,1.5,2,-10,30,-5"),
            ("unreal", "rx,ry,rz", "200,100,150,5,10,30"),
            ("unreal", "yaw (rad),pitch,roll", f"200,100,150,{math.pi / 6},10,5"),
        ]:
            with self.subTest(space=space, columns=columns):
                path = self.write("pose.csv", f"t,x,y,z,{columns}\n0,{values}\n1,{values}\n")
                frame, = self.frames(path, "--file-space", space, "--space=blender", "--time=0.5")
                self.assert_pose(frame, (1, 2, 1.5), (0.747886, -0.165802, -0.193290, 0.613037), 1e-12, 2e-4)

    def test_it_reads_back_what_sample_prints(self):
        source = self.write("source.json", json.dumps({
            "points": [{"position": [0, 0, 2], "focal_length_mm": 24}, {"position": [5, 3, 2], "hold_s": 1},
                       {"position": [9, -2, 4], "focal_length_mm": 85, "roll_deg": 20}],
            "lens": {"sensor_height_mm": 24}, "timing": {"duration_s": 3}}))
        for space in ["blender", "gltf", "unity", "unreal"]:
            printed = self.write("printed.csv", self.camrail("sample", source, "--fps=25", "--space", space))
            again = self.frames(printed, "--fps=25", "--file-space", space)
            self.assertRegex(self.notes, r"\A[^\n]*assumed the camera [^\n]*\n\Z")
            for a, b in zip(self.frames(source, "--fps=25", "--space", space), again, strict=True):
                self.assert_pose(b, position(a), orientation(a), 1e-6, 1e-6)
                self.assertAlmostEqual(float(a["vertical_fov_deg"]), float(b["vertical_fov_deg"]))


class Chan(ImportTest):
    def test_rotation_orders_apply_their_first_letter_first(self):
        path = self.write("a.chan", "# Nuke\r\n7 1 2 3 10 200 -30 90\t\r\n8\t1 2 3 10 200 -30 90\r\n")
        angles = {"x": 10, "y": 200, "z": -30}
        for order in [None, "xyz", "xzy", "yxz", "yzx", "ZYX"]:
            first, second, third = (turn(axis, angles[axis]) for axis in (order or "zxy").lower())
            frame, = self.frames(path, "--time=0", *(["--file-rotation-order", order] if order else []))
            self.assert_pose(frame, (1, 2, 3), multiply(third, multiply(second, first)), 0, 1e-9)

    def test_the_field_of_view_is_vertical(self):
        path = self.write("a.chan", "1 0 0 0 0 0 0 90\n2 1 0 0 0 0 0 90\n")
        self.assertAlmostEqual(self.rail(path, "--sensor-height-mm=24")["lens"]["focal_length_mm"], 12)

    def test_a_row_that_was_cut_off_is_refused(self):
        self.assert_refused(self.write("a.chan", "1 0 0 0 0 0 0 40\n2 1 0 0 0 0 0"), "line 2")


class Obj(ImportTest):
    VERTICES = "".join(f"v {i} {i * i} 0\n" for i in range(1, 8))

    def path(self, statements, *options):
        rail = self.rail(self.write("path.obj", self.VERTICES + statements), *options)
        return [point[0] for point in rail["points"]], rail.get("closed", False)

    def test_edges_in_any_order_make_one_path(self):
        shuffle = random.Random(4)
        for closed in [False, True] * 5:
            order = [1, *shuffle.sample(range(2, 8), 6)] if closed else shuffle.sample(range(1, 8), 7)
            edges = list(zip(order, order[1:] + order[:closed]))
            edges[2] = edges[2][::-1]
            shuffle.shuffle(edges)
            self.assertEqual(self.path("".join(f"l {a} {b}\n" for a, b in edges)), (order, closed))

    def test_an_object_is_chosen_by_name(self):
        text = "o Dolly\nl 1 2\no Crane arm\nl -1 6/1 \\\n 4\n"
        self.assertEqual(self.path(text, "--object=Crane arm"), ([7, 6, 4], False))
        self.assert_refused(self.folder / "path.obj", '"Dolly", "Crane arm"')

    def test_what_is_not_one_path_is_refused(self):
        for text, message in [("l 1 2 3\nl 2 4", "line 9: the path forks at vertex 2"),
                              ("l 1 2\nl 4 5", "line 9: this edge is not joined"),
                              ("l 1 8", "no vertex 8"), ("l 0 1", "line 8"), ("f 1 2 3", "no lines")]:
            self.assert_refused(self.write("path.obj", self.VERTICES + text), message)


class Commands(ImportTest):
    def test_serve_and_put_store_what_import_prints(self):
        with Daemon(MOVES / "arc.chan", "--file-fps=25") as daemon:
            self.assertEqual(json.loads(daemon.camrail("get", "arc")),
                             self.rail(MOVES / "arc.chan", "--file-fps=25"))
            for path in MOVES.iterdir():
                daemon.camrail("put", path)
                self.assertEqual(json.loads(daemon.camrail("get", path.stem)), self.rail(path))

    def test_a_failure_leaves_the_output_as_it_was(self):
        output = self.folder / "out.json"
        self.camrail("import", MOVES / "arc.chan", "-o", output)
        self.assert_refused(self.write("still.csv", "1,1\n1,1\n"), "no length", "-o", output)
        self.assertEqual(json.loads(output.read_text()), self.rail(MOVES / "arc.chan"))

    def test_an_option_that_does_nothing_is_not_passed_over(self):
        self.rail(MOVES / "arc.chan", "--animation=Walk")
        self.assertIn("ignored --animation", self.notes)
        self.assertEqual(run(BUILD / "camrail", "info", "stored", "--simplify=1").returncode, 2)


if __name__ == "__main__":
    unittest.main()
