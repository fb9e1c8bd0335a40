#include "camrail/motion/deviation.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "camrail/rail/basis.hpp"
#include "camrail/rail/head_angles.hpp"

namespace camrail {

double deviation(const PointSpec& wanted, Space space, const Pose& pose, const Tolerance& tolerance) {
  double worst = glm::distance(position_from(space, wanted.position), pose.position) / tolerance.position_m;
  const auto angle = [&](double off_deg) {
    worst = std::max(worst, std::abs(off_deg) / tolerance.angle_deg);
  };
  const auto ratio = [&](double a, double b) {
    worst = std::max(worst, std::abs(a / b - 1) / tolerance.lens_share);
  };
  if (wanted.orientation)
    angle(angle_between_deg(orientation_from(space, *wanted.orientation), pose.orientation));
  if (wanted.roll_deg) angle(*wanted.roll_deg - pose.roll_deg);
  if (wanted.look_at) {
    const Vec3 sight = position_from(space, *wanted.look_at - wanted.position);
    angle(glm::degrees(angle_between_rad(sight, basis_of(pose.orientation).tangent)));
  }
  if (wanted.pan_deg || wanted.tilt_deg) {
    const HeadAngles seen = head_angles(pose.orientation);
    const HeadAngles head{wanted.pan_deg.value_or(seen.pan_deg), wanted.tilt_deg.value_or(seen.tilt_deg),
                          pose.roll_deg};
    angle(angle_between_deg(head_orientation(head), pose.orientation));
  }
  if (wanted.focal_length_mm) {
    Lens lens = pose.lens;
    lens.focal_length_mm = *wanted.focal_length_mm;
    angle(lens.horizontal_fov_deg() - pose.lens.horizontal_fov_deg());
  }
  if (wanted.focus_distance_m) ratio(pose.lens.focus_distance_m, *wanted.focus_distance_m);
  if (wanted.f_stop) ratio(pose.lens.f_stop, *wanted.f_stop);
  return worst;
}

double angle_between_deg(const Quat& a, const Quat& b) {
  return glm::degrees(glm::length(rotation_between(a, b)));
}

}  // namespace camrail
