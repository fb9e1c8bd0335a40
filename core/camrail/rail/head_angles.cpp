#include "camrail/rail/head_angles.hpp"

#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <glm/trigonometric.hpp>

#include "camrail/curve/maths.hpp"

namespace camrail {

HeadAngles head_angles(const Quat& orientation) noexcept {
  // Nearer the vertical than this, rounding alone would decide the pan.
  constexpr double kVertical = 1e-9;
  const glm::dmat3 axes = glm::mat3_cast(orientation);
  const Vec3 right = axes[0];
  const Vec3 up = axes[1];
  const Vec3 forward = -axes[2];
  const double level = std::sqrt(forward.x * forward.x + forward.y * forward.y);
  const double tilt_deg = glm::degrees(maths::atan2(forward.z, level));
  if (level < kVertical) return {glm::degrees(maths::atan2(-right.y, right.x)), tilt_deg, 0};
  return {glm::degrees(maths::atan2(forward.x, forward.y)), tilt_deg,
          glm::degrees(maths::atan2(-right.z, up.z))};
}

Quat head_orientation(const HeadAngles& angles) noexcept {
  const auto half = [](double angle_deg) { return maths::sin_cos(glm::radians(angle_deg) / 2); };
  const maths::SineCosine lift = half(90 + angles.tilt_deg);
  const maths::SineCosine sum = half(angles.pan_deg + angles.roll_deg);
  const maths::SineCosine difference = half(angles.pan_deg - angles.roll_deg);
  return {lift.cosine * sum.cosine, lift.sine * difference.cosine, -lift.sine * difference.sine,
          -lift.cosine * sum.sine};
}

}  // namespace camrail
