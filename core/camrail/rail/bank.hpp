#pragma once

#include <cmath>
#include <cstddef>

#include "camrail/curve/piecewise_cubic.hpp"
#include "camrail/rail/base_frame.hpp"
#include "camrail/rail/timing.hpp"

namespace camrail {

/// The lean into turns, by distance. Immutable.
class Bank {
 public:
  /// `spec` is valid. Throws `TableFull`.
  Bank(const BankSpec& spec, const ArcLengthMap& curve, bool closed, const BaseFrame& frame,
       const Timing& timing);

  /// Positive leans right. Constant time, no allocation.
  double at_deg(double distance_m) const noexcept { return limited_deg(smoothed_rad_.at(distance_m)); }

  double peak_deg() const noexcept { return peak_deg_; }
  std::size_t memory_bytes() const noexcept { return smoothed_rad_.memory_bytes(); }

 private:
  /// Applies the gain, and eases into the limit with no step in slope or in its rate of change.
  double limited_deg(double smoothed_rad) const noexcept {
    const double angle_deg = smoothed_rad * gain_deg_per_rad_;
    const double excess_deg = std::abs(angle_deg) - knee_deg_;
    if (excess_deg <= 0) return angle_deg;
    const double eased = excess_deg / std::sqrt(excess_deg * excess_deg + headroom_deg_ * headroom_deg_);
    return std::copysign(knee_deg_ + headroom_deg_ * eased, angle_deg);
  }

  double gain_deg_per_rad_;
  double knee_deg_;
  double headroom_deg_;
  PiecewiseCubic smoothed_rad_;
  double peak_deg_ = 0;
};

}  // namespace camrail
