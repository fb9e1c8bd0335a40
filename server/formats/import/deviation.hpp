#pragma once

#include "camrail/rail/pose.hpp"
#include "camrail/rail/spec.hpp"

namespace camrail::importing {

struct Tolerance {
  double position_m;
  /// For aim, roll and the horizontal field of view.
  double angle_deg;
};

/// How far `pose` is from every key of `wanted`, a point in `space`: 1 at the tolerance. Focus distance and
/// f-stop may be 1% off.
double deviation(const PointSpec& wanted, Space space, const Pose& pose, const Tolerance& tolerance);

}  // namespace camrail::importing
