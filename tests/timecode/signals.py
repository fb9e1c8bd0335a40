"""LTC from libltc's own encoder, MTC, and a reader that is fed them as a live writer would."""

import ctypes
import struct
import subprocess
import threading
import time
from fractions import Fraction

import numpy

from tests.support.daemon import BUILD, TIMEOUT_S

SAMPLE_RATE = 48000
RATES = {"23.976": Fraction(24000, 1001), "24": Fraction(24), "25": Fraction(25),
         "29.97": Fraction(30000, 1001), "30": Fraction(30)}


def ltc(rate, start, frames):
    """The samples, from -1 to 1, and the time at which each label starts. A ";" in `start` is drop-frame."""
    library = ctypes.CDLL("libltc.so.11")
    library.ltc_encoder_create.restype = ctypes.c_void_p
    library.ltc_encoder_create.argtypes = [ctypes.c_double, ctypes.c_double, ctypes.c_int, ctypes.c_int]
    encoder = ctypes.c_void_p(library.ltc_encoder_create(SAMPLE_RATE, float(RATES[rate]), 0, 0))
    library.ltc_encoder_set_volume(encoder, ctypes.c_double(0))
    # An LTCFrame, whose bit 10 is the drop-frame flag; then an SMPTETimecode, which ends with the label.
    word = (ctypes.c_ubyte * 12)()
    library.ltc_encoder_get_frame(encoder, word)
    word[1] = 4 * (";" in start)
    library.ltc_encoder_set_frame(encoder, word)
    label = (ctypes.c_ubyte * 13)(*b"+0000\0", 0, 1, 1, *map(int, start.replace(";", ":").split(":")))
    library.ltc_encoder_set_timecode(encoder, label)
    sound, starts_s, buffer = bytearray(), {}, ctypes.create_string_buffer(SAMPLE_RATE)
    for frame in range(frames):
        library.ltc_encoder_get_timecode(encoder, label)
        text = "{:02}:{:02}:{:02}{}{:02}".format(*label[9:12], start[8], label[12])
        starts_s[text] = float(frame / RATES[rate])
        library.ltc_encoder_encode_frame(encoder)
        count = library.ltc_encoder_copy_buffer(encoder, buffer)
        sound += buffer[:count]
        library.ltc_encoder_inc_timecode(encoder)
    library.ltc_encoder_free(encoder)
    return (numpy.frombuffer(sound, numpy.uint8) - 128.0) / 127, starts_s


def silence(seconds):
    return numpy.zeros(round(seconds * SAMPLE_RATE))


def pcm(*channels):
    return (numpy.clip(numpy.column_stack(channels), -1, 1) * 32767).round().astype("<i2").tobytes()


def wav_header(channels=1):
    """With no true length, as a live writer's has none."""
    return struct.pack("<4sI8sIHHIIHH4sI", b"RIFF", 0x80000024, b"WAVEfmt ", 16, 1, channels, SAMPLE_RATE,
                       SAMPLE_RATE * 2 * channels, 2 * channels, 16, b"data", 0x80000000)


def live_wav(samples, block=240):
    """Each block of a WAV stream, after the time at which its last sample has been captured."""
    yield 0, wav_header()
    sound = pcm(samples)
    for end in range(block, len(samples) + 1, block):
        yield end / SAMPLE_RATE, sound[2 * (end - block):2 * end]


def live_mtc(hours, frames):
    """Each quarter frame at 25 fps from the start of an hour, after its time."""
    for quarter in range(4 * frames):
        second, frame = divmod(quarter // 8 * 2, 25)
        piece = quarter % 8
        byte = (frame, second % 60, second // 60, 0x20 | hours)[piece // 2]
        yield quarter / 100, bytes([0xF1, piece << 4 | byte >> piece % 2 * 4 & 15])


class Reader:
    """`camrail timecode` on a pipe, for the span of a `with`. `lines` has all that it printed."""

    def __init__(self, url, *options, **process_options):
        self.process = subprocess.Popen([BUILD / "camrail", "timecode", "--server", url, *options], bufsize=0,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        stderr=subprocess.STDOUT, **process_options)
        self.lines = []
        self._leaving = threading.Event()
        self._threads = []
        self._start(lambda: self.lines.extend(line.decode() for line in self.process.stdout))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._leaving.set()
        self.process.kill()
        for thread in self._threads:
            thread.join()
        self.process.__exit__(None, None, None)

    def _start(self, work):
        self._threads.append(threading.Thread(target=work))
        self._threads[-1].start()

    def play(self, blocks, speed=1):
        """Starts to write each block at its time. Returns when time 0 is, by `time.monotonic`."""
        start_s = time.monotonic() + 0.02

        def write():
            for at_s, block in blocks:
                if self._leaving.wait(start_s + at_s / speed - time.monotonic()):
                    return
                try:
                    self.process.stdin.write(block)
                except BrokenPipeError:
                    return

        self._start(write)
        return start_s

    def said(self, words):
        return any(words in line for line in self.lines)

    def wait(self):
        """Its exit status."""
        status = self.process.wait(TIMEOUT_S)
        self._threads[0].join()
        return status
