"""See ../in_step.py."""

import sys
import time

import camrail

with camrail.Follower(*sys.argv[1:], name="Python") as follower:
    while True:
        time.sleep(0.02)
        now_ns = time.monotonic_ns()
        if (frame := follower.frame_at(now_ns)) is not None:
            ticked = follower.frame_at_tick(frame["tick"])
            print(now_ns, repr(float(frame["time_s"])), frame["cut"] + frame["restarts"], frame["tick"],
                  int(ticked["origin"] == 0), ticked.tobytes()[:296].hex(), flush=True)
