"""The only file that reaches the daemon: JSON over its HTTP door. It does not use Blender."""

import http.client
import json
from typing import Any
from urllib.parse import urlsplit

DEFAULT_PORT = 7452
DEFAULT_ADDRESS = f"127.0.0.1:{DEFAULT_PORT}"

Json = dict[str, Any]


class Problem(Exception):
    """Something to tell the user. `reason` is the daemon's word for it, if the daemon refused."""

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason


class Connection:
    """For one thread at a time. It connects on the first call, and again after one that failed."""

    def __init__(self, address: str, timeout_s: float = 10) -> None:
        self._address = address.strip()
        try:
            url = urlsplit(self._address if "://" in self._address else f"http://{self._address}")
            if url.scheme != "http" or not url.hostname or url.path.strip("/"):
                raise ValueError
            self._http = http.client.HTTPConnection(url.hostname, url.port or DEFAULT_PORT, timeout_s)
        except (ValueError, http.client.InvalidURL):
            raise Problem(f'The server "{address}" must be HOST:PORT of the HTTP door, '
                          f"such as {DEFAULT_ADDRESS}") from None

    def call(self, request: str, /, **fields: Any) -> Json:
        """Makes a request, such as "get_rail", and returns its answer. Any failure is a `Problem`."""
        try:
            self._http.request("POST", f"/v1/calls/{request}", json.dumps(fields).encode())
            response = self._http.getresponse()
            answer: Json = json.loads(response.read())
            if response.status != http.client.OK:
                raise Problem(answer["message"], answer["reason"])
            return answer
        except OSError as error:
            self.close()
            raise Problem(f"No answer from {self._address}: {error.strerror or error}") from None
        except (http.client.HTTPException, ValueError, KeyError, TypeError):
            self.close()
            raise Problem(f"{self._address} is not camrail's HTTP door, which is on port {DEFAULT_PORT} "
                          "by default") from None

    def close(self) -> None:
        self._http.close()
