#pragma once

#include "camrail/rail/pose.hpp"
#include "camrail/rail/spec.hpp"

namespace camrail {

constexpr double kUsualToleranceDeg = 0.1;

struct Tolerance {
  double position_m = 0;
  /// For aim, roll and the horizontal field of view.
  double angle_deg = 0;
  /// For the focus distance and the f-stop.
  double lens_share = 0.01;
};

/// How far `pose` is from every key of `wanted`, a point in `space`: 1 at the tolerance.
double deviation(const PointSpec& wanted, Space space, const Pose& pose, const Tolerance& tolerance);

/// The smallest turn between two orientations, which need not be of unit length.
double angle_between_deg(const Quat& a, const Quat& b);

}  // namespace camrail
