"""How the gRPC examples reach the daemon, with the token in CAMRAIL_TOKEN if it needs one."""

import os
import sys
from pathlib import Path

import grpc

TOKEN = os.environ.get("CAMRAIL_TOKEN", "").strip()
# For every call. gRPC's call credentials would save passing it, but they do not work without TLS.
METADATA = [("authorization", f"Bearer {TOKEN}")] if TOKEN else []
ADDRESS_HELP = "HOST:PORT of the gRPC door, or grpcs://HOST:PORT for TLS"
# gRPC would otherwise send even a local call to the proxy named in http_proxy.
OPTIONS = [("grpc.enable_http_proxy", 0)]


def open_channel(address: str) -> grpc.Channel:
    """With TLS it trusts only the certificates in CAMRAIL_CA_FILE, if that is set."""
    if not (TOKEN.isascii() and TOKEN.isprintable()):
        sys.exit("error: CAMRAIL_TOKEN must be one line of printable ASCII")
    if not address.startswith("grpcs://"):
        return grpc.insecure_channel(address.removeprefix("grpc://"), OPTIONS)
    ca_file = os.environ.get("CAMRAIL_CA_FILE")
    try:
        trusted = grpc.ssl_channel_credentials(Path(ca_file).read_bytes() if ca_file else None)
    except OSError as failure:
        sys.exit(f"error: CAMRAIL_CA_FILE: {failure}")
    return grpc.secure_channel(address.removeprefix("grpcs://"), trusted, OPTIONS)
