#pragma once

#include <cstdint>
#include <optional>

#include "camrail/time/timecode.hpp"

namespace camrail::timecode {

/// One frame of a signal. A position is seconds of signal since its start.
struct SignalFrame {
  /// Its frame 0 is this frame.
  Timecode timecode;
  double start_s = 0;
  /// The position by which all of it had been read.
  double known_s = 0;
  /// The signal stands here, or runs backwards.
  bool stopped = false;
  /// When it began, on the local clock. MIDI has it from the arrival of its bytes; `Pacer` gives it to all.
  std::optional<std::int64_t> start_ns{};
};

}  // namespace camrail::timecode
