"""How soon and how closely the daemon locks to LTC from libltc's encoder, written live to a pipe.

From the project's root: PYTHONPATH=.:build/python /usr/bin/python3 tests/bench/ltc_lock.py [SECONDS]
"""

import sys
import time

import numpy
from camrail.v1.house_pb2 import HOUSE_LOCK_LOCKED

from tests.support.connections import Tcp, until
from tests.support.daemon import Daemon
from tests.timecode.signals import RATES, SAMPLE_RATE, Reader, live_wav, ltc, silence

KINDS = [("23.976", ":"), ("24", ":"), ("25", ":"), ("29.97", ":"), ("29.97", ";"), ("30", ":")]
# Gain, and the noise's level against the signal's.
FAULTS = {"noise at -10 dB": (0.25, 0.316), "-40 dBFS": (0.01, 0), "inverted": (-0.25, 0)}
# The writer's clock, against the daemon's.
SPEED = 1 + 100e-6
LEAD_S = 0.3


def server_less_monotonic_ns(connection):
    def probe():
        sent_ns = time.monotonic_ns()
        server_ns = connection.call(sync_clock={}).sync_clock.server_receive_ns
        received_ns = time.monotonic_ns()
        return received_ns - sent_ns, server_ns - (sent_ns + received_ns) // 2

    return min(probe() for _ in range(200))[1]


def measure(rate, separator, gain, noise, seconds):
    """Frames of signal until the lock was seen, and from then on the error of each frame's start, in ms."""
    fps = float(RATES[rate])
    sound, starts_s = ltc(rate, f"01:00:58{separator}00", round(seconds * fps))
    # It is cut into within a frame, as when a cable is plugged in.
    cut_s = 0.25 / fps
    sound = numpy.concatenate([silence(LEAD_S), sound[round(cut_s * SAMPLE_RATE):]])
    sound = gain * (sound + noise * numpy.random.default_rng(1).standard_normal(len(sound)))
    options = ["--house-fps", rate] + ["--house-drop-frame"] * (separator == ";")
    with (Daemon(*options) as daemon, Tcp(daemon) as connection,
          Reader(daemon.url("tcp"), "--ltc", "-") as reader):
        offset_ns = server_less_monotonic_ns(connection)
        until(lambda: reader.said("time of day"))
        zero_s = reader.play(list(live_wav(sound)), SPEED)
        frames_to_lock, errors_ms = None, {}
        while time.monotonic() < zero_s + LEAD_S + seconds - 0.1:
            house = connection.call(get_house_time={}).get_house_time
            if frames_to_lock is None and house.lock == HOUSE_LOCK_LOCKED:
                frames_to_lock = ((house.server_time_ns - offset_ns) / 1e9 - zero_s - LEAD_S) * fps
            # The line that it has locked to takes over a moment later.
            if frames_to_lock is not None and (errors_ms or house.timecode in starts_s):
                true_s = zero_s + (LEAD_S + starts_s.get(house.timecode, numpy.inf) - cut_s) / SPEED
                errors_ms[house.timecode] = abs((house.frame_start_ns - offset_ns) / 1e9 - true_s) * 1e3
            time.sleep(0.01 if errors_ms else 0.002)
    assert errors_ms, f"it never locked: {reader.lines}"
    return frames_to_lock, list(errors_ms.values())


def main():
    seconds = float(sys.argv[1]) if len(sys.argv) > 1 else 8
    print(f"{'RATE':10}{'SIGNAL':18}{'FRAMES_TO_LOCK':>15}{'P99_MS':>9}{'WORST_MS':>10}")
    for rate, separator in KINDS:
        for fault, (gain, noise) in FAULTS.items():
            frames, errors_ms = measure(rate, separator, gain, noise, seconds)
            print(f"{rate + ' DF' * (separator == ';'):10}{fault:18}{frames:15.1f}"
                  f"{numpy.percentile(errors_ms, 99):9.3f}{max(errors_ms):10.3f}", flush=True)


if __name__ == "__main__":
    main()
