#pragma once

#include <string>

#include "camrail/playback/frame.hpp"
#include "camrail/v1/frame.pb.h"
#include "camrail/v1/rail.pb.h"

namespace camrail {

// Protobuf to domain types and back. Reading throws `InvalidInput`, naming the field.

/// As `read_rail_spec`.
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

/// Fills the camera and its playhead, but no name, revision, count or label.
void write_message(const CameraFrame& frame, v1::Frame& out);

}  // namespace camrail
