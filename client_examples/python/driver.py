"""Takes control of a playback and drives it from start to end, as a hand wheel or a timeline would."""

import argparse
import math
import os
import sys
import time

import camrail


def drive(client: camrail.Client, playback: str, sweep_s: float) -> None:
    # Control lasts until the connection ends.
    duration_s = client.take_control(playback=playback)["duration_s"]
    start_ns = client.sync_clock()["server_send_ns"]
    angle = 0.0
    while angle < math.pi:
        # The stamp keeps network jitter from the camera, and the rate carries it on between updates.
        # The last rate is 0, which stops it on the mark.
        at_ns = client.sync_clock()["server_send_ns"]
        angle = math.pi * min((at_ns - start_ns) / 1e9 / sweep_s, 1)
        client.drive(playback=playback, playhead={"time_s": duration_s * (1 - math.cos(angle)) / 2},
                     rate=duration_s * math.sin(angle) * math.pi / (2 * sweep_s), at_ns=at_ns)
        time.sleep(1 / 30)
    print(f"drove {playback} from 0 to {duration_s:.3f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("playback", help="a playback, a rail or a sequence")
    parser.add_argument("address", nargs="?", default="tcp://127.0.0.1:7450", help="tls:// for TLS")
    parser.add_argument("--seconds", type=float, default=10, help="how long the sweep takes")
    arguments = parser.parse_args()
    if not 0 < arguments.seconds < math.inf:
        parser.error("--seconds must be a positive number")
    try:
        with camrail.Client(arguments.address, name="python driver", token=os.environ.get("CAMRAIL_TOKEN"),
                            ca_file=os.environ.get("CAMRAIL_CA_FILE")) as client:
            drive(client, arguments.playback, arguments.seconds)
    except camrail.Error as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        pass


if __name__ == "__main__":
    main()
