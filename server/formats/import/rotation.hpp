#pragma once

#include <glm/mat3x3.hpp>
#include <string_view>

#include "camrail/rail/space.hpp"

namespace camrail::importing {

/// Turns about the fixed axes in `order`, such as "XYZ", the first letter first.
Quat from_euler(const Vec3& angles_deg, std::string_view order);

/// The orientation of a camera that looks along its own -Z, once it looks `forward` with its top towards
/// `up`. Not finite if they are parallel.
Quat looking(const Vec3& forward, const Vec3& up);

/// The same from the three columns of a rotation that may be scaled or rounded.
inline Quat from_columns(const glm::dmat3& matrix) { return looking(-matrix[2], matrix[1]); }

/// The inverse of `head_angles`, as the orientation of the camera of `space`.
Quat from_head_angles(Space space, double pan_deg, double tilt_deg, double roll_deg);

}  // namespace camrail::importing
