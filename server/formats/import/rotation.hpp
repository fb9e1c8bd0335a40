#pragma once

#include <string_view>

#include "camrail/rail/space.hpp"

namespace camrail::importing {

/// Turns about the fixed axes in `order`, such as "XYZ", the first letter first.
Quat from_euler(const Vec3& angles_deg, std::string_view order);

/// The inverse of `head_angles`, as the orientation of the camera of `space`.
Quat from_head_angles(Space space, double pan_deg, double tilt_deg, double roll_deg);

}  // namespace camrail::importing
