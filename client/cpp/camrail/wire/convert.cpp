#include "camrail/wire/convert.hpp"

#include "camrail/document/rail_spec.hpp"
#include "camrail/document/values.hpp"
#include "camrail/wire/binary.hpp"

namespace camrail {
namespace {

void write_parts(std::span<const double, 3> parts, v1::Vec3& out) {
  write_message({parts[0], parts[1], parts[2]}, out);
}

}  // namespace

RailSpec to_spec(const v1::Rail& rail) { return read_rail_spec(Fields(encoded(rail))); }

Space to_space(v1::Space space, Space fallback) { return read_space(space).value_or(fallback); }

Vec3 to_vec3(const v1::Vec3& vector) noexcept { return {vector.x(), vector.y(), vector.z()}; }

Quat to_quat(const v1::Quaternion& quaternion) noexcept {
  return {quaternion.w(), quaternion.x(), quaternion.y(), quaternion.z()};
}

v1::Space to_message(Space space) noexcept { return static_cast<v1::Space>(number_of(space)); }

// Adding 0 turns -0, which a change of axes leaves behind, into 0.
void write_message(const Vec3& vector, v1::Vec3& out) {
  out.set_x(vector.x + 0.0);
  out.set_y(vector.y + 0.0);
  out.set_z(vector.z + 0.0);
}

void write_message(const Quat& quaternion, v1::Quaternion& out) {
  out.set_x(quaternion.x + 0.0);
  out.set_y(quaternion.y + 0.0);
  out.set_z(quaternion.z + 0.0);
  out.set_w(quaternion.w + 0.0);
}

void write_message(const Warning& warning, v1::Warning& out) {
  out.set_kind(static_cast<v1::WarningKind>(static_cast<int>(warning.kind) + 1));
  out.set_distance_m(warning.distance_m);
  out.set_message(warning.message);
}

void write_message(const Marker& marker, v1::Marker& out) {
  out.set_name(marker.name);
  out.set_time_s(marker.time_s);
  out.set_distance_m(marker.distance_m);
}

void write_message(const CameraFrame& frame, v1::Frame& out) {
  write_parts(frame.position, *out.mutable_position());
  write_parts(frame.tangent, *out.mutable_tangent());
  write_parts(frame.up, *out.mutable_up());
  write_parts(frame.right, *out.mutable_right());
  const auto& [x, y, z, w] = frame.orientation;
  write_message(Quat(w, x, y, z), *out.mutable_orientation());
  out.set_space(static_cast<v1::Space>(frame.space));
  out.set_time_s(frame.time_s);
  out.set_distance_m(frame.distance_m);
  out.set_fraction(frame.fraction);
  out.set_parameter(frame.parameter);
  out.set_bank_deg(frame.bank_deg);
  out.set_roll_deg(frame.roll_deg);
  out.set_curvature_per_m(frame.curvature_per_m);
  out.set_speed_mps(frame.speed_mps);
  out.set_derivative_length_m(frame.derivative_length_m);
  out.set_pan_deg(frame.pan_deg);
  out.set_tilt_deg(frame.tilt_deg);
  out.set_camera_roll_deg(frame.camera_roll_deg);
  out.set_focal_length_mm(frame.focal_length_mm);
  out.set_focus_distance_m(frame.focus_distance_m);
  out.set_f_stop(frame.f_stop);
  out.set_sensor_width_mm(frame.sensor_width_mm);
  out.set_sensor_height_mm(frame.sensor_height_mm);
  out.set_horizontal_fov_deg(frame.horizontal_fov_deg);
  out.set_vertical_fov_deg(frame.vertical_fov_deg);
  if (frame.shot < 0) return out.clear_shot();
  out.mutable_shot()->set_index(frame.shot);
  out.mutable_shot()->set_time_s(frame.shot_time_s);
  out.mutable_shot()->set_weight(frame.shot_weight);
}

}  // namespace camrail
