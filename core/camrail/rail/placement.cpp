#include "camrail/rail/placement.hpp"

#include <cmath>
#include <glm/ext/quaternion_geometric.hpp>

#include "camrail/curve/maths.hpp"
#include "camrail/rail/basis.hpp"

namespace camrail {

Placer::Placer(const RailSpec& spec) noexcept
    : space_(spec.space),
      offset_(position_from(spec.space, spec.placement.offset)),
      scale_(spec.placement.scale),
      yaw_rad_(std::remainder(spec.placement.yaw_deg, 360) * kRadPerDeg),
      sine_(maths::sin_cos(yaw_rad_).sine),
      cosine_(maths::sin_cos(yaw_rad_).cosine),
      moves_(offset_ != Vec3(0) || scale_ != 1 || yaw_rad_ != 0) {
  // Quarter turns keep round numbers round.
  if (std::remainder(spec.placement.yaw_deg, 90) != 0) return;
  sine_ = std::round(sine_) + 0.0;
  cosine_ = std::round(cosine_) + 0.0;
}

Vec3 Placer::position(const Vec3& written) const noexcept {
  return moves_ ? handle(written) + offset_ : handle(written);
}

Vec3 Placer::handle(const Vec3& written) const noexcept {
  const Vec3 v = position_from(space_, written);
  return moves_ ? scale_ * Vec3{cosine_ * v.x + sine_ * v.y, cosine_ * v.y - sine_ * v.x, v.z} : v;
}

Quat Placer::orientation(const Quat& written) const noexcept {
  const maths::SineCosine half = maths::sin_cos(yaw_rad_ / 2);
  const Quat yaw(half.cosine, 0, 0, -half.sine);
  return glm::normalize(yaw * orientation_from(space_, written));
}

Spline spline_of(const RailSpec& spec) {
  const Placer placer(spec);
  const auto converted = [&](const std::optional<Vec3>& tangent) {
    return tangent ? std::optional(placer.handle(*tangent)) : std::nullopt;
  };
  std::vector<ControlPoint> points;
  points.reserve(spec.points.size());
  for (const PointSpec& point : spec.points) {
    points.push_back(
        {placer.position(point.position), converted(point.tangent), converted(point.tangent_out)});
  }
  return make_spline(points, {spec.curve, spec.alpha, spec.tension, spec.closed});
}

}  // namespace camrail
