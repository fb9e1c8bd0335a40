#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "camrail/curve/arc_length.hpp"
#include "camrail/curve/bucket_index.hpp"
#include "camrail/curve/key_curve.hpp"
#include "camrail/rail/schedule.hpp"

namespace camrail {

/// When the camera is where, and how fast it moves there.
struct Progress {
  double time_s = 0;
  double distance_m = 0;
  double speed_mps = 0;

  Place place() const noexcept { return {time_s, distance_m}; }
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

  /// `spec` is valid, and `stations` holds its on-curve points. `curve` must outlive this, and has a
  /// length unless they have times. Throws `InvalidInput` at holds or ramps that do not fit.
  Timing(const RailSpec& spec, std::vector<Station> stations, const ArcLengthMap& curve);

  double duration_s() const noexcept { return duration_s_; }

  Place end() const noexcept { return {duration_s_, length_m_}; }

  /// Whether the rail has no times, holds or ramps, so that one ease spans it.
  bool even() const noexcept { return even_; }

  /// Whether time is the curve's own parameter, which then gives the distance.
  bool timed_curve() const noexcept { return timed_curve_; }

  /// When and where the camera arrives at an on-curve point of the spec. Neither decreases with `point`.
  Place arrival(std::size_t point) const noexcept { return arrivals_[point]; }
  /// A closed rail may have Bezier handles beyond these.
  std::size_t arrival_count() const noexcept { return arrivals_.size(); }
  double arrival_s(std::size_t point) const noexcept { return arrivals_[point].time_s; }

  /// `time_s` is from 0 to the duration. A break belongs to what follows it.
  const Phase& phase_at(double time_s) const noexcept { return phases_[by_time_.find(time_s)]; }

  /// Likewise. Not for a timed curve.
  Kinematics kinematics(double time_s) const noexcept;

  /// Increasing times, 0 and the duration among them, between which the motion has one formula.
  std::vector<double> breaks_s() const;

  std::size_t memory_bytes() const noexcept;

  /// `time_s` is from 0 to the duration.
  Progress at_time(double time_s) const noexcept;

  /// The same, with the place on the curve.
  std::pair<CurvePoint, Progress> locate(double time_s) const noexcept;

  /// `at_distance`, for a place that is known.
  Progress at_point(const CurvePoint& point) const noexcept {
    return timed_curve_ ? at_timed_point(point) : at_distance(point.distance_m);
  }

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
  Progress at_timed_point(const CurvePoint& point) const noexcept;
  double slack_m() const noexcept;
  void time_arrivals(std::span<const Station> stations);

  const ArcLengthMap& curve_;
  bool timed_curve_;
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
  std::vector<Place> arrivals_;
};

}  // namespace camrail
