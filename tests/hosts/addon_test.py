"""The Blender add-on, installed from its zip in a headless Blender, against the real daemon."""

import json
import math
import runpy
import tempfile
import unittest
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

from tests.hosts.blender import in_blender
from tests.support.cameras import angle_deg, orientation, position, rows_of
from tests.support.cluster import Cluster, await_true
from tests.support.credentials import Credentials
from tests.support.daemon import BUILD, ROOT, TIMEOUT_S, Daemon

TOLERANCE_MM = 0.1
TOLERANCE_DEG = 0.01
RAILS = ROOT / "client_examples/rails"
LENS = "focal_length_mm", "focus_distance_m", "f_stop", "horizontal_fov_deg", "vertical_fov_deg"
# In another space, with another sensor, and every lens key on the move.
RACK = {"space": "unreal", "lens": {"sensor_width_mm": 24.89, "sensor_height_mm": 18.66}, "points": [
    {"position": [0, 0, 200], "focal_length_mm": 18, "focus_distance_m": 1, "f_stop": 1.4},
    {"position": [600, 300, 400], "roll_deg": 40},
    {"position": [200, 900, 100], "focal_length_mm": 85, "focus_distance_m": 20, "f_stop": 11},
]}
SKEWED = {"scale": [2, 0.5, -1.5], "turn": [0.4, -0.9, 2]}
SHAPES = [
    {"name": "bezier", **SKEWED},
    {"name": "bezier_cyclic", "use_cyclic_u": True, "unit_m": 0.3048, **SKEWED},
    {"name": "poly", "kind": "POLY", "unit_m": 0.01, **SKEWED},
    {"name": "poly_cyclic", "kind": "POLY", "use_cyclic_u": True},
    {"name": "nurbs", "kind": "NURBS", "order_u": 4, **SKEWED},
    {"name": "nurbs_path", "kind": "NURBS", "order_u": 5, "use_endpoint_u": True},
    {"name": "nurbs_short", "kind": "NURBS", "order_u": 6, "count": 3, "use_endpoint_u": True},
    {"name": "nurbs_cyclic", "kind": "NURBS", "order_u": 3, "use_cyclic_u": True,
     "weights": [1, 3, 0.5, 1, 2, 1]},
]
TILTED = [
    {"name": "z_up"},
    {"name": "z_up_cyclic", "use_cyclic_u": True},
    {"name": "z_up_mirrored", "scale": [-1, 1, 1]},
    {"name": "minimum", "twist": "MINIMUM"},
    {"name": "minimum_cyclic", "twist": "MINIMUM", "use_cyclic_u": True},
    {"name": "tilted_path", "kind": "NURBS", "order_u": 5, "use_endpoint_u": True},
]


def show(name, text):
    print(f"\n  {name:20} {text}", end="", flush=True)


class Addon(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        rack = Path(cls.enterClassContext(tempfile.TemporaryDirectory())) / "rack.json"
        rack.write_text(json.dumps(RACK))
        cls.daemon = cls.enterClassContext(Daemon(rack, *RAILS.glob("*.json")))

    def blender(self, job, **arguments):
        camrail = str(BUILD / "camrail"), "--server", self.daemon.url("tcp")
        server = self.daemon.addresses["http"]
        return in_blender("addon.py", job=job, server=server, camrail=camrail, **arguments)

    def sample(self, rail, option, values):
        listed = ",".join(map(repr, values))
        return rows_of(self.daemon.camrail("sample", rail, f"--{option}={listed}", "--space=blender"))

    def nearest(self, rail, places):
        body = json.dumps({"playheads": [{"nearest": {"position": place}} for place in places]})
        with closing(HTTPConnection(self.daemon.addresses["http"], timeout=TIMEOUT_S)) as http:
            http.request("POST", f"/v1/rails/{rail}/frames", body)
            return json.load(http.getresponse())["frames"]

    def assert_is_sampled_camera(self, name, rail, blenders, times_s):
        pairs = list(zip(self.sample(rail, "time", times_s), blenders, strict=True))
        worst_mm = max(1000 * math.dist(position(a), position(b)) for a, b in pairs)
        worst_deg = max(angle_deg(orientation(a), orientation(b)) for a, b in pairs)
        lens = max(abs(b[key] / a[key] - 1) for a, b in pairs for key in LENS)
        show(name, f"{len(pairs):4} frames  {worst_mm:.4f} mm  {worst_deg:.5f} deg  lens {lens:.1e}")
        self.assertLess(worst_mm, TOLERANCE_MM)
        self.assertLess(worst_deg, TOLERANCE_DEG)
        self.assertLess(lens, 1e-6)

    def test_a_sent_rail_is_blenders_curve(self):
        for shape, sent in zip(SHAPES, self.blender("send_curves", curves=SHAPES), strict=True):
            with self.subTest(name := shape["name"]):
                self.assertIn(f'Sent "{name}"', sent["said"])
                self.assertEqual("tipped" in sent["said"], "turn" in shape)
                vertices = sent["vertices"]
                frames = self.nearest(name, vertices)
                worst_mm = max(1000 * math.dist(a, b["position"]) for a, b in zip(vertices, frames))
                show(name, f"{len(vertices):4} vertices  {worst_mm:.4f} mm")
                self.assertLess(worst_mm, 0.02)
                # The rail has nothing more than the curve, starts where it does, and takes its time.
                start, end = self.sample(name, "fraction", [0, 1])
                outline = vertices + vertices[:1] if shape.get("use_cyclic_u") else vertices
                self.assertAlmostEqual(sum(map(math.dist, outline, outline[1:])) / end["distance_m"], 1, 3)
                self.assertLess(math.dist(position(start), position(sent["poses"][0])), 1e-4)
                self.assertAlmostEqual(end["time_s"], 150 * 1001 / 30000, 9)

    def test_a_sent_rail_moves_and_tilts_as_follow_path_does(self):
        for shape, sent in zip(TILTED, self.blender("send_curves", curves=TILTED), strict=True):
            with self.subTest(name := shape["name"]):
                poses = sent["poses"]
                ours = self.sample(name, "fraction", [i / len(poses) for i in range(len(poses))])
                worst_mm = max(1000 * math.dist(position(a), position(b)) for a, b in zip(ours, poses))
                errors_deg = [angle_deg(orientation(a), orientation(b)) for a, b in zip(ours, poses)]
                keys = [point for point in json.loads(self.daemon.camrail("get", name))["points"]
                        if "roll_deg" in point]
                frames = self.nearest(name, [key["position"] for key in keys])
                near_keys_deg = max(errors_deg[min(round(frame["fraction"] * len(poses)), len(poses) - 1)]
                                    for frame in frames)
                show(name, f"{worst_mm:.2f} mm  {near_keys_deg:.2f} deg near points, "
                           f"{max(errors_deg):.2f} between")
                # Blender's path is a table of chords, and it joins tilts by straight lines.
                self.assertLess(worst_mm, 2)
                # Its Minimum twist also jumps at the seam of a cyclic curve, and the rail does not.
                seam_deg = angle_deg(orientation(poses[-1]), orientation(poses[0]))
                jump_deg = seam_deg if name == "minimum_cyclic" else 0
                self.assertLess(near_keys_deg, 1 + jump_deg)
                self.assertLess(max(errors_deg), 7 + jump_deg)

    def test_awkward_curves_are_sent_or_refused_with_the_cause(self):
        said = self.blender("send_awkward_curves")
        for case, expected in {
            "BezierCurve.001": '^Sent "BezierCurve.001"',
            ".my crane/№ 2?": '^Sent "_my_crane_№_2_"',
            "カメラ\u3000道": '^Sent "カメラ_道"',
            "one point": "^failed: .*at least two points",
            "knots": "^failed: .*NURBS spline with Bezier set",
            "two splines": "^failed: .*2 splines",
            "one selected": '^Sent "two", revision 1: 10.00 m',
            "typed name": "^failed: .*name",
            "scheme": "^failed: .*HOST:PORT of the HTTP door",
            "door": "^failed: .*HTTP door",
        }.items():
            with self.subTest(case):
                self.assertRegex(said[case], expected)

    def test_sending_again_keeps_what_was_edited_on_the_daemon(self):
        steps = self.blender("send_again")
        self.assertNotIn("Kept", steps["retimed in Blender"]["said"])
        self.assertEqual(steps["retimed in Blender"]["rail"]["timing"], {"duration_s": 2})

        edited = steps["edited on the daemon"]
        self.assertIn("Kept from the daemon: aim, focal_length_mm, marker, timing", edited["said"])
        self.assertEqual(edited["rail"]["timing"], {"duration_s": 9})
        self.assertEqual(edited["rail"]["aim"], {"look_at": [1, 2, 3]})
        point, before = edited["rail"]["points"][3], steps["first"]["rail"]["points"][3]
        self.assertEqual((point["marker"], point["focal_length_mm"]), ("door", 50))
        self.assertAlmostEqual(point["position"][2], before["position"][2] + 1)

        self.assertRegex(steps["point added"]["said"], "^failed: .*marker on its 6 points.* 7. Use Replace")
        self.assertEqual(steps["point added"]["rail"], edited["rail"])
        self.assertNotIn("aim", steps["replaced"]["rail"])
        self.assertEqual(len(steps["replaced"]["rail"]["points"]), 19)

    def test_the_followed_camera_is_the_sampled_one(self):
        jobs = [
            {"playback": "showreel", "seeks_s": [25, 0, 7.25, 13.5, 19]},
            {"playback": "rack", "seeks_s": [12, 0.5, 6], "parent_scale": [2, 2, 2], "unit_m": 0.01},
            {"playback": "dolly", "seeks_s": [11, 3], "parent_scale": [-1, 1, 1],
             "rotation_mode": "QUATERNION"},
        ]
        for job, followed in zip(jobs, self.blender("follow_all", jobs=jobs), strict=True):
            for mode, rows in followed.items():
                with self.subTest(name := f"{job['playback']} {mode}"):
                    self.assert_is_sampled_camera(name, job["playback"], rows, [r["time_s"] for r in rows])

    def test_baked_keys_are_the_sampled_camera_and_do_not_jump(self):
        rows = self.blender("bake", playback="loop", count=577, parent_scale=[2, 2, 2])
        self.assert_is_sampled_camera("loop baked", "loop", rows, [i / 24 for i in range(577)])
        self.assertLess(max(math.dist(a["euler"], b["euler"]) for a, b in zip(rows, rows[1:])), 1)

    def test_a_camera_at_rest_is_left_alone_and_what_overrides_it_is_named(self):
        self.daemon.camrail("pause", "showreel")
        self.daemon.camrail("set", "showreel", "--pin")
        rested = self.blender("rest", playback="showreel")
        self.assertEqual(rested["updates"], 0)
        self.assertRegex(" ".join(rested["said"]), "^Paused.*pinned.*constraints.*focus object.*unevenly")

    def test_following_outlives_the_daemon(self):
        said = self.blender("outlive_the_daemon", rail_file=str(RAILS / "dolly.json"))
        self.assertEqual(said[1::2], ["Paused at 0.0 of 12.0 s"] * 2)
        for line in said[::2]:
            self.assertRegex(line, "127.0.0.1.*Trying again")

    def test_nothing_runs_on_after_a_stop_a_load_or_disabling(self):
        left = self.blender("leave", playback="flythrough")
        ways = "stop", "load", "load again", "disable", "panel", "handler"
        self.assertEqual(left, dict.fromkeys(ways, False))


class AddonOnACluster(unittest.TestCase):
    def test_following_moves_on_as_nodes_die(self):
        with Cluster() as cluster:
            first, second, _ = cluster.nodes
            first.camrail("put", RAILS / "dolly.json")
            first.camrail("play", "dolly", "--rate=0.5")
            said = in_blender("addon.py", job="outlive_nodes", camrail=None, playback="dolly",
                              server=", ".join(node.addresses["http"] for node in cluster.nodes),
                              pids=[first.pid, second.pid])
            first.kill()
            second.kill()
        self.assertEqual(said, ["Playing"])

    def test_it_leaves_a_node_that_is_cut_off_though_that_still_answers(self):
        addon = runpy.run_path(str(ROOT / "client_examples/blender/camrail_blender/connection.py"))
        cluster = self.enterContext(Cluster(nodes=1, etcd=3))
        far = cluster.add_node("far", start=False)
        far.cluster_url = f"etcd://{cluster.etcd[0].address}/show"
        far.start()
        server = addon["Server"](",".join(node.addresses["http"] for node in (far, cluster.nodes[0])))
        connection = self.enterContext(closing(addon["Connection"](server)))
        self.assertEqual(connection.call("get_cluster")["node"], "far")
        cluster.etcd[0].kill()
        await_true(lambda: connection.call("get_cluster")["node"] == "node1")
        self.assertEqual(far.call("get_cluster")["nodes"][0]["state"], "cut_off")


class SecuredAddon(unittest.TestCase):
    def setUp(self):
        self.keys = keys = self.enterContext(Credentials())
        self.daemon = self.enterContext(Daemon(RAILS / "dolly.json", *keys.token_options, *keys.tls_options))

    def blender(self, job, **arguments):
        return in_blender("addon.py", job=job, server=self.daemon.url("http"), camrail=None, **arguments)

    def test_a_typed_token_is_used_over_tls_and_saved_in_no_file(self):
        view, control, ca_file = self.keys.view, self.keys.control, str(self.keys.certificate)
        result = self.blender("secure", view=view, control=control, ca_file=ca_file)
        for step, expected in {
            "no certificate": "^failed: The certificate .* is not trusted",
            "no file": '^failed: The CA file "/missing.pem"',
            "no token": "^failed: The daemon needs a token",
            "wrong": "^failed: .*not one of this daemon's",
            "not ASCII": "^failed: The token must be",
            "view": "^failed: .*needs a control token",
            "control": '^Sent "secured", revision 1',
            "follow": "^Paused at 0.0",
        }.items():
            with self.subTest(step):
                self.assertRegex(result["said"][step], expected)
        # The other two show that the search finds what is saved.
        self.assertEqual(result["holding"], {
            view: [], control: [], ca_file: ["userpref.blend"], "secured": ["shot.blend", "startup.blend"]})

    def test_the_environment_gives_what_is_not_typed(self):
        variables = {"CAMRAIL_TOKEN": self.keys.view, "CAMRAIL_CA_FILE": str(self.keys.certificate)}
        said = self.blender("follow_once", variables=variables, playback="dolly")
        self.assertEqual(said, "Paused at 0.0 of 12.0 s")
