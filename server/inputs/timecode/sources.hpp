#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

namespace camrail::timecode {

// Where a signal comes from. `read` waits up to `timeout`, replaces its output with what there is, which may
// be nothing, and returns false at the end. Failures are `std::runtime_error`, worded for the user.

class ByteSource {
 public:
  virtual ~ByteSource() = default;
  virtual bool read(std::vector<std::uint8_t>& bytes, std::chrono::milliseconds timeout) = 0;
};

struct Sound {
  int sample_rate = 0;
  int channels = 0;
  /// Interleaved, from -1 to 1.
  std::vector<float> samples{};
  /// How many samples of each channel have been captured since the last of these.
  std::int64_t behind = 0;
};

class SoundSource {
 public:
  virtual ~SoundSource() = default;
  virtual bool read(Sound& sound, std::chrono::milliseconds timeout) = 0;
};

}  // namespace camrail::timecode
