#include "camrail/rail/space.hpp"

#include <glm/ext/quaternion_common.hpp>
#include <numbers>

#include "camrail/rail/pose.hpp"

namespace camrail {
namespace {

Vec3 direction_from(Space space, const Vec3& v) {
  // Every other change of axes is its own inverse.
  return space == Space::kGltf ? Vec3{v.x, -v.z, v.y} : direction_in(space, v);
}

/// A mirror reverses the sense of a rotation about the mirrored axis.
double hand(Space space) { return space == Space::kUnity || space == Space::kUnreal ? -1 : 1; }

/// The orientation in `space` of a camera that has no rotation in Blender's: looking down, +Y at the top.
Quat looking_down(Space space) {
  constexpr double kHalf = std::numbers::sqrt2 / 2;
  switch (space) {
    case Space::kGltf:
      return {kHalf, -kHalf, 0, 0};
    case Space::kUnity:
      return {kHalf, kHalf, 0, 0};
    case Space::kUnreal:
      return {kHalf, 0, kHalf, 0};
    case Space::kBlender:
      break;
  }
  return {1, 0, 0, 0};
}

}  // namespace

double units_per_metre(Space space) noexcept { return space == Space::kUnreal ? 100 : 1; }

Vec3 direction_in(Space space, const Vec3& direction) noexcept {
  // Adding zero turns −0 into 0, which reads better wherever it is printed.
  const Vec3 v = direction + 0.0;
  switch (space) {
    case Space::kGltf:
      return {v.x, v.z, 0 - v.y};
    case Space::kUnity:
      return {v.x, v.z, v.y};
    case Space::kUnreal:
      return {v.y, v.x, v.z};
    case Space::kBlender:
      break;
  }
  return v;
}

Vec3 position_from(Space space, const Vec3& position) noexcept {
  return direction_from(space, position) / units_per_metre(space);
}

Vec3 position_in(Space space, const Vec3& position) noexcept {
  return direction_in(space, position) * units_per_metre(space);
}

Quat orientation_from(Space space, const Quat& orientation) noexcept {
  const Quat q = orientation * glm::conjugate(looking_down(space));
  return {q.w, hand(space) * direction_from(space, {q.x, q.y, q.z})};
}

Quat orientation_in(Space space, const Quat& orientation) noexcept {
  const Vec3 axis = hand(space) * direction_in(space, {orientation.x, orientation.y, orientation.z});
  return Quat(orientation.w, axis) * looking_down(space) + Quat(0, 0, 0, 0);
}

Pose pose_in(Space space, const Pose& pose) noexcept {
  Pose converted = pose;
  converted.position = position_in(space, pose.position);
  converted.tangent = direction_in(space, pose.tangent);
  converted.up = direction_in(space, pose.up);
  converted.right = direction_in(space, pose.right);
  converted.orientation = orientation_in(space, pose.orientation);
  return converted;
}

}  // namespace camrail
