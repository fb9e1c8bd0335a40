"""Stands in for a render loop: prints a playback's camera 30 times a second, through any outage."""

import argparse
import itertools
import os
import sys
import time

import camrail


def follow(follower: camrail.Follower, count: int | None) -> None:
    shown, reported = 0, ""
    # An engine gets the time of the next vsync from its swap chain.
    for vsync_ns in itertools.count(time.monotonic_ns(), 1_000_000_000 // 30):
        error = follower.status.error
        if error and shown == 0:
            raise error
        if str(error or "") != reported:
            print(reported := str(error or ""), file=sys.stderr)
        frame = follower.frame_at(vsync_ns)
        time.sleep(max(vsync_ns - time.monotonic_ns(), 0) / 1e9)
        if frame is not None:
            x, y, z = frame["position"]
            print(f"server_ns={frame['server_time_ns']} cut={frame['cut']} t={frame['time_s']:.6f} "
                  f"x={x:.6f} y={y:.6f} z={z:.6f}", flush=True)
            if (shown := shown + 1) == count:
                return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("playback", help="a playback, a rail or a sequence")
    parser.add_argument("address", nargs="?", default="tcp://127.0.0.1:7450", help="tls:// for TLS")
    parser.add_argument("--count", type=int, help="stop after this many frames")
    arguments = parser.parse_args()
    try:
        with camrail.Follower(arguments.address, arguments.playback, token=os.environ.get("CAMRAIL_TOKEN"),
                              ca_file=os.environ.get("CAMRAIL_CA_FILE")) as follower:
            follow(follower, arguments.count)
    except camrail.Error as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        pass


if __name__ == "__main__":
    main()
