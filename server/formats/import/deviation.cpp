#include "server/formats/import/deviation.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "server/formats/import/rotation.hpp"

namespace camrail::importing {

double deviation(const PointSpec& wanted, Space space, const Pose& pose, const Tolerance& tolerance) {
  constexpr double kLensShare = 0.01;
  double worst = glm::distance(position_from(space, wanted.position), pose.position) / tolerance.position_m;
  const auto angle = [&](double off_deg) {
    worst = std::max(worst, std::abs(off_deg) / tolerance.angle_deg);
  };
  const auto ratio = [&](double a, double b) { worst = std::max(worst, std::abs(a / b - 1) / kLensShare); };
  if (wanted.orientation)
    angle(angle_between_deg(orientation_from(space, *wanted.orientation), pose.orientation));
  if (wanted.roll_deg) angle(*wanted.roll_deg - pose.roll_deg);
  if (wanted.look_at) {
    const Vec3 sight = position_from(space, *wanted.look_at - wanted.position);
    const Vec3 forward = pose.orientation * Vec3{0, 0, -1};
    angle(glm::degrees(std::atan2(glm::length(glm::cross(sight, forward)), glm::dot(sight, forward))));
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

}  // namespace camrail::importing
