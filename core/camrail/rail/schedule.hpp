#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "camrail/curve/polynomial.hpp"
#include "camrail/rail/spec.hpp"

namespace camrail {

/// Times that are not equal differ by this much, which keeps every rate finite.
constexpr double kShortestTimeS = 1e-9;

/// A point on the curve, as its timing sees it.
struct Station {
  /// Its index in the spec.
  std::size_t point = 0;
  double distance_m = 0;
  std::optional<double> time_s{};
  double hold_s = 0;
  /// The segment that starts there.
  std::size_t knot = 0;
};

/// A time over which distance is one polynomial. A hold has no length.
struct Phase {
  double start_s = 0;
  double duration_s = 0;
  double start_m = 0;
  double length_m = 0;
  /// The share of the length by the share of the duration. It rises from 0 to 1.
  Polynomial<6> shape{0, 1};
  /// On a timed curve, in place of the shape: the segment whose parameter is that share. A hold has none.
  std::optional<std::uint32_t> segment{};
};

/// Phases in order, at least one. docs/shots.md defines their shapes.
struct Schedule {
  std::vector<Phase> phases;
  double duration_s = 0;
};

/// For valid stations whose last has a time. Gives a time to the others that wait. Throws `InvalidInput` if
/// holds leave no time to arrive.
Schedule schedule_by_times(std::span<Station> stations, bool closed);

/// For the valid stations of a timed curve.
Schedule schedule_by_segments(std::span<const Station> stations);

/// For a rail with no times that moves for `moving_s`. Throws `InvalidInput` if the ramps are longer.
Schedule schedule_by_pace(const TimingSpec& spec, std::span<const Station> stations, double length_m,
                          double moving_s, bool closed);

}  // namespace camrail
