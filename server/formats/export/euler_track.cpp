#include "server/formats/export/euler_track.hpp"

#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <numbers>

namespace camrail {
namespace {

/// Below this cosine of the middle angle, the other two turn about one axis and only rounding tells them
/// apart.
constexpr double kGimbalLock = 1e-9;

Vec3 unit(int axis) noexcept {
  Vec3 vector(0);
  vector[axis] = 1;
  return vector;
}

}  // namespace

Vec3 EulerTrack::next(const Quat& orientation) noexcept {
  const auto [first, middle, last] = order_;
  const Vec3 row = glm::conjugate(orientation) * unit(last);
  const bool locked = std::hypot(row[middle], row[last]) < kGimbalLock;
  const double first_rad = locked ? last_rad_[first] : std::atan2(parity() * row[middle], row[last]);
  const Vec3 one = with_first_angle(orientation, first_rad);
  const Vec3 other = with_first_angle(orientation, first_rad + std::numbers::pi);
  last_rad_ = glm::distance(one, last_rad_) <= glm::distance(other, last_rad_) ? one : other;
  return last_rad_;
}

/// The other two angles come from what the first leaves, so they make up for its error near the lock.
Vec3 EulerTrack::with_first_angle(const Quat& orientation, double first_rad) const noexcept {
  const auto [first, middle, last] = order_;
  // Indexed by column, then row.
  const glm::dmat3 rest = glm::mat3_cast(orientation * glm::angleAxis(-first_rad, unit(first)));
  Vec3 angles(0);
  angles[first] = first_rad;
  angles[middle] = std::atan2(-parity() * rest[first][last], rest[last][last]);
  angles[last] = std::atan2(-parity() * rest[middle][first], rest[middle][middle]);
  constexpr double kTurn = 2 * std::numbers::pi;
  return angles + kTurn * glm::round((last_rad_ - angles) / kTurn);
}

}  // namespace camrail
