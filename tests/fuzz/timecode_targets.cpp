// House timecode: a WAV stream of LTC, and raw MIDI, on their way to timed frames.

#include <ltc.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "camrail/rail/invalid_input.hpp"
#include "server/inputs/timecode/signal.hpp"
#include "server/inputs/timecode/wav_stream.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/fuzz/target.hpp"

namespace camrail::fuzz {
namespace {

/// Gives the input in pieces whose size follows from its length, each a millisecond after the last.
class Pipe final : public timecode::ByteSource, public Clock {
 public:
  explicit Pipe(std::string_view input) : rest_(input), step_(1 + input.size() % 251) {}

  bool read(std::vector<std::uint8_t>& bytes, std::chrono::milliseconds /*timeout*/) override {
    const std::string_view piece = rest_.substr(0, step_);
    rest_.remove_prefix(piece.size());
    bytes.assign(piece.begin(), piece.end());
    now_ns_ += 1'000'000;
    return !piece.empty();
  }

  std::int64_t now_ns() const noexcept override { return now_ns_; }

 private:
  std::string_view rest_;
  std::size_t step_;
  std::int64_t now_ns_ = 0;
};

/// As `camrail timecode` takes it. Returns whether it had a frame.
bool play(timecode::Signal& signal) {
  timecode::Pacer pacer;
  bool found = false;
  try {
    for (bool ended = false; !ended;) {
      const timecode::Reading reading = signal.read({}, std::nullopt);
      ended = reading.ended;
      pacer.add(reading);
    }
  } catch (const std::runtime_error& failure) {
    check_refusal(InvalidInput("", failure.what()));
    return false;
  }
  for (std::int64_t now_ns = kNanosPerSecond; !pacer.finished(); now_ns += kNanosPerSecond) {
    for (const timecode::SignalFrame& frame : pacer.take(now_ns)) {
      require(frame.start_ns && std::isfinite(frame.start_s), "a frame has no time");
      const std::string label = frame.timecode.label(0);
      require(Timecode(frame.timecode.rate(), label).label(0) == label, "a label does not read back");
      found = true;
    }
  }
  if (!found) check_refusal(InvalidInput("", signal.diagnosis()));
  return found;
}

bool run_ltc(std::string_view input) {
  auto pipe = std::make_unique<Pipe>(input);
  const Clock& clock = *pipe;
  return play(*timecode::ltc_signal(timecode::wav_stream(std::move(pipe), "it"), 1, "it", clock));
}

bool run_mtc(std::string_view input) {
  auto pipe = std::make_unique<Pipe>(input);
  const Clock& clock = *pipe;
  return play(*timecode::mtc_signal(std::move(pipe), "it", clock));
}

/// Seven frames fit libFuzzer's 4,096 bytes at this rate, in 8-bit mono.
std::vector<std::string> ltc_seeds() {
  using namespace std::string_literals;
  constexpr double kSampleRate = 12'000;
  std::string wav = "RIFF\xff\xff\xff\x7fWAVEfmt \x10\0\0\0\1\0\1\0\xe0\x2e\0\0\xe0\x2e\0\0\1\0\x08\0"s +
                    "data\xff\xff\xff\x7f";
  LTCEncoder* encoder = ltc_encoder_create(kSampleRate, 25, LTC_TV_625_50, 0);
  SMPTETimecode start{"+0000", 0, 1, 1, 23, 59, 59, 21};
  ltc_encoder_set_timecode(encoder, &start);
  for (int frame = 0; frame < 7; ++frame) {
    ltc_encoder_encode_frame(encoder);
    ltcsnd_sample_t* samples = nullptr;
    const int count = ltc_encoder_get_bufferptr(encoder, &samples, 1);
    wav.append(samples, samples + count);
    ltc_encoder_inc_timecode(encoder);
  }
  ltc_encoder_free(encoder);
  return {wav};
}

std::vector<std::string> mtc_seeds() {
  const std::string full_frame = "\xf0\x7f\x7f\1\1\x21\2\3\4\xf7";
  std::string running;
  for (int frame = 0; frame < 8; frame += 2) {
    int piece = 0;
    for (const int nibble : {frame, 0, 3, 0, 2, 0, 1, 2})
      running += {'\xf1', static_cast<char>(piece++ * 16 + nibble)};
  }
  return {full_frame, running, full_frame + "\x90\x40\x40" + running};
}

}  // namespace

std::vector<Target> timecode_targets() {
  return {{"ltc", run_ltc, ltc_seeds, nullptr}, {"mtc", run_mtc, mtc_seeds, nullptr}};
}

}  // namespace camrail::fuzz
