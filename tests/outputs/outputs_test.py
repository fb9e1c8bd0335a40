"""The real daemon's outputs, as a receiver sees them."""

import concurrent.futures
import itertools
import json
import math
import unittest

import grpc

from camrail.v1 import output_pb2, rail_calls_pb2
from camrail.v1 import playback_calls_pb2 as calls
from camrail.v1.camrail_pb2_grpc import CamrailStub
from tests.outputs.receiver import Receiver, camera_axes, head_axes, spin
from tests.support.daemon import BUILD, TIMEOUT_S, Daemon, run


def xyz(x, y, z):
    return {"x": x, "y": y, "z": z}


# 1 m right, 2 m forward and 1.5 m up; panned 30 degrees right, tilted 10 up and rolled 5 clockwise.
AIM = {"x": 0.747886, "y": -0.165802, "z": -0.193290, "w": 0.613037}
POSE = {
    "name": "pose",
    "points": [{"position": xyz(1, 2, 1.5), "orientation": AIM, "time_s": t} for t in (0, 1)],
}
# A banked, climbing lap to the left in 0.77 s, with a zoom and a focus pull.
LAP = {
    "name": "lap", "closed": True, "timing": {"duration_s": 0.77},
    "points": [
        {"position": xyz(9, 0, 1), "focal_length_mm": 24, "focus_distance_m": 2},
        {"position": xyz(0, 7, 5)},
        {"position": xyz(-9, 0, 2), "focal_length_mm": 70, "focus_distance_m": 30},
        {"position": xyz(0, -8, 1)},
    ],
}
FAR = {"name": "far", "points": [{"position": xyz(0, 100, 0)}, {"position": xyz(0, 200, 0)}]}


def position_of(frame):
    return [frame.position.x, frame.position.y, frame.position.z]


def transform_of(sample):
    [transform] = sample["transforms"]
    angles = [transform["rotation"][key] for key in ("pan", "tilt", "roll")]
    return [transform["translation"][key] for key in "xyz"], angles


def time_of(sample):
    stamp = sample["timing"]["sampleTimestamp"]
    return stamp["seconds"] * 10**9 + stamp["nanoseconds"]


class WithOutputs(unittest.TestCase):
    def setUp(self):
        self.daemon = self.enterContext(Daemon())
        self.stub = CamrailStub(self.enterContext(self.daemon.channel()))
        for rail in POSE, LAP, FAR:
            self.stub.PutRail(rail_calls_pb2.PutRailRequest(rail=rail), timeout=TIMEOUT_S)

    def output(self, *arguments):
        return run(BUILD / "camrail", "output", *arguments, "--server", self.daemon.url("tcp"))

    def add(self, playback, protocol, *options):
        receiver = self.enterContext(Receiver(protocol))
        result = self.output("add", playback, "--to", receiver.url, *options)
        self.assertEqual(result.returncode, 0, result.stderr)
        return receiver

    def listed(self):
        return json.loads(self.output("list", "--format=json").stdout)

    def frames(self, playback, rate):
        request = calls.WatchFramesRequest(playback=playback, rate=rate)
        return (event.frame for event in self.stub.WatchFrames(request, timeout=TIMEOUT_S))

    def assert_near(self, actual, expected, tolerance):
        for one, other in zip(actual, expected, strict=True):
            self.assertAlmostEqual(one, other, delta=tolerance, msg=f"{actual} is not {expected}")


class Datagrams(WithOutputs):
    def capture(self, protocol, *options):
        """Packets of the looping lap at 59.94, and the frames that a gRPC subscriber got meanwhile."""
        self.daemon.camrail("play", "lap", "--loop=loop")
        receiver = self.add("lap", protocol, "--fps=59.94", *options)
        frames = self.frames("lap", {"numerator": 60000, "denominator": 1001})
        next(frames)
        receiver.drain()
        with concurrent.futures.ThreadPoolExecutor(1) as pool:
            packets = pool.submit(receiver.take, 120)
            frames = list(itertools.islice(frames, 130))
            return packets.result(), frames

    def pairs(self, protocol, *options):
        """Each OpenTrackIO sample with the frame of its tick. A busy machine may skip some of either."""
        samples, frames = self.capture(protocol, *options)
        by_time = {frame.server_time_ns: frame for frame in frames}
        pairs = [(sample, by_time[time_of(sample)]) for sample in samples if time_of(sample) in by_time]
        self.assertGreater(len(pairs), 40)
        return pairs

    def test_the_worked_pose_pans_right_in_freed_and_left_in_opentrackio(self):
        [packet] = self.add("pose", "freed", "--camera-id=7").take()
        self.assertEqual((packet["id"], packet["position"]), (7, [1, 2, 1.5]))
        self.assert_near(packet["angles"], [30, 10, 5], 2e-4)
        self.assertEqual((packet["zoom"], packet["focus"]), (3500, 1000))
        position, angles = transform_of(self.add("pose", "opentrackio").take()[0])
        self.assertEqual(position, [1, 2, 1.5])
        self.assert_near(angles, [-30, 10, 5], 2e-4)

    def test_yaw_turns_the_move_to_the_right_before_the_offset_moves_it(self):
        options = "--yaw=170", "--offset=10,-20,0.5"
        x, y = spin(1, 2, -170)
        [packet] = self.add("pose", "freed", *options).take()
        self.assert_near(packet["position"] + packet["angles"], [x + 10, y - 20, 2, -160, 10, 5], 2e-4)
        position, angles = transform_of(self.add("pose", "opentrackio", *options).take()[0])
        self.assert_near(position + head_axes(*angles), [x + 10, y - 20, 2] + head_axes(-200, 10, 5), 1e-5)

    def test_freed_carries_the_frames_that_a_subscriber_got(self):
        packets, frames = self.capture("freed", "--zoom=24=60000,70=14000", "--focus=0=0,100=1000000")
        matched = 0
        for packet in packets:
            frame = min(frames, key=lambda frame: math.dist(position_of(frame), packet["position"]))
            # FreeD has no time. Two ticks of these laps are never within a millimetre.
            if math.dist(position_of(frame), packet["position"]) > 1e-3:
                continue
            matched += 1
            self.assert_near(packet["position"], position_of(frame), 0.5 / 64000 + 1e-12)
            pan, tilt, roll = packet["angles"]
            self.assert_near(head_axes(-pan, tilt, roll), camera_axes(frame.orientation),
                             math.radians(1.5 / 32768))
            self.assert_near([packet["zoom"], packet["focus"]],
                             [60000 - 1000 * (frame.focal_length_mm - 24), 10000 * frame.focus_distance_m],
                             0.5001)
        self.assertGreater(matched, 40)

    def test_opentrackio_carries_the_frames_that_a_subscriber_got(self):
        self.daemon.camrail("set", "lap", "--fps=29.97", "--start-timecode=01:00:00;00")
        for sample, frame in self.pairs("opentrackio", "--camera-id=9"):
            position, angles = transform_of(sample)
            self.assertEqual(position, position_of(frame))
            self.assert_near(head_axes(*angles), camera_axes(frame.orientation), 1e-12)
            lens = [sample["lens"][key] for key in ("pinholeFocalLength", "focusDistance", "fStop")]
            self.assertEqual(lens, [frame.focal_length_mm, frame.focus_distance_m, frame.f_stop])
            code = sample["timing"]["timecode"]
            label = "{hours:02}:{minutes:02}:{seconds:02};{frames:02}".format(**code)
            self.assertEqual(label, frame.timecode)
            self.assertEqual((code["frameRate"], code["dropFrame"]), ({"num": 30000, "denom": 1001}, True))
            self.assertEqual(sample["timing"]["sampleRate"], {"num": 60000, "denom": 1001})
            self.assertEqual(sample["sourceNumber"], 9)

    def test_opentrackio_pans_on_past_a_full_turn(self):
        self.daemon.camrail("set", "lap", "--rate=0.25")
        self.daemon.camrail("play", "lap", "--loop=loop")
        pans = [transform_of(sample)[1][0] for sample in self.add("lap", "opentrackio", "--fps=50").take(200)]
        self.assertGreater(pans[-1] - pans[0], 360)
        self.assertLess(max(abs(after - before) for before, after in itertools.pairwise(pans)), 180)

    def test_opentrackio_numbers_its_samples_and_repeats_the_sensor_while_paused(self):
        source = "0f0e0d0c-0b0a-4908-8706-050403020100"
        samples = self.add("pose", "opentrackio", "--fps=24", f"--source-id={source.upper()}").take(50)
        self.assertEqual([sample["header_sequence"] for sample in samples], list(range(1, 51)))
        self.assertEqual({sample["sourceId"] for sample in samples}, {f"urn:uuid:{source}"})
        self.assertEqual(len({sample["sampleId"] for sample in samples}), 50)
        self.assertEqual(samples[0]["protocol"], {"name": "OpenTrackIO", "version": [1, 0, 1]})
        camera = {"activeSensorPhysicalDimensions": {"width": 36, "height": 20.25}, "make": "camrail",
                  "model": "Rail camera", "serialNumber": source, "label": "pose"}
        self.assertEqual([sample["static"] for sample in samples], [{"camera": camera}] * 50)


class Managing(WithOutputs):
    def test_outputs_are_named_listed_and_removed(self):
        self.assertEqual(self.listed(), [])
        self.daemon.camrail("set", "pose", "--fps=25")
        first, second = self.add("pose", "freed"), self.add("pose", "freed", "--delay-ms=-8")
        first.take(2)
        rows = [line.split() for line in self.output("list").stdout.splitlines()]
        self.assertEqual([row[:6] for row in rows[1:]],
                         [["pose", "pose", first.url, "25", "1", "-"],
                          ["pose-2", "pose", second.url, "25", "1", "-8"]])
        self.assertEqual(self.output("remove", "pose").returncode, 0)
        first.drain()
        second.drain()
        second.take(3)
        self.assertEqual(first.drain(), 0)
        self.assertIn('no output named "pose"', self.output("remove", "pose").stderr)

    def test_a_pose_beyond_freed_is_reported_and_held_at_the_edge(self):
        receiver = self.enterContext(Receiver("freed"))
        self.daemon.camrail("seek", "far", "--fraction=1")
        result = self.output("add", "far", "--to", receiver.url)
        self.assertEqual(result.returncode, 0)
        self.assertIn("y reaches 200.000 m at 100.000 s", result.stderr)
        self.assertEqual(receiver.take(2)[0]["position"], [0, (2**23 - 1) / 64000, 0])
        for name in [], ["far"]:
            self.assertIn("y reaches 200.000 m", self.daemon.camrail("status", *name))
        self.assertGreater(int(self.listed()[0]["clamped_frames"]), 0)

    def test_warnings_follow_the_offset_the_lens_map_and_later_edits(self):
        self.add("far", "freed", "--offset=0,-150,0")
        self.add("lap", "freed", "--zoom=24=0,50=100")
        far, lap = self.listed()
        self.assertEqual(far["warnings"], [])
        self.assertRegex("|".join(lap["warnings"]),
                         "^the focal length reaches 70 mm [^|]* only 24 to 50 mm[^|]*$")
        self.stub.PutRail(rail_calls_pb2.PutRailRequest(rail=POSE | {"name": "far"}), timeout=TIMEOUT_S)
        self.assertIn("y reaches -148.000 m", self.listed()[0]["warnings"][0])

    def test_a_receiver_that_is_down_gets_frames_once_it_is_up(self):
        down = self.add("pose", "freed")
        down.close()
        self.assertEqual(len(list(itertools.islice(self.frames("pose", {"numerator": 60}), 10))), 10)
        self.assertEqual(self.listed()[0]["warnings"], [])
        with Receiver("freed", down.port) as up:
            self.assertEqual(up.take()[0]["position"], [1, 2, 1.5])

    def test_an_output_survives_a_restart_with_its_identity(self):
        receiver = self.add("pose", "opentrackio", "--offset=1,0,0", "--name=wall")
        [before] = receiver.take()
        self.daemon.restart(between=receiver.drain)
        [after] = receiver.take()
        self.assertEqual((after["header_sequence"], after["sourceId"]), (1, before["sourceId"]))
        self.assertEqual(transform_of(after)[0], [2, 2, 1.5])
        self.assertEqual(self.listed()[0]["output"]["name"], "wall")

    def test_what_an_output_sends_cannot_be_deleted(self):
        self.daemon.camrail("create", "wall", "--source=pose")
        self.add("wall", "freed", "--name=feed")
        for name in "wall", "pose":
            refusal = run(BUILD / "camrail", "delete", name, "--server", self.daemon.url("tcp"))
            self.assertIn(f'"{name}" cannot be deleted while the output "feed" sends it', refusal.stderr)
        self.output("remove", "feed")
        self.daemon.camrail("delete", "pose")

    def test_bad_settings_are_refused_by_field_and_nothing_is_added(self):
        taken = self.add("pose", "freed").url
        other = self.enterContext(Receiver("opentrackio")).url
        for settings, message in [
            ({"destination": "udp://127.0.0.1:9"}, "must be freed://"),
            ({"destination": "freed://127.0.0.1"}, "must end in a port"),
            ({"destination": taken.replace("127.0.0.1", "LocalHost")},
             'the output "pose" already sends camera 1'),
            ({"playback": "nothing"}, 'no playback, rail or sequence named "nothing"'),
            ({"name": "pose"}, "already an output named"),
            ({"name": "a/b"}, "name"),
            ({"rate": {"numerator": 1001}}, "rate"),
            ({"delay_frames": 301}, "delay_frames"),
            ({"delay_ms": math.nan}, "delay_ms"),
            ({"offset_m": {"y": math.inf}}, "offset_m.y"),
            ({"camera_id": 0}, "camera_id"),
            ({"source_id": "camera A"}, "is not a UUID"),
            ({"zoom": [{}, {"focal_length_mm": 1, "count": 1}]}, "zoom is for FreeD"),
            ({"destination": taken, "camera_id": 256}, "camera_id"),
        ]:
            output = {"playback": "pose", "destination": other} | settings
            request = output_pb2.AddOutputRequest(output=output)
            with self.subTest(settings), self.assertRaises(grpc.RpcError) as refusal:
                self.stub.AddOutput(request, timeout=TIMEOUT_S)
            self.assertIn(message, refusal.exception.details())
        self.assertEqual(len(self.listed()), 1)

    def test_wrong_usage_points_to_the_help_of_the_command(self):
        for arguments, message in [((), "`camrail output --help`"), (("drop",), '"drop" is not a command'),
                                   (("add", "pose"), "--to is required (see `camrail output add --help`)")]:
            result = run(BUILD / "camrail", "output", *arguments)
            self.assertEqual(result.returncode, 2)
            self.assertIn(message, result.stderr)

    def test_http_has_routes_for_them(self):
        receiver = self.enterContext(Receiver("freed"))
        url = self.daemon.url("http") + "/v1/outputs"
        curl = "curl", "--silent", "--fail", "--noproxy", "*"
        added = run(*curl, url, "--data", json.dumps({"playback": "pose", "destination": receiver.url}))
        self.assertEqual(json.loads(added.stdout)["output"]["name"], "pose")
        self.assertEqual(len(json.loads(run(*curl, url).stdout)["outputs"]), 1)
        run(*curl, "-X", "DELETE", url + "/pose")
        self.assertEqual(self.listed(), [])


if __name__ == "__main__":
    unittest.main()
