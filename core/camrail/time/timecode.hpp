#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "camrail/time/frame_rate.hpp"

namespace camrail {

/// Labels a source's frames with SMPTE timecode.
class Timecode {
 public:
  /// `start` is the label of frame 0, and says whether labels are dropped; empty is "00:00:00:00".
  /// Throws `std::invalid_argument`, worded to follow a field's name.
  explicit Timecode(FrameRate rate, std::string_view start = {});

  FrameRate rate() const noexcept { return rate_; }

  /// How many frames after midnight frame 0 is.
  std::int64_t first_frame() const noexcept { return start_; }
  bool drops_frames() const noexcept { return drop_frame_; }

  std::int64_t frames_per_day() const noexcept;

  /// Wraps at 24 hours.
  std::string label(std::int64_t frame) const;

  /// The same with no allocation: as much as fits in `out`, and a zero byte.
  void write_label(std::int64_t frame, std::span<char> out) const;

  /// The frame with that label, within 12 hours of frame 0 either way. Drop-frame labels may be written
  /// with ":" too. Throws as the constructor does.
  std::int64_t frame(std::string_view label) const;

  bool operator==(const Timecode&) const = default;

 private:
  std::int64_t labels_per_second() const noexcept;
  std::int64_t dropped_per_minute() const noexcept;
  std::int64_t frames_in_minutes(std::int64_t minutes) const noexcept;
  std::int64_t since_midnight(std::string_view label) const;

  FrameRate rate_;
  bool drop_frame_ = false;
  std::int64_t start_ = 0;
};

}  // namespace camrail
