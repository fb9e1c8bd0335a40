#include <algorithm>
#include <utility>

#include "server/inputs/timecode/mtc_decoder.hpp"
#include "server/inputs/timecode/signal.hpp"

namespace camrail::timecode {
namespace {

class MtcSignal final : public Signal {
 public:
  MtcSignal(std::unique_ptr<ByteSource> source, std::string name, const Clock& clock)
      : source_(std::move(source)), name_(std::move(name)), clock_(clock) {}

  Reading read(std::chrono::milliseconds timeout, std::optional<FrameRate> expected) override {
    Reading reading{.ended = !source_->read(bytes_, timeout)};
    if (bytes_.empty()) return reading;
    reading.arrival_ns = clock_.now_ns();
    for (std::size_t i = 0; i < bytes_.size() && start_.size() < 4; ++i)
      start_ += static_cast<char>(bytes_[i]);
    decoder_.add(bytes_, *reading.arrival_ns, expected, reading.frames);
    reading.position_s = decoder_.position_s();
    return reading;
  }

  std::string diagnosis() const override {
    if (start_ == "RIFF") return name_ + " is audio, not MIDI; give it to --ltc";
    if (start_ == "MThd")
      return name_ + " is a standard MIDI file; give raw MIDI, as `amidi --receive` saves it";
    return name_ + " has no MIDI timecode; turn on MTC at the sender, which is not MIDI clock, and roll it";
  }

 private:
  std::unique_ptr<ByteSource> source_;
  std::string name_;
  const Clock& clock_;
  std::vector<std::uint8_t> bytes_;
  /// The first bytes, which tell a file of another kind.
  std::string start_;
  MtcDecoder decoder_;
};

}  // namespace

std::unique_ptr<Signal> mtc_signal(std::unique_ptr<ByteSource> source, std::string name, const Clock& clock) {
  return std::make_unique<MtcSignal>(std::move(source), std::move(name), clock);
}

}  // namespace camrail::timecode
