#pragma once

#include <optional>

#include "camrail/time/timecode.hpp"

namespace camrail::timecode {

/// A label as a signal carries it, which need not be a possible one.
struct Label {
  int hours = 0;
  int minutes = 0;
  int seconds = 0;
  int frames = 0;
  bool drop_frame = false;

  bool operator==(const Label&) const = default;
};

/// The timecode whose frame 0 has `label`. Empty if `rate` has no such label.
std::optional<Timecode> starting_at(const Label& label, FrameRate rate);

/// 30 for 29.97.
int labels_per_second(FrameRate rate) noexcept;

/// `count` frames a second, or that times 1000/1001 if `slow`.
FrameRate rate_of(int count, bool slow) noexcept;

/// Whether a signal with `count` labels a second is the slow kind, going by the rate that is expected of it:
/// the same rate or a multiple. Empty if `expected` does not tell.
std::optional<bool> expected_slow(int count, std::optional<FrameRate> expected) noexcept;

}  // namespace camrail::timecode
