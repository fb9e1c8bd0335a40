#pragma once

#include <string>

#include "camrail/rail/rail.hpp"
#include "camrail/v1/frame.pb.h"
#include "camrail/v1/rail.pb.h"

namespace camrail {

// Protobuf to domain types and back. Reading throws `InvalidInput`, naming the field.

/// Checks what the domain type cannot hold (a missing position, an unknown enum); baking checks the rest.
RailSpec to_spec(const v1::Rail& rail);

/// `fallback` stands in for an unspecified space.
Space to_space(v1::Space space, Space fallback);

Vec3 to_vec3(const v1::Vec3& vector) noexcept;
Quat to_quat(const v1::Quaternion& quaternion) noexcept;

v1::Space to_message(Space space) noexcept;
void write_message(const Vec3& vector, v1::Vec3& out);
void write_message(const Quat& quaternion, v1::Quaternion& out);
void write_message(const Warning& warning, v1::Warning& out);
void write_message(const Marker& marker, v1::Marker& out);

/// Fills all but the rail's name and revision. `pose` is in Blender's space and `out` in `space`.
void write_message(const Pose& pose, Space space, v1::Frame& out);

}  // namespace camrail
