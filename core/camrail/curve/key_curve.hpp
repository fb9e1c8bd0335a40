#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "camrail/curve/bucket_index.hpp"
#include "camrail/curve/curve_kind.hpp"
#include "camrail/curve/vec.hpp"

namespace camrail {

/// When and where on a rail.
struct Place {
  double time_s = 0;
  double distance_m = 0;
};

/// One pass of the rail that keys lie on.
struct KeyPass {
  KeyStyle style = KeyStyle::kEased;
  Place end{};
  bool closed = false;
};

template <typename Value>
struct Key {
  Place place{};
  Value value{};
};

/// What is counted from one key to the next: metres where the keys follow the camera's travel, else seconds.
struct KeyGap {
  KeyGap() = default;
  KeyGap(const KeyPass& pass, Place from, Place to) noexcept
      : by_distance(pass.style == KeyStyle::kTravel && to.distance_m > from.distance_m),
        origin(count(from)),
        width(count(to) - origin) {}

  double count(Place place) const noexcept { return by_distance ? place.distance_m : place.time_s; }
  double since(Place place) const noexcept { return std::max(count(place) - origin, 0.0); }

  bool by_distance = false;
  double origin = 0;
  double width = 0;
};

/// A gap, and the mean slope over it.
template <typename Value>
struct KeyStep {
  KeyGap gap{};
  Value slope{};
};

/// The slope at a key between two mean slopes, with which neither cubic overshoots (Fritsch and Butland's
/// weighted harmonic mean). `share_after` is the second interval's share of the two.
double monotone_slope(double arriving, double leaving, double share_after) noexcept;

/// That of the two speeds, times the mean of the two directions. So it is the same along a line, and does not
/// depend on the axes.
Vec3 monotone_slope(const Vec3& arriving, const Vec3& leaving, double share_after) noexcept;

/// The slope with which `own` leaves or reaches the key at `place`. `other` is across that key, or null.
template <typename Value>
Value key_slope(const KeyPass& pass, Place place, bool leaving, const KeyStep<Value>& own,
                const KeyStep<Value>* other) noexcept {
  if (other == nullptr) {
    // Within the rail, a start at full pace would be a jolt.
    const bool at_end = leaving ? own.gap.count(place) <= 0 : own.gap.count(place) >= own.gap.count(pass.end);
    return at_end && (own.gap.by_distance || pass.style == KeyStyle::kSteady) ? own.slope : Value{};
  }
  // There the camera comes to rest, and so does all that follows its travel.
  if (own.gap.by_distance != other->gap.by_distance) return own.gap.by_distance ? own.slope : Value{};
  const KeyStep<Value>& before = leaving ? *other : own;
  const KeyStep<Value>& after = leaving ? own : *other;
  return monotone_slope(before.slope, after.slope, after.gap.width / (before.gap.width + after.gap.width));
}

/// A number or a point that goes through its keys on cubics that never overshoot. It is constant beyond its
/// outer keys or, round a closed rail, joins the last to the first. Immutable.
template <typename Value>
class KeyCurve {
 public:
  KeyCurve() = default;

  /// `keys` are in order; of those at one time the first counts. Each lap adds `lap_rise` to them.
  KeyCurve(std::vector<Key<Value>> keys, const KeyPass& pass, Value lap_rise = {});

  bool empty() const noexcept { return cells_.empty(); }

  /// Constant time, no allocation. With no keys it is zero.
  Value at(Place place) const noexcept {
    if (cells_.empty()) return {};
    const Cell& cell = cells_[index_.find(place.time_s)];
    const double x = std::max((cell.by_distance ? place.distance_m : place.time_s) - cell.origin, 0.0);
    return (cell.terms[0] + cell.terms[1] * x) + (cell.terms[2] + cell.terms[3] * x) * (x * x);
  }

  /// Appends the times of its keys. Round a closed rail, some are beyond the pass.
  void append_breaks(std::vector<double>& breaks_s) const;

  std::size_t memory_bytes() const noexcept;

 private:
  struct Cell {
    std::array<Value, 4> terms{};
    double origin = 0;
    bool by_distance = false;
  };

  BucketIndex index_;
  std::vector<Cell> cells_;
};

extern template class KeyCurve<double>;
extern template class KeyCurve<Vec3>;

}  // namespace camrail
