#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace camrail::importing {

/// Enough for a matrix.
using Numbers = std::array<double, 16>;

/// Some of a property's numbers over time.
struct Track {
  /// How a key leads to the next.
  enum class Way : std::uint8_t { kLinear, kStep, kStepAhead, kCubic };

  /// It drives `width` of the numbers, from `first` on.
  std::size_t first = 0;
  std::size_t width = 1;
  /// Whether they are a quaternion, which turns the short way.
  bool is_rotation = false;
  /// One or more, increasing, and one way for each.
  std::vector<double> times_s{};
  std::vector<Way> ways{};
  /// `width` for each key. The slopes are for a second, and are needed only beside a cubic.
  std::vector<double> values{};
  std::vector<double> arriving{};
  std::vector<double> leaving{};
  /// For each key, the shares of the time to the next that the two handles between them take. Empty: thirds.
  std::vector<std::array<double, 2>> weights{};

  /// Sets its numbers, which are constant beyond the outer keys. At a step, they are what follows it.
  void write(double time_s, Numbers& numbers) const;

  enum class Change { kNone, kRecorded, kKeyed };

  /// How it changes around this time. It is recorded if it has linear keys no more than `frame_s` apart.
  Change change_at(double time_s, double frame_s) const;

  /// Whether it jumps on reaching or on leaving that key.
  bool steps_at(std::size_t key) const;

  /// Refuses keys that are out of order or not finite, and takes a line that lasts an instant for a step.
  void settle();
};

/// A part of a node or of a lens, which may be animated.
struct Property {
  /// Where no track says otherwise.
  Numbers still{};
  std::vector<Track> tracks{};

  Numbers at(double time_s) const;

  /// Programs write a lone key at any time for what never changes, so one of those only sets `still`.
  void add(Track track);
};

/// Single precision misses a frame's time by a little, which could lose the last frame or delay a step by
/// one. If all keys are as near as it allows to the frames of a usual rate, this puts them exactly there.
void snap_to_frames(std::span<Track* const> tracks);

}  // namespace camrail::importing
