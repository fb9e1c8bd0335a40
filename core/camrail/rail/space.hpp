#pragma once

#include "camrail/curve/vec.hpp"

namespace camrail {

/// A convention for axes, hand and unit. Inside the library there is one space, `kBlender`.
enum class Space { kBlender, kGltf, kUnity, kUnreal };

/// How many of the space's units make a metre.
double units_per_metre(Space space) noexcept;

/// A position or a tangent handle, from `space` to Blender's metres and back.
Vec3 position_from(Space space, const Vec3& position) noexcept;
Vec3 position_in(Space space, const Vec3& position) noexcept;

/// A direction of Blender's space in `space`; its length stays.
Vec3 direction_in(Space space, const Vec3& direction) noexcept;

/// A camera's orientation, from that of `space`'s own camera to that of Blender's and back.
Quat orientation_from(Space space, const Quat& orientation) noexcept;
Quat orientation_in(Space space, const Quat& orientation) noexcept;

}  // namespace camrail
