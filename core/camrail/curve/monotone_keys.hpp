#pragma once

#include <optional>
#include <vector>

#include "camrail/curve/cubic.hpp"
#include "camrail/curve/piecewise_cubic.hpp"

namespace camrail {

struct Key {
  /// A distance or a time, from 0 up.
  double place = 0;
  double value = 0;
};

struct VectorKey {
  double place = 0;
  Vec3 value{};
};

/// The slope at a key between two mean slopes, with which neither cubic overshoots. `share_after` is the
/// second interval's share of the two.
double monotone_slope(double arriving, double leaving, double share_after) noexcept;

/// `monotone_slope` of the two speeds, times the mean of the two directions. So it is the same along a line,
/// and does not depend on the axes.
Vec3 steady_velocity(const Vec3& arriving, const Vec3& leaving, double share_after) noexcept;

/// Joins keys, which are in order, by cubics with a continuous slope that never overshoot (Fritsch and
/// Butland's weighted harmonic mean). It is flat at the outer keys and constant beyond them or, given a
/// `period`, joins the last key to the first. Of keys in one place the first counts. No keys give zero.
PiecewiseCubic join_keys(std::vector<Key> keys, std::optional<double> period);

/// As `join_keys`, for a moving point, with `steady_velocity` at the keys. Immutable.
class KeyedPath {
 public:
  KeyedPath(std::vector<VectorKey> keys, std::optional<double> period);

  /// Constant time, no allocation. Only for a path with keys.
  Vec3 at(double x) const noexcept {
    const std::size_t i = index_.find(x);
    return cells_[i].at(std::max(x - index_.start(i), 0.0));
  }

  std::size_t size() const noexcept { return cells_.size(); }
  double start(std::size_t i) const noexcept { return index_.start(i); }
  std::size_t memory_bytes() const noexcept;

 private:
  BucketIndex index_;
  std::vector<Cubic> cells_;
};

}  // namespace camrail
