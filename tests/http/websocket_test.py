"""The WebSocket of the real daemon, through a stock client."""

import json
import unittest

import websocket
from camrail.v1 import camrail_pb2 as api

from tests.support.daemon import ROOT, TIMEOUT_S, Daemon


class WebSocketDoor(unittest.TestCase):
    def setUp(self):
        self.daemon = self.enterContext(Daemon("--play=loop", ROOT / "client_examples/rails/loop.json"))

    def connect(self, **options):
        url = f"ws://{self.daemon.addresses['http']}/v1/connect"
        connection = websocket.create_connection(url, TIMEOUT_S, http_no_proxy=["127.0.0.1"], **options)
        self.addCleanup(connection.shutdown)
        return connection

    def call(self, connection, **request):
        connection.send(json.dumps({"id": 7, **request}))
        return json.loads(connection.recv())

    def test_json_and_binary_subscribers_get_the_same_frames(self):
        binary = self.connect()
        binary.send_binary(api.ClientMessage(id=1, watch_frames={"playback": "loop"}).SerializeToString())
        self.assertTrue(api.ServerMessage.FromString(binary.recv()).HasField("subscribed"))
        text = self.connect()
        self.assertEqual(self.call(text, watch_frames={"playback": "loop"})["subscription"], "1")
        pushes = [json.loads(text.recv()) for _ in range(30)]
        by_tick = {int(push["frame"]["tick"]): push["frame"] for push in pushes}
        self.assertNotEqual(pushes[0]["frame"]["position"], pushes[-1]["frame"]["position"])
        compared = 0
        while (frame := api.ServerMessage.FromString(binary.recv()).frame).tick <= max(by_tick):
            if frame.tick in by_tick:
                position = [frame.position.x, frame.position.y, frame.position.z]
                self.assertEqual(by_tick[frame.tick]["position"], position)
                compared += 1
        self.assertGreater(compared, 0)

    def test_a_bad_message_gets_an_error_with_its_id_and_the_clock_still_answers(self):
        connection = self.connect()
        refusal = self.call(connection, sample={"rial": "loop"})
        self.assertEqual(refusal["id"], "7")
        self.assertIn("rial", refusal["error"]["message"])
        stamps = self.call(connection, sync_clock={"client_send_ns": "9007199254740993"})["sync_clock"]
        self.assertEqual(stamps["client_send_ns"], "9007199254740993")
        self.assertLessEqual(int(stamps["server_receive_ns"]), int(stamps["server_send_ns"]))

    def test_control_ends_with_the_connection(self):
        holder, other = self.connect(), self.connect()
        self.call(holder, take_control={"playback": "loop"})
        self.call(other, watch_playback={"playback": "loop"})
        self.assertRegex(json.loads(other.recv())["state"]["controller"]["address"], "^ws://127.0.0.1:")
        holder.close()
        self.assertNotIn("controller", json.loads(other.recv())["state"])

    def test_an_oversized_binary_message_is_refused_with_the_cause(self):
        connection = self.connect()
        connection.send_binary(bytes(16 * 2**20 + 1))
        self.assertEqual(api.ServerMessage.FromString(connection.recv()).error.reason, "MESSAGE_TOO_LARGE")

    def test_another_site_cannot_connect(self):
        for options in [{"origin": "https://evil.example"}, {"host": "evil.example"}]:
            with self.assertRaises(websocket.WebSocketBadStatusException) as refusal:
                self.connect(**options)
            self.assertEqual(refusal.exception.status_code, 403)


if __name__ == "__main__":
    unittest.main()
