"""`camrail timecode` with the real daemon, and LTC from libltc's encoder."""

import json
import os
import signal
import tempfile
import unittest
from pathlib import Path

import numpy

from tests.support.connections import until
from tests.support.daemon import BUILD, Daemon, run
from tests.timecode.signals import Reader, live_mtc, live_wav, ltc, pcm, silence, wav_header


def house(daemon):
    return json.loads(daemon.camrail("timecode", "--format", "json"))


class TimecodeTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def wav(self, *channels):
        path = self.folder / "sound.wav"
        path.write_bytes(wav_header(len(channels)) + pcm(*channels))
        return path

    def reader(self, daemon, *options, **process_options):
        reader = self.enterContext(Reader(daemon.url("tcp"), *options, **process_options))
        self.addCleanup(lambda: print(*reader.lines, sep="", end=""))
        return reader

    def assert_refused(self, daemon, words, *options, status=1):
        result = run(BUILD / "camrail", "timecode", "--server", daemon.url("tcp"), *options)
        self.assertEqual(result.returncode, status, result.stderr)
        self.assertIn(words, result.stderr)

    def test_locks_freewheels_and_follows_a_jump(self):
        daemon = self.enterContext(Daemon("--house-fps", "25"))
        self.assertRegex(daemon.camrail("timecode"),
                         r"^\d\d:\d\d:\d\d:\d\d\ntime of day, internal, 25 fps\n$")
        reader = self.reader(daemon, "--ltc", "-")
        until(lambda: reader.said("time of day"))
        first, second = ltc("25", "10:00:00:00", 60)[0], ltc("25", "15:30:00:00", 750)[0]
        first[38400:76800] = 0
        reader.play(live_wav(numpy.concatenate([first, second]) * -0.01))
        until(lambda: reader.said("15:30:"))
        self.assertRegex("".join(reader.lines),
                         r"(?s)10:00:0\S+  LTC from standard input, locked, 25 fps\n"
                         r".*freewheeling.*15:30:.*locked")
        self.assertGreaterEqual(int(house(daemon)["jumps"]), 1)
        reader.process.send_signal(signal.SIGINT)
        self.assertEqual(reader.wait(), 0)

    def test_plays_a_file_in_real_time_and_stops_after_the_freewheel(self):
        daemon = self.enterContext(Daemon())
        sound = ltc("29.97", "01:00:59;15", 30)[0] / 2
        path = self.wav(sound * 0, sound)
        printed = daemon.camrail("timecode", "--ltc", path, "--channel", "2", "--freewheel", "0.5")
        self.assertRegex(printed, r"^01:0\S+  LTC from .*sound.wav, locked, 29.97 fps drop-frame\n")
        label, state = daemon.camrail("timecode").splitlines()
        self.assertIn("stopped", state)
        self.assertTrue("01:01:00;29" <= label < "01:02", label)

    def test_paces_a_pipe_that_is_filled_at_once_and_measures_its_rate(self):
        daemon = self.enterContext(Daemon())
        reader = self.reader(daemon, "--ltc", "-")
        reader.play([(0, wav_header() + pcm(ltc("23.976", "05:00:00:00", 24 * 120)[0] / 2))])
        until(lambda: reader.said("locked, 23.976 fps"))
        self.assertLess(house(daemon)["timecode"], "05:01")

    def test_follows_mtc_through_a_restart_and_a_locate(self):
        daemon = self.enterContext(Daemon())
        os.mkfifo(fifo := self.folder / "midi")
        with Reader(daemon.url("tcp"), "--mtc", fifo) as reader, open(fifo, "wb", buffering=0) as midi:
            midi.write(bytes.fromhex("F0 7F 7F 01 01 21 1E 23 14 F7"))
            until(lambda: reader.said("01:30:35:20  MTC from"))
            self.assertIn("stopped", daemon.camrail("timecode"))
        reader = self.reader(daemon, "--mtc", "-")
        reader.play(live_mtc(7, 1500))
        until(lambda: reader.said("MTC from standard input, locked, 25 fps"))
        self.assertRegex(house(daemon)["timecode"], "^07:00")
        daemon.crash(same_ports=True)
        until(lambda: reader.said("trying again") and reader.said("connected to"))
        until(lambda: "locked" in run(BUILD / "camrail", "timecode", "--server", daemon.url("tcp")).stdout)

    def test_stands_by_for_another_reader(self):
        daemon = self.enterContext(Daemon())
        first = self.reader(daemon, "--mtc", "-")
        first.play(live_mtc(1, 1500))
        until(lambda: first.said("locked"))
        second = self.reader(daemon, "--ltc", self.wav(ltc("25", "02:00:00:00", 1500)[0] / 2))
        until(lambda: second.said("standing by"))
        first.process.terminate()
        self.assertEqual(first.wait(), 0)
        until(lambda: second.said("taking over") and second.said("sound.wav, locked"))

    def test_captures_through_alsa(self):
        """ALSA's own file plug-in stands in for a card."""
        sound = ltc("30", "03:00:00:00", 900)[0] / 2
        (self.folder / "in.raw").write_bytes(pcm(sound * 0, sound))
        (self.folder / "alsa.conf").write_text(f"""pcm.desk {{
            type file  slave.pcm {{ type null }}  hint.show on
            file "/dev/null"  infile "{self.folder}/in.raw"
        }}""")
        environment = {**os.environ, "ALSA_CONFIG_PATH": str(self.folder / "alsa.conf")}
        daemon = self.enterContext(Daemon())
        reader = self.reader(daemon, "--ltc", "desk", "--channel", "2", env=environment)
        until(lambda: reader.said("LTC from desk, locked, 30 fps"))
        missing = self.reader(daemon, "--ltc", "dusk", env=environment)
        self.assertEqual(missing.wait(), 1)
        self.assertRegex(missing.lines[0], "cannot open the sound input dusk .* one of: desk")

    def test_says_what_to_do_with_what_it_cannot_follow(self):
        sound = ltc("25", "10:00:00:00", 10)[0] / 2
        with Daemon() as daemon:
            self.assert_refused(daemon, "--house-fps")
            self.assert_refused(daemon, "cannot open the MIDI input hw:31", "--mtc", "hw:31")
            self.assert_refused(daemon, "No such file", "--ltc", self.folder / "missing.wav")
            self.assert_refused(daemon, "is not WAV audio; give a WAV", "--ltc", __file__)
            self.assert_refused(daemon, "is silent; start the generator", "--ltc", self.wav(silence(0.5)))
            tone = numpy.sin(numpy.arange(24000) / 8) / 10
            self.assert_refused(daemon, "at -20 dBFS, but it is not LTC", "--ltc", self.wav(tone))
            path = self.wav(sound * 0, sound)
            self.assert_refused(daemon, "give --channel 2", "--ltc", path)
            self.assert_refused(daemon, "has no channel 3", "--ltc", path, "--channel", "3")
            self.assert_refused(daemon, "give it to --ltc", "--mtc", path)
            self.assert_refused(daemon, "not at the 24 fps of --fps", "--ltc", self.wav(sound), "--fps", "24")
            self.assert_refused(daemon, "not both", "--ltc", "-", "--mtc", "-", status=2)
        with Daemon("--house-fps", "30") as daemon:
            self.assert_refused(daemon, "--house-fps 25", "--ltc", self.wav(sound))
            self.assertIn("time of day", daemon.camrail("timecode"))


if __name__ == "__main__":
    unittest.main()
