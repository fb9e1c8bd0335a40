#pragma once

#include <span>
#include <vector>

#include "camrail/curve/bucket_index.hpp"
#include "camrail/rail/gaze.hpp"

namespace camrail {

/// Where a camera flies through its target, the line of sight turns round at once. This spreads each such
/// turn into a level pan. Immutable.
class Swerves {
 public:
  Swerves() = default;

  /// `sight` and `breaks_s` are as for a `Gaze`, and `sight` takes any time. If the range `repeats`, they
  /// cover two laps from 0.
  Swerves(const Gaze::Sight& sight, std::span<const double> breaks_s, bool repeats, const Vec3& north);

  /// The line of sight to take, where the true one is `sight`. Constant time, no allocation.
  Vec3 bend(double time_s, const Vec3& sight) const noexcept {
    return passes_.empty() ? sight : bend_in(passes_[index_.find(time_s)], time_s, sight);
  }

  void append_breaks(std::vector<double>& breaks_s) const;
  std::size_t memory_bytes() const noexcept;

 private:
  /// The turn goes from the unit `ahead`, by `aside`, to its opposite.
  struct Pass {
    double middle_s = 0;
    double half_s = 0;
    Vec3 ahead{};
    Vec3 aside{};
  };

  void consider(const Gaze::Sight& sight, double from_s, double to_s, const Vec3& north);
  static Vec3 bend_in(const Pass& pass, double time_s, const Vec3& sight) noexcept;

  std::vector<Pass> passes_;
  BucketIndex index_;
};

}  // namespace camrail
