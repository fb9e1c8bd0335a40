"""The only file that reaches the daemon: JSON over its HTTP door. It does not use Blender."""

import http.client
import json
import ssl
import time
from collections import deque
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import urlsplit

DEFAULT_PORT = 7452
DEFAULT_ADDRESS = f"127.0.0.1:{DEFAULT_PORT}"
# In place of the daemon's words, which are for programmers.
ADVICE = {"TOKEN_REQUIRED": "The daemon needs a token; enter one under Token"}
NO_QUORUM = "NO_QUORUM"
# How often a cluster's node is asked whether it is still in the show.
CHECK_S = 0.5

Json = dict[str, Any]


class Problem(Exception):
    """Something to tell the user. `reason` is the daemon's word for it, if the daemon refused."""

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason


@dataclass(frozen=True)
class Server:
    """`address` is HOST:PORT, or https://HOST:PORT for TLS; a cluster's have commas between.

    With no `ca_file`, the system's are trusted.
    """

    address: str
    token: str = field(default="", repr=False)
    ca_file: str = ""


def _trusting(ca_file: str) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=ca_file or None)
    except OSError as error:
        raise Problem(f'The CA file "{ca_file}" cannot be used: {error.strerror}') from None


class _Door:
    """One daemon. It connects on the first call, and again after one that failed."""

    def __init__(self, server: Server, timeout_s: float) -> None:
        self._address = server.address.strip()
        token = server.token.strip()
        if not (token.isascii() and token.isprintable()):
            raise Problem("The token must be one line of printable ASCII")
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        try:
            url = urlsplit(self._address if "://" in self._address else f"http://{self._address}")
            if url.scheme not in ("http", "https") or not url.hostname or url.path.strip("/"):
                raise ValueError
            host, port = url.hostname, url.port or DEFAULT_PORT
            self._http = (
                http.client.HTTPSConnection(host, port, timeout=timeout_s, context=_trusting(server.ca_file))
                if url.scheme == "https" else http.client.HTTPConnection(host, port, timeout_s))
        except (ValueError, http.client.InvalidURL):
            raise Problem(f'The server "{server.address}" must be HOST:PORT of the HTTP door, '
                          f"such as {DEFAULT_ADDRESS}, or https://HOST:PORT") from None

    def call(self, request: str, /, **fields: Any) -> Json:
        try:
            self._http.request("POST", f"/v1/calls/{request}", json.dumps(fields).encode(), self._headers)
            response = self._http.getresponse()
            answer: Json = json.loads(response.read())
            if response.status != http.client.OK:
                reason = answer["reason"]
                raise Problem(ADVICE.get(reason, answer["message"]), reason)
            return answer
        except ssl.SSLCertVerificationError as error:
            self.close()
            raise Problem(f"The certificate of {self._address} is not trusted ({error.verify_message}); "
                          "see CA File in the add-on's preferences") from None
        except OSError as error:
            self.close()
            raise Problem(f"No answer from {self._address}: {error.strerror or error}") from None
        except (http.client.HTTPException, ValueError, KeyError, TypeError):
            self.close()
            raise Problem(f"{self._address} is not camrail's HTTP door, which is on port {DEFAULT_PORT} "
                          "by default") from None

    def close(self) -> None:
        self._http.close()

    def check_in_show(self) -> None:
        """A node that is cut off still answers, with a camera that may not be the show's."""
        cluster = self.call("get_cluster")
        if any((node["name"], node["state"]) == (cluster["node"], "cut_off") for node in cluster["nodes"]):
            raise Problem(f"{self._address} is cut off from its cluster", NO_QUORUM)


class Connection:
    """For one thread at a time. Of several daemons, it keeps to one until that fails."""

    def __init__(self, server: Server, timeout_s: float = 10) -> None:
        first, *others = server.address.strip(", ").split(",")
        scheme = "".join(first.partition("://")[:2]) if "://" in first else ""
        addresses = [first, *(each if "://" in each else scheme + each.strip() for each in others)]
        self._doors = deque(_Door(replace(server, address=each), timeout_s) for each in addresses)
        self._check_at_s = 0.0

    def call(self, request: str, /, **fields: Any) -> Json:
        """Makes a request, such as "get_rail", and returns its answer. Any failure is a `Problem`.

        The request may reach two nodes, so it must be safe to repeat.
        """
        failures = []
        for _ in range(len(self._doors)):
            door = self._doors[0]
            try:
                if len(self._doors) > 1 and time.monotonic() >= self._check_at_s:
                    door.check_in_show()
                    self._check_at_s = time.monotonic() + CHECK_S
                return door.call(request, **fields)
            except Problem as problem:
                if problem.reason not in ("", NO_QUORUM):
                    raise
                failures.append(str(problem))
                door.close()
                self._doors.rotate(-1)
                self._check_at_s = 0
        raise Problem("; ".join(dict.fromkeys(failures)))

    def close(self) -> None:
        for door in self._doors:
            door.close()
