#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "camrail/playback/house_mark.hpp"

namespace camrail {

/// House time as a formula of server time, after `from_ns` and until the next line's. The house has a clock
/// of its own, whose ticks are the edges of its frames. That clock runs on through a jump or a stop; only the
/// labels change.
struct HouseLine {
  /// How long a correction takes.
  static constexpr std::int64_t kSlewNs = 500'000'000;

  Timecode labels;
  std::int64_t from_ns = 0;
  /// The house's clock then.
  std::int64_t house_ns = 0;
  /// Its speed, less 1.
  double drift = 0;
  /// What it gains besides, evenly over `kSlewNs`.
  double gain_ns = 0;
  /// The frame at the house's tick 0, counted from midnight.
  std::int64_t first_frame = 0;
  /// The frame that it has stopped on, if it has.
  std::optional<std::int64_t> held{};

  /// It never goes back.
  std::int64_t house_at(std::int64_t server_ns) const noexcept;
  /// The first server time at which the house's clock has reached that.
  std::int64_t server_at(std::int64_t reached_ns) const noexcept;
  /// As if its correction were made already.
  std::int64_t settled_at(std::int64_t server_ns) const noexcept;

  std::int64_t frame_at(std::int64_t server_ns) const noexcept;

  /// Near that time, and settled.
  HouseMark mark(std::int64_t server_ns) const noexcept;
};

/// By `from_ns`. Empty where there is no house time.
using HouseLines = std::vector<HouseLine>;

/// The last that has begun by then, or else the first. `lines` is not empty.
const HouseLine& line_at(std::span<const HouseLine> lines, std::int64_t server_ns) noexcept;

/// It replaces any that do not begin before it.
void add_line(HouseLines& lines, const HouseLine& line);

/// Drops the lines that were over by then.
void forget_before(HouseLines& lines, std::int64_t server_ns);

}  // namespace camrail
