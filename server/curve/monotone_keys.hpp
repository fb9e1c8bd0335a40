#pragma once

#include <optional>
#include <vector>

#include "camrail/curve/piecewise_cubic.hpp"

namespace camrail {

struct Key {
  /// A distance or a time, from 0 up.
  double place = 0;
  double value = 0;
};

/// Joins keys, which are in order, by cubics with a continuous slope that never overshoot (Fritsch and
/// Butland's weighted harmonic mean). It is flat at the outer keys and constant beyond them or, given a
/// `period`, joins the last key to the first. Of keys in one place the first counts. No keys give zero.
PiecewiseCubic join_keys(std::vector<Key> keys, std::optional<double> period);

}  // namespace camrail
