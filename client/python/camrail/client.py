"""The daemon's calls."""

import json
import time
from collections import deque
from collections.abc import Mapping
from typing import Optional, Union

from . import _door, _native
from ._native import Error, slow
from .messages import (Bundle, Calls, Command, CommandResponse, PlaybackSettings, Playhead, PutAllResponse,
                       ServerMessage)
from .move import FilePath, Move, loads, read_bundle, to_json

LONGEST_ANSWER_BYTES = 1 << 28
LONGEST_CONNECT_S = 10
#: With these, another address would fare no better.
CALLERS_FAULTS = "INVALID_FIELD", "TOKEN_REQUIRED", "BAD_TOKEN"


class Client(Calls):
    """One connection, for one thread at a time. Each call of the schema is a method, such as `list_rails()`.

    Its arguments and its answer are the schema's fields, as in JSON. A refusal raises `Error`, and leaves the
    connection open.
    """

    def __init__(self, address: str = _door.DEFAULT_ADDRESS, *, token: Optional[str] = None,
                 ca_file: Optional[FilePath] = None, name: str = "python", timeout_s: float = 60) -> None:
        """`address` is tcp://HOST:PORT, or tls:// with the certificates of `ca_file` or of the system.

        Of several, with commas between, it takes the first that answers.
        """
        doors = _door.doors(address, ca_file)
        deadline = time.monotonic() + min(timeout_s, LONGEST_CONNECT_S)
        causes = []
        for tried, door in enumerate(doors):
            share_s = max(round((deadline - time.monotonic()) / (len(doors) - tried), 3), 0.001)
            # The system takes connections for a daemon that hangs, so the hello has only a share too.
            self._timeout_s = share_s if len(doors) > 1 else timeout_s
            try:
                self._open(door, share_s, name, token)
            except Error as error:
                if len(doors) == 1 or error.reason in CALLERS_FAULTS:
                    raise
                causes.append(str(error) if door.address in str(error) else f"{door.address}: {error}")
            else:
                self._timeout_s = timeout_s
                return
        raise Error("no address answered: " + "; ".join(causes), "CONNECTION_FAILED")

    def _open(self, door: _door.Door, timeout_s: float, name: str, token: Optional[str]) -> None:
        self._door = door
        self._input = bytearray()
        self._kept: deque[ServerMessage] = deque()
        self._last_id = 0
        try:
            self._socket = door.connect(timeout_s)
        except OSError as error:
            raise door.failure(error) from None
        try:
            self.hello(client_name=name, token=token)
        except Error:
            self.close()
            raise

    def close(self) -> None:
        self._socket.close()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def put(self, *paths: FilePath) -> PutAllResponse:
        """Stores rail files, sequence files and bundles, in any order, all or none."""
        bundles = [read_bundle(path) for path in paths]
        rails = {to_json(entry["rail"]): entry["rail"] for bundle in bundles for entry in bundle["rails"]}
        return self.put_all(rails=list(rails.values()),
                            sequences=[bundle["sequence"] for bundle in bundles if "sequence" in bundle])

    def load(self, name: str, revision: Optional[int] = None) -> Move:
        """Bakes a stored rail or sequence here."""
        bundle: Bundle = {}
        try:
            stored = self.get_sequence(name=name, revision=revision)
            bundle = {"sequence": stored["sequence"], "revision": stored["info"]["revision"]}
            wanted = [(rail["name"], rail["revision"]) for rail in stored["version"]["rails"]]
            held = [rail["held"] for rail in stored["version"]["rails"]]
        except Error as error:
            if error.reason != "SEQUENCE_NOT_FOUND":
                raise
            wanted, held = [(name, revision or 0)], []
        answers = (self.get_rail(name=rail, revision=number, whole=True) for rail, number in wanted)
        bundle["rails"] = [{"rail": got["rail"], "revision": got["info"]["revision"]} for got in answers]
        # A bundle has one revision under each name.
        for entry in (entry for entry, is_held in zip(bundle["rails"], held) if is_held):
            entry["rail"]["name"] += f".r{entry['revision']}"
        for shot in bundle["sequence"]["shots"] if held else ():
            if shot.get("revision"):
                shot["rail"] += f".r{shot['revision']}"
        return loads(bundle)

    def play(self, playback: str, *, from_start: bool = False, pre_roll_s: float = 0,
             at_ns: Optional[int] = None) -> CommandResponse:
        return self._command(playback, {"play": {"from_start": from_start, "pre_roll_s": pre_roll_s}}, at_ns)

    def pause(self, playback: str, *, at_ns: Optional[int] = None) -> CommandResponse:
        return self._command(playback, {"pause": {}}, at_ns)

    def stop(self, playback: str, *, at_ns: Optional[int] = None) -> CommandResponse:
        return self._command(playback, {"stop": {}}, at_ns)

    def seek(self, playback: str, to: Union[float, Playhead], *,
             at_ns: Optional[int] = None) -> CommandResponse:
        """To a time in seconds, or a playhead such as {"marker": "reveal"}."""
        return self._command(playback, {"seek": to if isinstance(to, dict) else {"time_s": to}}, at_ns)

    def configure(self, playback: str, settings: PlaybackSettings, *,
                  at_ns: Optional[int] = None) -> CommandResponse:
        return self._command(playback, {"configure": {"set": settings}}, at_ns)

    def receive(self, timeout_s: Optional[float] = None) -> Optional[ServerMessage]:
        """What a subscription sends next, or None if nothing comes in time."""
        if self._kept:
            return self._kept.popleft()
        return self._read(time.monotonic() + (self._timeout_s if timeout_s is None else timeout_s))

    def _command(self, playback: str, command: Command, at_ns: Optional[int]) -> CommandResponse:
        return self.command(playback=playback, commands=[command], at_ns=at_ns)

    def _send(self, call: str, fields: Mapping[str, object]) -> int:
        self._last_id += 1
        data = _native.convert(slow.camrail_request_from_json, to_json({"id": self._last_id, call: fields}))
        try:
            self._socket.settimeout(self._timeout_s)
            self._socket.sendall(len(data).to_bytes(4, "big") + data)
        except OSError as error:
            self.close()
            raise self._door.failure(error) from None
        return self._last_id

    def _ask(self, call: str, fields: Mapping[str, object]) -> ServerMessage:
        asked = self._send(call, fields)
        deadline = time.monotonic() + self._timeout_s
        while (message := self._read(deadline)) is not None:
            if "error" in message and message["id"] in (0, asked):
                error = message["error"]
                raise Error(error["message"], error["reason"], error["field"])
            if message["id"] == asked:
                return message
            self._kept.append(message)
        raise Error(f"no answer from {self._door.address} within {self._timeout_s} s", "TIMED_OUT")

    def _read(self, deadline: float) -> Optional[ServerMessage]:
        try:
            while len(self._input) < (end := 4 + int.from_bytes(self._input[:4], "big")):
                if end > LONGEST_ANSWER_BYTES:
                    raise ConnectionError("what answers there is not a camrail TCP door")
                if not (data := _door.receive(self._socket, deadline - time.monotonic())):
                    return None
                self._input += data
        except OSError as error:
            self.close()
            raise self._door.failure(error) from None
        data, self._input = bytes(self._input[4:end]), self._input[end:]
        message: ServerMessage = json.loads(_native.convert(slow.camrail_answer_to_plain_json, data))
        return message
