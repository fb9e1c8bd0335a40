#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "camrail/rail/rail.hpp"

namespace camrail {

/// A time over which a rail's motion has one formula, within one span of its curve.
struct Cell {
  double from_s = 0;
  double to_s = 0;
  /// In a sequence: when the rail's own time would have been 0.
  double origin_s = 0;
  std::uint32_t span = 0;
  /// Whether the curvature has a bound, or the camera rests where it has none.
  bool bounded = true;
  /// Whether it starts as the camera sweeps through such a place.
  bool after_stop = false;
};

/// One pass, with each phase of the timing in `parts`. Throws `InvalidInput` if it shakes too often.
std::vector<Cell> cells_of(const Rail::Baked& rail, int parts);

/// Those of `pass` from `from_s` to `to_s` of a sequence, in which the rail's time 0 is `origin_s` and it
/// runs at `rate`, round its laps if it is `closed`. It takes them from `spare`, and throws `InvalidInput`
/// past that.
std::vector<Cell> cells_between(std::span<const Cell> pass, bool closed, double origin_s, double rate,
                                double from_s, double to_s, std::size_t& spare);

}  // namespace camrail
