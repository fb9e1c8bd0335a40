#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "camrail/time/clock.hpp"
#include "server/inputs/timecode/pacer.hpp"
#include "server/inputs/timecode/sources.hpp"

namespace camrail::timecode {

/// A source with its decoder. For one thread at a time.
class Signal {
 public:
  virtual ~Signal() = default;

  /// Waits up to `timeout`. `expected` is the rate to assume, where the signal leaves a doubt.
  virtual Reading read(std::chrono::milliseconds timeout, std::optional<FrameRate> expected) = 0;

  /// While it has given no frame: what came instead, and what the user should do.
  virtual std::string diagnosis() const = 0;
};

// `clock` stamps arrivals, and must outlive the signal. `name` is for messages.

/// `channel` counts from 1.
std::unique_ptr<Signal> ltc_signal(std::unique_ptr<SoundSource> source, int channel, std::string name,
                                   const Clock& clock);

std::unique_ptr<Signal> mtc_signal(std::unique_ptr<ByteSource> source, std::string name, const Clock& clock);

}  // namespace camrail::timecode
