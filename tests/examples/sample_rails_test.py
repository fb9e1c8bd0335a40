"""The sample rails are what their comments say they are."""

import csv
import math
import unittest

from camrail.v1.camrail_pb2_grpc import CamrailStub
from camrail.v1.rail_calls_pb2 import ListRailsRequest
from tests.support.daemon import ROOT, TIMEOUT_S, Daemon

FILES = sorted((ROOT / "client_examples/rails").glob("*.json"))


class SampleRails(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.daemon = cls.enterClassContext(Daemon(*FILES))

    def sample(self, name, where):
        rows = csv.DictReader(self.daemon.camrail("sample", name, where).splitlines())
        columns = "x y z tx ty tz ux uy uz bank_deg speed_mps pan_deg focal_length_mm".split()
        return [{column: float(row[column]) for column in columns} for row in rows]

    def test_each_has_a_title_and_no_warning(self):
        with self.daemon.channel() as channel:
            rails = CamrailStub(channel).ListRails(ListRailsRequest(), timeout=TIMEOUT_S).rails
        self.assertEqual({info.name for info in rails}, {file.stem for file in FILES} - {"showreel"})
        self.assertLessEqual({"dolly", "flythrough", "loop"}, {info.name for info in rails})
        for info in rails:
            with self.subTest(info.name):
                self.assertTrue(info.title)
                self.assertEqual(list(info.warnings), [])

    def test_dolly_stays_upright_and_rests_at_both_ends(self):
        frames = self.sample("dolly", "--count=100")
        self.assertEqual({frame["bank_deg"] for frame in frames}, {0})
        self.assertAlmostEqual(frames[0]["speed_mps"], 0)
        self.assertAlmostEqual(frames[-1]["speed_mps"], 0)

    def test_dolly_zooms_in_on_centre_stage_and_holds(self):
        start, arrival, end = self.sample("dolly", "--time=0,10,12")
        self.assertAlmostEqual(start["pan_deg"], math.degrees(math.atan2(6, 7)))
        self.assertEqual((start["focal_length_mm"], end["focal_length_mm"]), (24, 50))
        self.assertLess(math.dist(arrival.values(), end.values()), 1e-6)

    def test_flythrough_banks_both_ways(self):
        banks = [frame["bank_deg"] for frame in self.sample("flythrough", "--count=100")]
        self.assertGreater(max(banks), 15)
        self.assertLess(min(banks), -15)

    def test_loop_has_no_step_at_its_seam(self):
        before, after = self.sample("loop", "--distance=-0.0001,0.0001")
        self.assertLess(math.dist(before.values(), after.values()), 0.001)

    def test_showreel_blends_at_6_s_and_cuts_at_18_s(self):
        frames = self.sample("showreel", "--time=5.9999,6,9.9999,10,17.9999,18")
        places = [(frame["x"], frame["y"], frame["z"]) for frame in frames]
        into_blend, out_of_blend, cut = map(math.dist, places[::2], places[1::2])
        self.assertLess(max(into_blend, out_of_blend), 0.01)
        self.assertGreater(cut, 10)
        self.assertEqual(frames[-1], self.sample("dolly", "--time=4")[0])


if __name__ == "__main__":
    unittest.main()
