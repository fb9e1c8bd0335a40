"""The HTTP door of the real daemon, through Python's own client."""

import base64
import email.utils
import http.client
import json
import socket
import struct
import time
import unittest

from tests.support.daemon import TIMEOUT_S, Daemon

LINE = {"curve": "linear", "points": [[0, 0], [0, 10]]}


def glb(size):
    return struct.pack("<4sII", b"glTF", 2, size) + bytes(i % 251 for i in range(size - 12))


class HttpDoor(unittest.TestCase):
    def setUp(self):
        allowed = ["--allow-host=stage.local", "--allow-origin=https://tools.example"]
        self.daemon = self.enterContext(Daemon(*allowed))
        self.connection = http.client.HTTPConnection(self.daemon.addresses["http"], timeout=TIMEOUT_S)
        self.addCleanup(self.connection.close)
        self.ok("PUT", "/v1/rails/a", LINE)

    def call(self, method, path, body=None, headers=None):
        content = json.dumps(body) if isinstance(body, dict) else body
        self.connection.request(method, path, content, headers or {})
        self.response = self.connection.getresponse()
        data = self.response.read()
        is_json = data and self.response.getheader("Content-Type") == "application/json"
        return self.response.status, json.loads(data) if is_json else data

    def ok(self, *request):
        status, answer = self.call(*request)
        self.assertEqual(status, 200, answer)
        return answer

    def refused(self, status, cause, *request):
        got, error = self.call(*request)
        self.assertEqual(got, status, error)
        self.assertIn(cause, error["message"])

    def raw(self):
        host, port = self.daemon.addresses["http"].split(":")
        return self.enterContext(socket.create_connection((host, int(port)), TIMEOUT_S))

    def test_a_rail_file_goes_in_as_it_is_and_comes_back_whole(self):
        points = [[0, i, 0] for i in range(9000)]
        text = '\ufeff// A comment\n{"name": "other", "curve": "Linear", "points": %s}' % points
        self.assertEqual(self.ok("PUT", "/v1/rails/caf%C3%A9", text.encode())["length_m"], 8999)
        stored = self.ok("GET", "/v1/rails/caf%C3%A9")
        self.assertEqual(stored, {"name": "café", "curve": "linear", "points": points})
        self.assertEqual([rail["name"] for rail in self.ok("GET", "/v1/rails/")["rails"]], ["a", "café"])

    def test_the_query_gives_any_playhead(self):
        self.assertEqual(self.ok("GET", "/v1/rails/a/frame?time_s=2&space=unreal")["position"], [200, 0, 0])
        frame = self.ok("GET", "/v1/rails/a/frame?frame_number=36&frame_rate=24")
        self.assertEqual((frame["time_s"], frame["timecode"]), (1.5, "00:00:01:12"))
        self.assertAlmostEqual(self.ok("GET", "/v1/rails/a/frame?nearest.position=[3,7,0]")["distance_m"], 7)

    def test_reads_edits_and_history(self):
        self.ok("POST", "/v1/rails/a/edit?expected_revision=1", {"edits": [{"index": 1, "replace": [0, 4]}]})
        frames = self.ok("POST", "/v1/rails/a/frames", {"playheads": [{"fraction": 1}]})["frames"]
        self.assertEqual(frames[0]["position"], [0, 4, 0])
        self.assertEqual(len(self.ok("GET", "/v1/rails/a/polyline?tolerance_m=0.1")["vertices"]), 2)
        self.assertEqual(len(self.ok("GET", "/v1/rails/a/bezier")["control_points"]), 4)
        self.assertAlmostEqual(self.ok("GET", "/v1/rails/a/check")["peaks"][0]["value"], 1)
        self.ok("POST", "/v1/rails/a/label?revision=1&label=first+take")
        self.assertEqual(self.ok("GET", "/v1/rails/a/revisions")["revisions"][1]["label"], "first take")
        self.ok("POST", "/v1/rails/a/revert", {"revision": 1})
        self.assertEqual(self.ok("GET", "/v1/rails/a/info")["length_m"], 10)
        self.ok("DELETE", "/v1/rails/a")
        self.refused(404, 'no rail named "a"', "GET", "/v1/rails/a")

    def test_sequences_and_playbacks(self):
        shots = [{"rail": "a", "out_s": 2}, {"rail": "a"}]
        self.assertEqual(self.ok("PUT", "/v1/sequences/s", {"shots": shots})["duration_s"], 12)
        self.assertEqual(self.ok("GET", "/v1/sequences/s")["shots"], shots)
        self.assertEqual(self.ok("GET", "/v1/sequences/s/frame?time_s=3")["shot"]["index"], 1)
        self.ok("PUT", "/v1/playbacks/p", {"source": "s"})
        self.ok("POST", "/v1/playbacks/p/configure?set.rate=0")
        self.ok("POST", "/v1/playbacks/p/seek", {"time_s": 5})
        self.ok("POST", "/v1/playbacks/p/play")
        state = self.ok("GET", "/v1/playbacks/p")
        self.assertEqual((state["mode"], state["time_s"]), ("playing", 5))
        later = int(self.ok("GET", "/v1/status")["server_time_ns"]) + 10**12
        self.assertEqual(len(self.ok("POST", f"/v1/playbacks/p/stop?at_ns={later}")["state"]["queue"]), 1)
        self.assertEqual(self.ok("POST", "/v1/playbacks/p/cancel")["queue"], [])
        self.refused(409, "while the sequence", "DELETE", "/v1/rails/a")
        self.ok("DELETE", "/v1/playbacks/p")
        self.ok("DELETE", "/v1/sequences/s")

    def test_a_preview_shows_an_edit_without_storing_it(self):
        edit = {"name": "a", "edits": [{"index": 1, "replace": [0, 4]}]}
        preview = self.ok("POST", "/v1/calls/preview_rail", {"edit": edit, "playheads": [{"fraction": 1}]})
        self.assertEqual(preview["frames"][0]["position"], [0, 4, 0])
        self.assertEqual(self.ok("GET", "/v1/rails/a/info")["revision"], "1")

    def test_refusals_have_a_fitting_status_and_name_the_cause(self):
        self.refused(400, "points[1]", "PUT", "/v1/rails/b", {"points": [[0, 0], [1, None]]})
        self.refused(400, "line 1", "PUT", "/v1/rails/b", "{")
        self.refused(400, "name", "PUT", "/v1/rails/a%20b", LINE)
        self.refused(400, "time_s", "GET", "/v1/rails/a/frame?time=2")
        self.refused(400, "must be a number", "GET", "/v1/rails/a/frame?time_s=1%22,%22fraction%22:%221")
        self.refused(400, "WebSocket", "POST", "/v1/calls/watch_frames", {"playback": "a"})
        self.refused(409, "is at revision 1", "PUT", "/v1/rails/a?expected_revision=0", LINE)
        too_many = {"playheads": [{"time_s": 0}] * 4097}
        self.refused(413, "limit is 4096", "POST", "/v1/rails/a/frames", too_many)
        self.refused(404, "nothing at", "GET", "/v1/nope")
        self.refused(405, "not \"POST\"", "POST", "/v1/rails/a")
        self.assertEqual(self.response.getheader("Allow"), "GET, PUT, DELETE")

    def test_another_site_cannot_drive_it(self):
        for origin in ["https://evil.example", "null", "http://localhost.example", "http://tools.example"]:
            self.refused(403, "--allow-origin", "DELETE", "/v1/rails/a", None, {"Origin": origin})
            self.assertIsNone(self.response.getheader("Access-Control-Allow-Origin"))
        rebound = {"Host": "evil.example:7452", "Origin": "http://evil.example:7452"}
        self.refused(403, "--allow-host", "DELETE", "/v1/rails/a", None, rebound)
        self.refused(403, "--allow-host", "GET", "/v1/rails/a", None, {"Host": "evil.example@localhost"})
        self.refused(403, r"caf\xe9", "GET", "/v1/rails/a", None, {"Host": b"caf\xe9"})
        self.ok("GET", "/v1/rails/a")

    def test_listed_hosts_and_origins_are_let_in(self):
        for host in ["LocalHost:9", "[::1]:9", "stage.local"]:
            self.ok("GET", "/healthz", None, {"Host": host, "Origin": f"http://{host}"})
        status, _ = self.call("OPTIONS", "/v1/rails/a", None, {"Origin": "https://tools.example"})
        self.assertEqual(status, 204)
        self.assertEqual(self.response.getheader("Access-Control-Allow-Origin"), "https://tools.example")

    def test_the_set_is_kept_as_it_was_put(self):
        self.refused(404, "no set", "GET", "/v1/set")
        scenery = glb(4_000_000)
        self.assertEqual(self.ok("PUT", "/v1/set", scenery), {"revision": "1", "size_bytes": "4000000"})
        self.refused(400, "not a binary glTF", "PUT", "/v1/set", b'{"asset": {"version": "2.0"}}')
        self.refused(400, "header says 4000000", "PUT", "/v1/set", scenery[:-1])
        self.refused(413, "limit", "PUT", "/v1/set", bytes(15 * 2**20 + 1))
        self.assertTrue(self.ok("GET", "/v1/set") == scenery)
        tail = self.ok("POST", "/v1/calls/get_set", {"offset": 3_999_990})["glb"]
        self.assertEqual(base64.b64decode(tail), scenery[-10:])
        self.ok("DELETE", "/v1/set")
        self.refused(404, "no set", "GET", "/v1/set")

    def test_a_head_request_has_no_body_and_the_connection_lives_on(self):
        self.assertEqual(self.call("HEAD", "/healthz"), (200, b""))
        self.assertEqual(self.response.getheader("Content-Length"), "3")
        self.assertEqual(self.ok("GET", "/healthz"), b"ok\n")

    def test_an_oversized_or_broken_request_is_refused_before_its_body(self):
        start = b"PUT /v1/rails/b HTTP/1.1\r\nHost: localhost\r\n"
        for request, status in [(start + b"Content-Length: 67108865\r\n\r\n", b"413"),
                                (start + b"X: " + b"x" * 9000 + b"\r\n\r\n", b"431"),
                                (start + b"Content-Length: 9\r\nExpect: 100-continue\r\n\r\n", b"100"),
                                (b"\x00\x00\x00\x02\x08\x01\r\n\r\n", b"400")]:
            connection = self.raw()
            connection.sendall(request)
            self.assertEqual(connection.recv(100).split()[1], status)

    def test_only_an_old_client_may_leave_out_the_host(self):
        for rest, status in [(b"1.0\r\n", b"200"), (b"1.1\r\n", b"400"),
                             (b"1.1\r\nHost: localhost\r\nHost: localhost\r\n", b"400")]:
            connection = self.raw()
            connection.sendall(b"GET /healthz HTTP/" + rest + b"\r\n")
            self.assertEqual(connection.recv(100).split()[1], status, rest)

    def test_an_old_client_is_not_told_to_continue(self):
        connection = self.raw()
        connection.sendall(b"POST /v1/calls/list_rails HTTP/1.0\r\nHost: localhost\r\nContent-Length: 2\r\n"
                           b"Expect: 100-continue\r\n\r\n")
        time.sleep(0.1)
        connection.sendall(b"{}")
        self.assertEqual(connection.recv(100).split()[1], b"200")

    def test_every_answer_has_a_date_and_an_empty_one_no_length(self):
        for request in [("GET", "/healthz"), ("GET", "/v1/rails/none"),
                        ("OPTIONS", "/v1/rails/a", None, {"Origin": "https://tools.example"})]:
            status, _ = self.call(*request)
            date = email.utils.parsedate_to_datetime(self.response.getheader("Date"))
            self.assertAlmostEqual(date.timestamp(), time.time(), delta=TIMEOUT_S)
        self.assertEqual((status, self.response.getheader("Content-Length")), (204, None))

    def test_a_client_that_never_ends_its_headers_is_closed(self):
        connection = self.raw()
        connection.sendall(b"GET / HTTP/1.1\r\n")
        self.assertEqual(connection.recv(100), b"")


if __name__ == "__main__":
    unittest.main()
