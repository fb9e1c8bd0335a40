#pragma once

#include "camrail/rail/head_angles.hpp"

namespace camrail {

/// Where a camera is and how it points, as both tracking protocols mean it.
struct TrackedPose {
  /// x right, y forward and z up.
  Vec3 position_m{};
  /// Pan is positive to the right, whatever the protocol's own sign. They may lie outside their usual ranges.
  HeadAngles angles{};
};

}  // namespace camrail
