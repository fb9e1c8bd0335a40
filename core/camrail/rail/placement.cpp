#include "camrail/rail/placement.hpp"

#include <cmath>
#include <glm/ext/quaternion_geometric.hpp>

#include "camrail/curve/maths.hpp"
#include "camrail/rail/basis.hpp"

namespace camrail {
namespace {

Quat turn_about(const Vec3& axis, double angle_deg) noexcept {
  const maths::SineCosine half = maths::sin_cos(std::remainder(angle_deg, 360) * kRadPerDeg / 2);
  return {half.cosine, axis * half.sine};
}

std::optional<Quat> lean_of(const Placement& placement) noexcept {
  if (placement.tilt_deg == 0 && placement.roll_deg == 0) return std::nullopt;
  return turn_about({1, 0, 0}, placement.tilt_deg) * turn_about({0, 1, 0}, placement.roll_deg);
}

}  // namespace

Placer::Placer(const RailSpec& spec) noexcept
    : space_(spec.space),
      offset_(position_from(spec.space, spec.placement.offset)),
      scale_(spec.placement.scale),
      yaw_rad_(std::remainder(spec.placement.yaw_deg, 360) * kRadPerDeg),
      sine_(maths::sin_cos(yaw_rad_).sine),
      cosine_(maths::sin_cos(yaw_rad_).cosine),
      lean_(lean_of(spec.placement)),
      rotation_(turn_about({0, 0, -1}, spec.placement.yaw_deg)),
      moves_(offset_ != Vec3(0) || scale_ != 1 || yaw_rad_ != 0 || lean_) {
  if (lean_) rotation_ *= *lean_;
  // Quarter turns keep round numbers round.
  if (std::remainder(spec.placement.yaw_deg, 90) != 0) return;
  sine_ = std::round(sine_) + 0.0;
  cosine_ = std::round(cosine_) + 0.0;
}

Vec3 Placer::position(const Vec3& written) const noexcept {
  return moves_ ? handle(written) + offset_ : handle(written);
}

Vec3 Placer::handle(const Vec3& written) const noexcept {
  Vec3 v = position_from(space_, written);
  if (lean_) v = *lean_ * v;
  return moves_ ? scale_ * Vec3{cosine_ * v.x + sine_ * v.y, cosine_ * v.y - sine_ * v.x, v.z} : v;
}

Quat Placer::orientation(const Quat& written) const noexcept {
  return glm::normalize(rotation_ * orientation_from(space_, written));
}

Spline spline_of(const RailSpec& spec) {
  const Placer placer(spec);
  const auto converted = [&](const std::optional<Vec3>& tangent) {
    return tangent ? std::optional(placer.handle(*tangent)) : std::nullopt;
  };
  std::vector<ControlPoint> points;
  points.reserve(spec.points.size());
  for (const PointSpec& point : spec.points) {
    points.push_back({placer.position(point.position), converted(point.tangent), converted(point.tangent_out),
                      point.time_s.value_or(0), point.hold_s.value_or(0)});
  }
  return make_spline(points, {spec.curve, spec.alpha, spec.tension, spec.closed});
}

}  // namespace camrail
