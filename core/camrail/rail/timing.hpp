#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "camrail/curve/bucket_index.hpp"
#include "camrail/rail/schedule.hpp"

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
  /// Distance along the rail and its derivatives by time.
  struct Kinematics {
    double distance_m = 0;
    double speed_mps = 0;
    double accel_mps2 = 0;
    double jerk_mps3 = 0;
  };

  /// `spec` is valid, and `stations` holds its on-curve points. `length_m` is positive unless they have
  /// times. Throws `InvalidInput` at holds or ramps that do not fit.
  Timing(const RailSpec& spec, std::vector<Station> stations, double length_m);

  double duration_s() const noexcept { return duration_s_; }

  /// Whether the rail has no times, holds or ramps, so that one ease spans it.
  bool even() const noexcept { return even_; }

  /// When the camera arrives at an on-curve point of the spec. It never decreases with `point`.
  double arrival_s(std::size_t point) const noexcept { return arrivals_s_[point]; }

  /// `time_s` is from 0 to the duration. A break belongs to what follows it.
  Kinematics kinematics(double time_s) const noexcept;

  /// Increasing times, 0 and the duration among them, between which distance is one polynomial.
  std::vector<double> breaks_s() const;

  std::size_t memory_bytes() const noexcept;

  /// `time_s` is from 0 to the duration.
  Progress at_time(double time_s) const noexcept;

  /// The earliest time at a distance from 0 to the length.
  Progress at_distance(double distance_m) const noexcept {
    if (!steady_) {
      const auto [time_s, speed_mps] = time_and_speed(distance_m);
      return {time_s, distance_m, speed_mps};
    }
    const double time_s = distance_m < length_m_ ? distance_m / mean_speed_mps_ : duration_s_;
    return {std::min(time_s, duration_s_), distance_m, mean_speed_mps_};
  }

 private:
  std::pair<double, double> time_and_speed(double distance_m) const noexcept;
  void time_arrivals(std::span<const Station> stations);

  Ease ease_;
  double length_m_;
  double mean_speed_mps_;
  double duration_s_;
  bool even_;
  /// Even, and with no ease.
  bool steady_;
  std::vector<Phase> phases_;
  BucketIndex by_time_;
  BucketIndex by_distance_;
  std::vector<double> arrivals_s_;
};

}  // namespace camrail
