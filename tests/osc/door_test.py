"""The OSC door of the real daemon, through liblo's tools and through raw datagrams."""

import json
import queue
import socket
import struct
import subprocess
import tempfile
import threading
import time
import unittest
from pathlib import Path

from camrail.v1 import camrail_pb2_grpc, house_pb2, playback_calls_pb2 as calls, playback_pb2, takes_pb2
from tests.support.daemon import BUILD, TIMEOUT_S, Daemon, run

# 10 m in 10 s, eased: a fraction f of the length is reached at 10 * sqrt(f) s.
RAIL = {
    "name": "shot",
    "curve": "linear",
    "points": [[0, 0, 0], {"position": [2.5, 0, 0], "marker": "old bridge"}, [10, 0, 0]],
    "timing": {"duration_s": 10, "ease": "ease_in"},
}


def padded(text):
    data = text.encode()
    return data + bytes(4 - len(data) % 4)


def message(path, number=None):
    argument = padded(",") if number is None else padded(",d") + struct.pack(">d", number)
    return padded(f"/camrail/{path}") + argument


def bundle(*elements):
    far_future = b"\xff" * 8
    return padded("#bundle") + far_future + b"".join(struct.pack(">I", len(e)) + e for e in elements)


def udp(host="127.0.0.1"):
    sock = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    sock.bind((host, 0))
    return sock


class OscDump:
    """liblo's `oscdump`, on a port that it picks."""

    def __enter__(self):
        self._process = subprocess.Popen(["oscdump", "-L", "0"], stdout=subprocess.PIPE, text=True)
        self._lines = queue.Queue()
        self._reader = threading.Thread(target=lambda: [self._lines.put(x) for x in self._process.stdout])
        self._reader.start()
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._reader.join()
        self._process.communicate()

    def port(self):
        folder = Path(f"/proc/{self._process.pid}")
        for _ in patiently():
            for row in map(str.split, (folder / "net/udp").read_text().splitlines()[1:]):
                if any(link_of(fd) == f"socket:[{row[9]}]" for fd in (folder / "fd").iterdir()):
                    return int(row[1].split(":")[1], 16)

    def until(self, start):
        """The lines up to the next that starts so, without their time tags."""
        lines = []
        for _ in patiently(pause_s=0):
            lines.append(self._lines.get(timeout=TIMEOUT_S).split(" ", 1)[1].strip())
            if lines[-1].startswith(start):
                return lines


def link_of(path):
    try:
        return str(path.readlink())
    except FileNotFoundError:
        return None


def patiently(pause_s=0.01):
    deadline = time.monotonic() + TIMEOUT_S
    while time.monotonic() < deadline:
        yield
        time.sleep(pause_s)
    raise AssertionError("it did not happen")


class DoorTest(unittest.TestCase):
    def start(self, *arguments):
        self.file = Path(self.enterContext(tempfile.TemporaryDirectory())) / "shot.json"
        self.file.write_text(json.dumps(RAIL))
        self.daemon = self.enterContext(Daemon("--osc-port=0", *arguments, self.file))
        self.port = int(self.daemon.addresses["osc"].split(":")[1])

    def oscsend(self, path, *arguments):
        result = run("oscsend", "127.0.0.1", str(self.port), f"/camrail/{path}", *arguments)
        self.assertEqual(result.returncode, 0, result.stderr)

    def send(self, datagram, host="127.0.0.1"):
        with udp(host) as sock:
            sock.sendto(datagram, ("127.0.0.1", self.port))

    def state_at(self, time_s):
        for _ in patiently():
            state = json.loads(self.daemon.camrail("status", "shot", "--format=json"))
            if abs(state.get("time_s", 0) - time_s) < 1e-6:
                return state

    def desks(self):
        clients = json.loads(self.daemon.camrail("status", "--format=json"))["clients"]
        return [c["client"]["address"] for c in clients if c["client"]["address"].startswith("osc://")]


class WithFeedback(DoorTest):
    def setUp(self):
        self.dump = self.enterContext(OscDump())
        # Nobody ever reads the first receiver.
        deaf = self.enterContext(udp()).getsockname()[1]
        self.start(f"--osc-feedback=127.0.0.1:{deaf},localhost:{self.dump.port()}")

    def test_oscsend_plays_a_shot_and_oscdump_follows_it(self):
        self.daemon.camrail("set", "shot", "--fps=25", "--start-timecode=01:00:00:00")
        self.oscsend("shot/rate", "i", "20")
        self.oscsend("shot/play", "f", "1")
        lines = self.dump.until('/camrail/shot/state/timecode s "01:00:10:00"')
        self.assertIn('/camrail/shot/state/mode s "playing"', lines)
        self.assertEqual(lines.count('/camrail/shot/event/marker s "old bridge"'), 1)
        self.assertEqual(lines.count("/camrail/shot/event/marker/old_bridge i 1"), 1)
        for command, timecode in [
            (("seek/time", "d", "2"), "01:00:02:00"),
            (("seek/start",), "01:00:00:00"),
            (("seek/fraction", "f", "0.64"), "01:00:08:00"),
            (("fader", "f", "0.64"), "01:00:06:10"),
            (("seek/marker", "s", "old bridge"), "01:00:05:00"),
            (("seek/timecode", "s", "01:00:03:07"), "01:00:03:07"),
            (("step", "i", "-2"), "01:00:03:05"),
            (("seek/frame", "h", "26"), "01:00:01:01"),
            (("stop",), "01:00:00:00"),
        ]:
            self.oscsend(f"shot/{command[0]}", *command[1:])
            self.dump.until(f'/camrail/shot/state/timecode s "{timecode}"')
        self.oscsend("shot/loop", "T")
        self.dump.until('/camrail/shot/state/loop s "loop"')
        self.oscsend("shot/restart")
        self.dump.until("/camrail/shot/state/playing i 1")
        self.oscsend("shot/pause")
        self.dump.until("/camrail/shot/state/playing i 0")

    def test_it_follows_a_rail_that_another_client_puts_plays_and_deletes(self):
        self.file.write_text(json.dumps({**RAIL, "name": "later"}))
        self.daemon.camrail("put", self.file)
        self.daemon.camrail("set", "later", "--loop=loop", "--rate=19")
        self.daemon.camrail("play", "later")
        self.dump.until('/camrail/later/event/marker s "old bridge"')
        times = {self.dump.until("/camrail/later/state/time f")[-1] for _ in range(3)}
        self.assertGreater(len(times), 1)
        self.daemon.camrail("delete", "later")
        self.dump.until("/camrail/later/event/deleted")

    def test_a_moving_playback_displaces_one_of_many_at_rest(self):
        stub = camrail_pb2_grpc.CamrailStub(self.enterContext(self.daemon.channel()))
        for i in range(300):
            stub.CreatePlayback(calls.CreatePlaybackRequest(name=f"p{i:03}", source="shot"))
        for _ in patiently():
            if 256 in [client.subscriptions for client in stub.GetStatus(calls.GetStatusRequest()).clients]:
                break
        self.daemon.camrail("set", "shot", "--loop=loop", "--rate=19")
        self.daemon.camrail("play", "shot")
        self.dump.until("/camrail/shot/event/marker s")

    def test_the_heartbeat_counts_and_state_at_rest_is_repeated(self):
        self.oscsend("shot/seek/time", "i", "3")
        for _ in range(2):
            self.dump.until("/camrail/shot/state/time f 3.0")
        first, second = (int(self.dump.until("/camrail/heartbeat i")[-1].split()[-1]) for _ in range(2))
        self.assertEqual(second, first + 1)

    def test_it_says_that_there_is_no_house_time(self):
        self.dump.until('/camrail/house/source s "none"')

    def test_a_desk_holds_control_as_any_client_does(self):
        self.oscsend("shot/control/take")
        self.dump.until('/camrail/shot/state/controller s "osc://127.0.0.1"')
        refused = run(BUILD / "camrail", "play", "shot", "--server", self.daemon.url("tcp"))
        self.assertIn("osc://127.0.0.1", refused.stderr)
        self.oscsend("shot/seek/time", "i", "4")
        self.state_at(4)
        self.send(message("shot/control/take"), "127.0.0.2")
        self.assertIn("CONTROL_HELD", self.dump.until("/camrail/error")[-1])
        self.send(message("shot/control/takeover"), "127.0.0.2")
        self.dump.until('/camrail/shot/state/controller s "osc://127.0.0.2"')
        self.send(message("shot/control/release"), "127.0.0.2")
        self.dump.until('/camrail/shot/state/controller s ""')
        self.daemon.camrail("play", "shot")

    def test_refusals_are_explained(self):
        for datagram, cause in [
            (message("nowhere/fader", 0.5), "PLAYBACK_NOT_FOUND"),
            (message("shot/seek/marker/tunnel"), "tunnel"),
            (message("shot/rate", 1e9), "rate"),
            (b"/camrail/\xff/play\0,\0\0\0", "not UTF-8"),
            (bundle(message("shot/play"))[:-2], "cut short"),
        ]:
            self.send(datagram)
            self.assertIn(cause, self.dump.until("/camrail/error ss")[-1].split(": ", 1)[1])

    def test_a_flood_of_refusals_is_thinned(self):
        started = time.monotonic()
        self.send(bundle(*(message(f"shot/wrong{i}") for i in range(200)), message("shot/seek/time", 7)))
        lines = self.dump.until("/camrail/shot/state/time f 7.0")
        errors = sum(line.startswith("/camrail/error") for line in lines)
        self.assertTrue(10 <= errors <= 10 * (1 + int(time.monotonic() - started)), errors)


class WithoutFeedback(DoorTest):
    def setUp(self):
        self.start()

    def test_nested_bundles_run_at_once_and_in_order(self):
        seeks = [message("shot/seek/time", i / 100) for i in range(200)]
        self.send(bundle(*seeks, bundle(message("shot/fader", 1), message("shot/rate", 2)),
                         message("shot/seek/marker/old bridge", 1), message("shot/stop", 0)))
        self.assertEqual(self.state_at(5)["settings"]["rate"], 2)

    def test_a_fader_runs_from_the_in_point_to_the_out_point(self):
        self.daemon.camrail("set", "shot", "--in=2", "--out=6")
        self.send(bundle(*(message("shot/fader", i / 200) for i in range(151))))
        self.state_at(5)

    def test_a_full_house_drops_the_quietest_desk_that_has_no_control(self):
        self.send(message("shot/control/take"))
        self.send(message("shot/seek/time", 1))
        self.state_at(1)
        for i in range(2, 72):
            self.send(message("shot/control/release"), f"127.0.0.{i}")
        self.send(message("shot/seek/time", 2))
        self.assertEqual(self.state_at(2)["controller"]["address"], "osc://127.0.0.1")
        self.assertCountEqual(self.desks(), [f"osc://127.0.0.{i}" for i in [1, *range(9, 72)]])


class Stage(DoorTest):
    def setUp(self):
        self.dump = self.enterContext(OscDump())
        self.start("--house-fps=25", f"--osc-feedback=127.0.0.1:{self.dump.port()}")
        self.stub = camrail_pb2_grpc.CamrailStub(self.enterContext(self.daemon.channel()))

    def state_when(self, holds):
        for _ in patiently():
            state = self.stub.GetPlayback(calls.GetPlaybackRequest(playback="shot"))
            if holds(state):
                return state

    def house_timecode(self, ahead_s=0):
        label = self.stub.GetHouseTime(house_pb2.GetHouseTimeRequest()).timecode
        hours, minutes, seconds, frames = map(int, label.split(":"))
        total = (hours * 3600 + minutes * 60 + seconds + ahead_s) % 86400
        return f"{total // 3600:02}:{total // 60 % 60:02}:{total % 60:02}:{frames:02}"

    def test_each_part_of_a_nudge_has_an_address(self):
        for path, *arguments in [
            ("glide", "f", "0"), ("pan", "f", "1.5"), ("tilt", "i", "-2"), ("roll", "ff", "9", "3"),
            ("offset", "fff", "4", "5", "6"), ("offset/y", "f", "7"), ("look_at/share", "f", "0.5"),
            ("look_at", "iii", "1", "2", "3"), ("look_at/z", "f", "8"), ("zoom", "f", "2"),
        ]:
            self.oscsend(f"shot/nudge/{path}", *arguments)
        wanted = playback_pb2.Nudge(pan_deg=1.5, tilt_deg=-2, roll_deg=3, offset_x_m=4, offset_y_m=7, zoom=2,
                                    offset_z_m=6, look_at={"x": 1, "y": 2, "z": 8}, look_at_share=0.5)
        self.assertEqual(self.state_when(lambda state: state.nudge.zoom == 2).nudge, wanted)
        self.oscsend("shot/nudge/clear")
        self.state_when(lambda state: not state.HasField("nudge"))

    def test_a_flood_of_nudges_keeps_its_last_values_and_lets_a_pause_through(self):
        self.oscsend("shot/play")
        self.dump.until("/camrail/shot/state/playing i 1")
        for start in range(0, 800, 80):
            steps = range(start + 1, start + 81)
            self.send(bundle(*(message(f"shot/nudge/{part}", i) for i in steps for part in ("pan", "roll"))))
        self.send(message("shot/pause"))
        lines = self.dump.until("/camrail/shot/state/playing i 0")
        self.assertEqual([line for line in lines if line.startswith("/camrail/error")], [])
        nudge = self.state_when(lambda state: True).nudge
        self.assertEqual((nudge.pan_deg, nudge.roll_deg), (800, 800))

    def test_a_bad_nudge_is_named_and_does_not_cost_its_neighbours(self):
        parts = {"pan": 1, "tilt": 2, "zoom": -1, "roll": 3}
        self.send(bundle(*(message(f"shot/nudge/{part}", value) for part, value in parts.items())))
        self.assertIn("shot/nudge/zoom", self.dump.until("/camrail/error")[-1])
        self.assertEqual(self.state_when(lambda state: state.nudge.roll_deg == 3).nudge.tilt_deg, 2)

    def test_a_desk_slates_rolls_and_circles_a_take(self):
        self.oscsend("shot/take/circle")
        self.assertIn("no take yet", self.dump.until("/camrail/error")[-1])
        self.oscsend("shot/slate", "s", "12A")
        self.dump.until('/camrail/shot/state/slate s "12A"')
        for number in (1, 2):
            self.oscsend("shot/play")
            self.dump.until(f"/camrail/shot/state/take i {number}")
            self.dump.until("/camrail/shot/state/recording i 1")
            self.oscsend("shot/stop")
            self.dump.until("/camrail/shot/state/recording i 0")
        for button, circled in (("circle", [False, True]), ("uncircle", [False, False])):
            self.oscsend(f"shot/take/{button}")
            for _ in patiently():
                takes = self.stub.ListTakes(takes_pb2.ListTakesRequest(playback="shot")).takes
                if [take.circled for take in takes] == circled:
                    break
        self.oscsend("shot/slate", "s", "")
        self.state_when(lambda state: not state.settings.slate)

    def test_a_roll_waits_for_a_house_timecode_and_may_be_cancelled(self):
        later = self.house_timecode(ahead_s=600)
        self.oscsend(f"shot/play/at/{later}")
        self.assertEqual(self.state_when(lambda state: state.queue).queue[0].at_timecode, later)
        self.oscsend("shot/cancel")
        self.state_when(lambda state: not state.queue)
        self.oscsend("shot/play/at", "s", self.house_timecode(ahead_s=2))
        self.dump.until("/camrail/shot/state/playing i 1")

    def test_a_run_up_comes_before_the_roll(self):
        self.daemon.camrail("set", "shot", "--in=5")
        self.oscsend("shot/play/run_up", "f", "1")
        self.dump.until('/camrail/shot/state/mode s "pre_roll"')
        self.dump.until('/camrail/shot/state/mode s "playing"')

    def test_chase_goes_on_and_off(self):
        start = self.house_timecode(ahead_s=-2)
        self.daemon.camrail("set", "shot", "--fps=25", f"--start-timecode={start}")
        self.state_when(lambda state: state.settings.start_timecode)
        self.oscsend("shot/chase", "i", "1")
        self.dump.until(f'/camrail/shot/state/chase s "{start}"')
        self.state_when(lambda state: state.time_s >= 2)
        self.oscsend("shot/chase", "i", "0")
        self.dump.until('/camrail/shot/state/chase s ""')

    def test_house_time_is_fed_back_as_it_locks_and_freewheels(self):
        self.dump.until('/camrail/house/source s "time_of_day"')
        self.dump.until('/camrail/house/lock s "internal"')
        labels = {self.dump.until("/camrail/house/timecode s")[-1] for _ in range(3)}
        self.assertGreater(len(labels), 1)
        now_ns = self.stub.GetHouseTime(house_pb2.GetHouseTimeRequest()).server_time_ns
        for frame in range(10):
            self.stub.ReportTimecode(house_pb2.ReportTimecodeRequest(
                source=house_pb2.HOUSE_SOURCE_LTC, timecode=f"10:00:00:{frame:02}", rate={"numerator": 25},
                at_ns=now_ns + frame * 40_000_000))
        self.dump.until('/camrail/house/source s "ltc"')
        self.dump.until('/camrail/house/lock s "freewheel"')
        for _ in patiently(pause_s=0):
            if float(self.dump.until("/camrail/house/freewheel f")[-1].split()[-1]) > 0:
                break


class Flags(DoorTest):
    def test_the_door_is_off_unless_asked_for(self):
        with Daemon() as daemon:
            self.assertNotIn("osc", daemon.addresses)

    def test_a_receiver_that_is_down_disturbs_nothing(self):
        # A connected socket keeps its port, and refuses everyone but its peer.
        down = self.enterContext(udp())
        down.connect(down.getsockname())
        self.start(f"--osc-feedback=127.0.0.1:{down.getsockname()[1]}")
        self.send(bundle(message("shot/rate", 50), message("shot/play")))
        self.state_at(10)

    def test_bad_flags_are_explained(self):
        taken = self.enterContext(udp()).getsockname()[1]
        data = self.enterContext(tempfile.TemporaryDirectory())
        serve = [BUILD / "camrail", "serve", "--tcp-port=0", "--grpc-port=0", "--http-port=0", "--data", data]
        for flags, cause in [
            ([f"--osc-port={taken}"], "choose another with --osc-port"),
            ([f"--osc-feedback=127.0.0.1:{taken}"], "needs --osc-port"),
            (["--osc-port=0", "--osc-feedback=127.0.0.1"], "takes HOST:PORT"),
            (["--osc-port=0", "--osc-feedback=127.0.0.1:70000"], "takes HOST:PORT"),
        ]:
            result = run(*serve, *flags)
            self.assertNotEqual(result.returncode, 0)
            self.assertIn(cause, result.stderr)


if __name__ == "__main__":
    unittest.main()
