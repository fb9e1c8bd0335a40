#pragma once

#include <array>
#include <cstdint>

#include "camrail/rail/pose.hpp"
#include "camrail/rail/spec.hpp"

namespace camrail {

/// Hand-held noise: a cubic B-spline through hashed values, so a pure function of time with a continuous
/// acceleration. Immutable.
class Shake {
 public:
  /// `spec` is valid. Round a `closed` rail it repeats after `duration_s`.
  Shake(const ShakeSpec& spec, double duration_s, bool closed) noexcept;

  /// Moves and turns the camera of `pose`, by its time. Constant time, no allocation.
  void apply(Pose& pose) const noexcept;

  /// How far it moves the camera, and the first three derivatives of that.
  std::array<Vec3, 4> movement(double time_s) const noexcept;

  /// It starts a new cubic at each multiple of this.
  double step_s() const noexcept { return 1 / knots_per_s_; }

  /// The most that it can add to the speed, the acceleration and the turn rate.
  MotionLimits bounds() const noexcept;

 private:
  /// The four knots that count at a time, and how far it is from the second to the third.
  struct Knots {
    std::array<std::uint64_t, 4> hashes{};
    double x = 0;
  };

  Knots knots_at(double time_s) const noexcept;

  std::uint64_t seed_;
  double knots_per_s_;
  /// 0 on an open rail.
  std::uint64_t knots_per_lap_ = 0;
  /// For each count of a knot's value.
  double position_m_;
  double angle_rad_;
};

}  // namespace camrail
