#include "camrail/rail/basis.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "camrail/curve/maths.hpp"

namespace camrail {
namespace {

/// A turn this close to a half turn is one, so that rounding never picks the way round.
constexpr double kHalfTurnSlackRad = 1e-6;

}  // namespace

Basis level_basis(const Vec3& tangent, const Vec3& north) noexcept {
  // Nearer to the vertical than this, the heading is only rounding.
  constexpr double kVerticalRad = 1e-9;
  const bool vertical = std::abs(tangent.x) + std::abs(tangent.y) < kVerticalRad;
  return basis_towards(tangent, vertical ? -tangent.z * north + 0.0 : Vec3{0, 0, 1});
}

Basis turned_to(const Basis& basis, const Vec3& tangent) noexcept {
  const Vec3 between = basis.tangent + tangent;
  const double squared = glm::dot(between, between);
  if (squared < kHalfTurnSlackRad * kHalfTurnSlackRad) return basis_towards(tangent, basis.up);
  return basis_towards(tangent, basis.up - (2 * glm::dot(basis.up, between) / squared) * between);
}

double roll_to_rad(const Basis& basis, const Vec3& up) noexcept {
  const double angle = maths::atan2(glm::dot(up, basis.right), glm::dot(up, basis.up));
  return angle < kHalfTurnSlackRad - std::numbers::pi ? angle + 2 * std::numbers::pi : angle;
}

void Stretch::arrive(const Basis& carried, const Basis& level, double end, bool open_start) noexcept {
  (open_start ? start_rad : change_rad) = roll_to_rad(turned_to(carried, level.tangent), level.up);
  extent = end - start;
}

Quat orientation_of(const Basis& basis) noexcept {
  return glm::quat_cast(glm::dmat3(basis.right, basis.up, -basis.tangent));
}

Basis basis_of(const Quat& orientation) noexcept {
  const glm::dmat3 axes = glm::mat3_cast(orientation);
  return {-axes[2], axes[1], axes[0]};
}

Quat turned(const Quat& from, const Vec3& rotation) noexcept {
  const double angle = glm::length(rotation);
  if (angle == 0) return from;
  const auto [sine, cosine] = sine_and_cosine(angle / 2);
  return from * Quat(cosine, rotation * (sine / angle));
}

Vec3 rotation_between(const Quat& from, const Quat& to) noexcept {
  constexpr double kHalfTurnSlack = 1e-9;
  Quat step = glm::conjugate(from) * to;
  if (step.w < -kHalfTurnSlack) step = -step;
  const Vec3 axis{step.x, step.y, step.z};
  const double sine = glm::length(axis);
  return sine > 0 ? axis * (2 * maths::atan2(sine, step.w) / sine) : Vec3{};
}

}  // namespace camrail
