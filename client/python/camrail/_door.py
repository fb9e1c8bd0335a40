"""The daemon's TCP door, with or without TLS."""

import socket
import ssl
from typing import Optional
from urllib.parse import urlsplit

from ._native import Error
from .move import FilePath

DEFAULT_ADDRESS = "tcp://127.0.0.1:7450"


class Door:
    def __init__(self, address: str, ca_file: Optional[FilePath]) -> None:
        self.address = address
        try:
            url = urlsplit(address)
            if url.scheme not in ("tcp", "tls") or not url.hostname or not url.port or url.path.strip("/"):
                raise ValueError
        except ValueError:
            raise Error(f"the address {address!r} must be tcp://HOST:PORT, or tls://HOST:PORT for TLS",
                        field="address") from None
        self._host, self._port = url.hostname, url.port
        try:
            self.tls = ssl.create_default_context(cafile=ca_file) if url.scheme == "tls" else None
        except OSError as error:
            raise Error(f"{ca_file} cannot be used: {error.strerror}", field="ca_file") from None

    def connect(self, timeout_s: float) -> socket.socket:
        connection = socket.create_connection((self._host, self._port), timeout_s)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return self.tls.wrap_socket(connection, server_hostname=self._host) if self.tls else connection

    def failure(self, error: OSError) -> Error:
        return Error(f"no connection to {self.address}: {error.strerror or error}", "CONNECTION_FAILED")


def doors(addresses: str, ca_file: Optional[FilePath]) -> list[Door]:
    """One or more, with commas between. One that has no scheme takes that of the one before."""
    found: list[Door] = []
    for address in (part.strip() for part in addresses.split(",")):
        if found and address and "://" not in address:
            address = f"{found[-1].address.partition('://')[0]}://{address}"
        found.append(Door(address, ca_file))
    return found


def receive(connection: socket.socket, timeout_s: float) -> bytes:
    """What comes in that time, if anything. The connection's end is an `OSError`."""
    connection.settimeout(max(timeout_s, 0))
    try:
        if data := connection.recv(1 << 16):
            return data
    except (socket.timeout, BlockingIOError, ssl.SSLWantReadError):
        return b""
    raise ConnectionError("the daemon closed it")
