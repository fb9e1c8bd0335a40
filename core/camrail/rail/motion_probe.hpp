#pragma once

#include <cstddef>

#include "camrail/rail/baked.hpp"

namespace camrail {

/// What happens within this share of the duration counts as a step: a rate over less is mostly rounding.
constexpr double kInstantShare = 1e-10;

/// The derivatives of the camera's position by time.
struct Travel {
  Vec3 velocity_mps{};
  Vec3 accel_mps2{};
  Vec3 jerk_mps3{};
};

/// The camera's orientation, and how fast it turns about its own axes.
struct Turn {
  Quat orientation{1, 0, 0, 0};
  Vec3 rate_rad_per_s{};
};

/// Measures the motion over a cell: a time, longer than an instant, that lies within one span of the curve
/// and between two breaks of the timing. At and beyond its ends, it gives the limit from inside.
class MotionProbe {
 public:
  /// `rail` must outlive this.
  MotionProbe(const Rail& rail, std::size_t span, double from_s, double to_s) noexcept;

  /// In closed form.
  Travel travel(double time_s) const noexcept;

  /// From two orientations a moment apart, sampled as a client would.
  Turn turn(double time_s) const noexcept;

  /// How far rounding may put a rate of turn off.
  double rounding_rad_per_s() const noexcept { return rounding_rad_ / moment_s_; }

 private:
  CurvePoint locate(double distance_m) const noexcept;

  const Rail& rail_;
  std::size_t span_;
  double first_s_;
  double last_s_;
  double rounding_rad_;
  double moment_s_;
};

}  // namespace camrail
