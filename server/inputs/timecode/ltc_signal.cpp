#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "server/inputs/timecode/ltc_rate.hpp"
#include "server/inputs/timecode/signal.hpp"

namespace camrail::timecode {
namespace {

class LtcSignal final : public Signal {
 public:
  LtcSignal(std::unique_ptr<SoundSource> source, int channel, std::string name, const Clock& clock)
      : source_(std::move(source)),
        chosen_(static_cast<std::size_t>(channel) - 1),
        name_(std::move(name)),
        clock_(clock) {}

  Reading read(std::chrono::milliseconds timeout, std::optional<FrameRate> expected) override {
    Reading reading{.ended = !source_->read(sound_, timeout)};
    if (sound_.samples.empty()) return reading;
    reading.arrival_ns = clock_.now_ns();
    if (channels_.empty()) start();
    for (std::size_t index = 0; index < channels_.size(); ++index) {
      // Until there is timecode the others are read too, to say where it is.
      if (index == chosen_ || !found_) decode(index, expected, reading.frames);
    }
    found_ = found_ || !reading.frames.empty();
    count_ += static_cast<std::int64_t>(sound_.samples.size() / channels_.size());
    reading.position_s = static_cast<double>(count_ + sound_.behind) / sound_.sample_rate;
    return reading;
  }

  std::string diagnosis() const override {
    const std::string place =
        channels_.size() > 1 ? fmt::format("channel {} of {}", chosen_ + 1, name_) : name_;
    const auto best = std::ranges::max_element(channels_, {}, &Channel::words);
    constexpr int kMoreThanChance = 3;
    if (best != channels_.end() && best->words >= kMoreThanChance && &*best != &channels_[chosen_]) {
      return fmt::format("{0} has no LTC, but channel {1} has: give --channel {1}", place,
                         best - channels_.begin() + 1);
    }
    const float peak = channels_.empty() ? 0 : (channels_[chosen_].most - channels_[chosen_].least) / 2;
    constexpr float kSilent = 1e-3F;
    if (peak < kSilent)
      return fmt::format("{} is silent; start the generator, and check its cable and gain", place);
    return fmt::format("{} has sound, at {:.0f} dBFS, but it is not LTC; check what feeds it, and --channel",
                       place, 20 * std::log10(peak));
  }

 private:
  struct Channel {
    LtcDecoder decoder;
    std::int64_t words = 0;
    float least = 1;
    float most = -1;
  };

  void start() {
    if (chosen_ >= static_cast<std::size_t>(sound_.channels)) {
      throw std::runtime_error(
          fmt::format("{} has no channel {}; its last is {}", name_, chosen_ + 1, sound_.channels));
    }
    for (int i = 0; i < sound_.channels; ++i) channels_.push_back({LtcDecoder(sound_.sample_rate)});
    rate_.emplace(sound_.sample_rate);
  }

  void decode(std::size_t index, std::optional<FrameRate> expected, std::vector<SignalFrame>& frames) {
    Channel& channel = channels_[index];
    for (std::size_t at = index; at < sound_.samples.size(); at += channels_.size()) {
      const float sample = sound_.samples[at];
      channel.least = std::min(channel.least, sample);
      channel.most = std::max(channel.most, sample);
      const std::optional<LtcWord> word = channel.decoder.add(sample);
      if (!word) continue;
      ++channel.words;
      if (index == chosen_) rate_->add(*word, expected, frames);
    }
  }

  std::unique_ptr<SoundSource> source_;
  std::size_t chosen_;
  std::string name_;
  const Clock& clock_;
  Sound sound_;
  std::vector<Channel> channels_;
  std::optional<LtcRate> rate_;
  std::int64_t count_ = 0;
  bool found_ = false;
};

}  // namespace

std::unique_ptr<Signal> ltc_signal(std::unique_ptr<SoundSource> source, int channel, std::string name,
                                   const Clock& clock) {
  return std::make_unique<LtcSignal>(std::move(source), channel, std::move(name), clock);
}

}  // namespace camrail::timecode
