#pragma once

#include <algorithm>
#include <utility>

#include "camrail/rail/spec.hpp"

namespace camrail {

/// When the camera is where, and how fast it moves there.
struct Progress {
  double time_s = 0;
  double distance_m = 0;
  double speed_mps = 0;
};

/// Distance against time over one pass of a rail. Every query takes constant time.
class Timing {
 public:
  /// `spec` is valid and `length_m` positive.
  Timing(const TimingSpec& spec, double length_m) noexcept;

  double duration_s() const noexcept { return duration_s_; }

  /// `time_s` is from 0 to the duration.
  Progress at_time(double time_s) const noexcept;

  /// The earliest time at a distance from 0 to the length.
  Progress at_distance(double distance_m) const noexcept {
    if (ease_ != Ease::kLinear) {
      const auto [time_s, speed_mps] = eased_time_and_speed(distance_m);
      return {time_s, distance_m, speed_mps};
    }
    const double time_s = distance_m < length_m_ ? distance_m / mean_speed_mps_ : duration_s_;
    return {std::min(time_s, duration_s_), distance_m, mean_speed_mps_};
  }

 private:
  std::pair<double, double> eased_time_and_speed(double distance_m) const noexcept;

  Ease ease_;
  double length_m_;
  double mean_speed_mps_;
  double duration_s_;
};

}  // namespace camrail
