#pragma once

#include "camrail/curve/vec.hpp"

namespace camrail {

/// A camera's orientation as Rz(-pan) Rx(tilt) Ry(roll), from level and looking along Blender's +Y.
struct HeadAngles {
  /// To the right, -180 to 180.
  double pan_deg = 0;
  /// Upward, -90 to 90.
  double tilt_deg = 0;
  /// Clockwise from behind, -180 to 180.
  double roll_deg = 0;
};

/// `orientation` is the unit quaternion of Blender's camera. Straight up or down, the roll is 0.
HeadAngles head_angles(const Quat& orientation) noexcept;

/// The reverse, for any angles. Its sign is continuous in them.
Quat head_orientation(const HeadAngles& angles) noexcept;

}  // namespace camrail
