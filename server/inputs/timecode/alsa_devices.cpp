#include "server/inputs/timecode/alsa_devices.hpp"

#include <alsa/asoundlib.h>
#include <fmt/format.h>
#include <poll.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace camrail::timecode {
namespace {

/// ALSA would print lines about its own configuration before ours.
void say_nothing(const char* /*file*/, int /*line*/, const char* /*function*/, int /*error*/,
                 const char* /*format*/, ...) {}

std::string hint_text(const void* hint, const char* id) {
  const std::unique_ptr<char, void (*)(void*)> text(snd_device_name_get_hint(hint, id), std::free);
  return text ? text.get() : "";
}

/// `interface` is "pcm" or "rawmidi".
std::vector<std::string> input_names(const char* interface) {
  std::vector<std::string> names;
  void** hints = nullptr;
  if (snd_device_name_hint(-1, interface, &hints) < 0) return names;
  for (void** hint = hints; *hint != nullptr; ++hint) {
    std::string name = hint_text(*hint, "NAME");
    // With no IOID it goes both ways.
    if (name != "null" && hint_text(*hint, "IOID") != "Output") names.push_back(std::move(name));
  }
  snd_device_name_free_hint(hints);
  return names;
}

[[noreturn]] void refuse_device(std::string_view kind, const char* interface, const std::string& device,
                                int error) {
  std::string advice = "this machine has none, so plug one in, or give a file or a pipe";
  if (error == -EBUSY) {
    advice = "stop the program that has it";
  } else if (error == -EACCES) {
    advice = "join the group audio";
  } else if (const auto names = input_names(interface); !names.empty()) {
    advice = fmt::format("give a file, a pipe or one of: {}", fmt::join(names, "  "));
  }
  throw std::runtime_error(
      fmt::format("cannot open the {} input {} ({}); {}", kind, device, snd_strerror(error), advice));
}

[[noreturn]] void lose_device(const std::string& device, long error) {
  throw std::runtime_error(fmt::format("lost {} ({}); check its cable, and start this again", device,
                                       snd_strerror(static_cast<int>(error))));
}

class Capture final : public SoundSource {
 public:
  Capture(std::string device, int channels)
      : device_(std::move(device)), channels_(static_cast<unsigned>(channels)) {
    snd_pcm_t* pcm = nullptr;
    const int opened = snd_pcm_open(&pcm, device_.c_str(), SND_PCM_STREAM_CAPTURE, SND_PCM_NONBLOCK);
    if (opened < 0) refuse_device("sound", "pcm", device_, opened);
    pcm_.reset(pcm);
    configure();
  }

  bool read(Sound& sound, std::chrono::milliseconds timeout) override {
    sound.samples.clear();
    // At first, and after an overrun.
    if (snd_pcm_state(pcm_.get()) == SND_PCM_STATE_PREPARED) survive(snd_pcm_start(pcm_.get()));
    if (survive(snd_pcm_wait(pcm_.get(), static_cast<int>(timeout.count()))) == 0) return true;
    if (wide_) {
      read_as(wide_samples_, 0x1p-31F, sound);
    } else {
      read_as(narrow_samples_, 0x1p-15F, sound);
    }
    snd_pcm_sframes_t delay = 0;
    sound.behind = snd_pcm_delay(pcm_.get(), &delay) < 0 ? 0 : std::max<snd_pcm_sframes_t>(delay, 0);
    sound.sample_rate = static_cast<int>(rate_);
    sound.channels = static_cast<int>(channels_);
    return true;
  }

 private:
  void configure() {
    const auto must = [&](int result) {
      if (result >= 0) return;
      throw std::runtime_error(
          fmt::format("{} cannot capture 16 or 32 bits ({}); name it with plughw: in place of hw:", device_,
                      snd_strerror(result)));
    };
    snd_pcm_hw_params_t* wanted = nullptr;
    must(snd_pcm_hw_params_malloc(&wanted));
    const std::unique_ptr<snd_pcm_hw_params_t, void (*)(snd_pcm_hw_params_t*)> owner(wanted,
                                                                                     snd_pcm_hw_params_free);
    snd_pcm_t* pcm = pcm_.get();
    must(snd_pcm_hw_params_any(pcm, wanted));
    must(snd_pcm_hw_params_set_access(pcm, wanted, SND_PCM_ACCESS_RW_INTERLEAVED));
    wide_ = snd_pcm_hw_params_test_format(pcm, wanted, SND_PCM_FORMAT_S16) < 0;
    must(snd_pcm_hw_params_set_format(pcm, wanted, wide_ ? SND_PCM_FORMAT_S32 : SND_PCM_FORMAT_S16));
    must(snd_pcm_hw_params_set_channels_near(pcm, wanted, &channels_));
    must(snd_pcm_hw_params_set_rate_near(pcm, wanted, &rate_, nullptr));
    // Short periods get a frame out soon, and a long buffer outlasts a busy machine.
    unsigned period_us = 5000;
    unsigned buffer_us = 500'000;
    must(snd_pcm_hw_params_set_period_time_near(pcm, wanted, &period_us, nullptr));
    must(snd_pcm_hw_params_set_buffer_time_near(pcm, wanted, &buffer_us, nullptr));
    must(snd_pcm_hw_params(pcm, wanted));
  }

  template <typename Sample>
  void read_as(std::vector<Sample>& buffer, float scale, Sound& sound) {
    constexpr snd_pcm_uframes_t kMostFrames = 4096;
    buffer.assign(kMostFrames * channels_, 0);
    buffer.resize(survive(snd_pcm_readi(pcm_.get(), buffer.data(), kMostFrames)) * channels_);
    for (const Sample sample : buffer) sound.samples.push_back(static_cast<float>(sample) * scale);
  }

  /// A call's result, or 0 after a fault that capture can go on from.
  std::size_t survive(long result) {
    if (result >= 0) return static_cast<std::size_t>(result);
    if (result != -EAGAIN && snd_pcm_recover(pcm_.get(), static_cast<int>(result), /*silent=*/1) < 0)
      lose_device(device_, result);
    return 0;
  }

  std::string device_;
  unsigned channels_;
  unsigned rate_ = 48'000;
  bool wide_ = false;
  std::vector<std::int16_t> narrow_samples_;
  std::vector<std::int32_t> wide_samples_;
  std::unique_ptr<snd_pcm_t, int (*)(snd_pcm_t*)> pcm_{nullptr, snd_pcm_close};
};

class MidiInput final : public ByteSource {
 public:
  explicit MidiInput(std::string device) : device_(std::move(device)) {
    snd_rawmidi_t* midi = nullptr;
    const int opened = snd_rawmidi_open(&midi, nullptr, device_.c_str(), SND_RAWMIDI_NONBLOCK);
    if (opened < 0) refuse_device("MIDI", "rawmidi", device_, opened);
    midi_.reset(midi);
    waits_.resize(static_cast<std::size_t>(std::max(snd_rawmidi_poll_descriptors_count(midi), 0)));
    snd_rawmidi_poll_descriptors(midi, waits_.data(), static_cast<unsigned>(waits_.size()));
  }

  bool read(std::vector<std::uint8_t>& bytes, std::chrono::milliseconds timeout) override {
    constexpr std::size_t kMostBytes = 4096;
    ::poll(waits_.data(), waits_.size(), static_cast<int>(timeout.count()));
    // Even with nothing to read, as the first read is what starts the input.
    bytes.resize(kMostBytes);
    const ssize_t count = snd_rawmidi_read(midi_.get(), bytes.data(), bytes.size());
    if (count < 0 && count != -EAGAIN && count != -EINTR) lose_device(device_, count);
    bytes.resize(count < 0 ? 0 : static_cast<std::size_t>(count));
    return true;
  }

 private:
  std::string device_;
  std::vector<pollfd> waits_;
  std::unique_ptr<snd_rawmidi_t, int (*)(snd_rawmidi_t*)> midi_{nullptr, snd_rawmidi_close};
};

}  // namespace

std::unique_ptr<SoundSource> open_capture(const std::string& device, int channels) {
  snd_lib_error_set_handler(say_nothing);
  return std::make_unique<Capture>(device, channels);
}

std::unique_ptr<ByteSource> open_midi(const std::string& device) {
  snd_lib_error_set_handler(say_nothing);
  return std::make_unique<MidiInput>(device);
}

}  // namespace camrail::timecode
