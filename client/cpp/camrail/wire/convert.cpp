#include "camrail/wire/convert.hpp"

#include <fmt/format.h>

#include <array>
#include <optional>

#include "camrail/rail/head_angles.hpp"
#include "camrail/rail/invalid_input.hpp"

namespace camrail {
namespace {

// Each enum's domain values, in the order of the schema's numbers from 1.
constexpr std::array kSpaces{Space::kBlender, Space::kGltf, Space::kUnity, Space::kUnreal};
constexpr std::array kCurves{CurveKind::kCatmullRom,      CurveKind::kHermite, CurveKind::kBezier,
                             CurveKind::kQuadraticBezier, CurveKind::kNatural, CurveKind::kBspline,
                             CurveKind::kLinear};
constexpr std::array kFrames{FrameKind::kLevel, FrameKind::kRmf, FrameKind::kFrenet};
constexpr std::array kEases{Ease::kLinear, Ease::kEaseIn, Ease::kEaseOut, Ease::kEaseInOut,
                            Ease::kSmootherstep};
constexpr std::array kWarnings{Warning::Kind::kCorner, Warning::Kind::kCusp, Warning::Kind::kReversal,
                               Warning::Kind::kShortSegment};

template <typename Enum, std::size_t N>
std::optional<Enum> from_number(const std::array<Enum, N>& values, int number, const char* field) {
  if (number == 0) return std::nullopt;
  if (number < 0 || number > static_cast<int>(N)) {
    throw InvalidInput(field, fmt::format("has the unknown value {}", number));
  }
  return values[number - 1];
}

template <typename Message, typename Enum, std::size_t N>
Message to_number(const std::array<Enum, N>& values, Enum value) noexcept {
  return static_cast<Message>(std::find(values.begin(), values.end(), value) - values.begin() + 1);
}

template <typename Value>
std::optional<Value> if_set(bool set, const Value& value) {
  return set ? std::optional(value) : std::nullopt;
}

PointSpec to_point(const v1::Point& point, std::size_t index) {
  if (!point.has_position()) throw InvalidInput(fmt::format("points[{}].position", index), "is missing");
  return {.position = to_vec3(point.position()),
          .tangent = if_set(point.has_tangent(), to_vec3(point.tangent())),
          .tangent_out = if_set(point.has_tangent_out(), to_vec3(point.tangent_out())),
          .roll_deg = if_set(point.has_roll_deg(), point.roll_deg()),
          .time_s = if_set(point.has_time_s(), point.time_s()),
          .hold_s = if_set(point.has_hold_s(), point.hold_s()),
          .marker = point.marker(),
          .focal_length_mm = if_set(point.has_focal_length_mm(), point.focal_length_mm()),
          .focus_distance_m = if_set(point.has_focus_distance_m(), point.focus_distance_m()),
          .f_stop = if_set(point.has_f_stop(), point.f_stop()),
          .look_at = if_set(point.has_look_at(), to_vec3(point.look_at())),
          .orientation = if_set(point.has_orientation(), to_quat(point.orientation()))};
}

BankSpec to_bank(const v1::Bank& bank) {
  BankSpec spec;
  if (bank.has_gain()) spec.gain = bank.gain();
  if (bank.has_max_deg()) spec.max_deg = bank.max_deg();
  if (bank.has_smoothing_s()) spec.smoothing_s = bank.smoothing_s();
  spec.speed_mps = if_set(bank.has_speed_mps(), bank.speed_mps());
  return spec;
}

TimingSpec to_timing(const v1::Timing& timing) {
  return {.speed_mps = if_set(timing.has_speed_mps(), timing.speed_mps()),
          .duration_s = if_set(timing.has_duration_s(), timing.duration_s()),
          .ease = from_number(kEases, timing.ease(), "timing.ease"),
          .ramp_in_s = if_set(timing.has_ramp_in_s(), timing.ramp_in_s()),
          .ramp_out_s = if_set(timing.has_ramp_out_s(), timing.ramp_out_s())};
}

Lens to_lens(const v1::Lens& message) {
  Lens lens;
  if (message.has_focal_length_mm()) lens.focal_length_mm = message.focal_length_mm();
  if (message.has_focus_distance_m()) lens.focus_distance_m = message.focus_distance_m();
  if (message.has_f_stop()) lens.f_stop = message.f_stop();
  if (message.has_sensor_width_mm()) lens.sensor_width_mm = message.sensor_width_mm();
  if (message.has_sensor_height_mm()) lens.sensor_height_mm = message.sensor_height_mm();
  return lens;
}

AimSpec to_aim(const v1::Aim& aim) {
  return {.look_at = if_set(aim.has_look_at(), to_vec3(aim.look_at())),
          .look_ahead_m = if_set(aim.has_look_ahead_m(), aim.look_ahead_m())};
}

MotionLimits to_limits(const v1::MotionLimits& limits) {
  return {.speed_mps = if_set(limits.has_speed_mps(), limits.speed_mps()),
          .accel_mps2 = if_set(limits.has_accel_mps2(), limits.accel_mps2()),
          .turn_rate_dps = if_set(limits.has_turn_rate_dps(), limits.turn_rate_dps())};
}

Placement to_placement(const v1::Placement& placement) {
  return {to_vec3(placement.offset()), placement.yaw_deg(), placement.has_scale() ? placement.scale() : 1};
}

void write_camera(const Pose& pose, v1::Frame& out) {
  const HeadAngles angles = head_angles(pose.orientation);
  out.set_pan_deg(angles.pan_deg + 0.0);
  out.set_tilt_deg(angles.tilt_deg + 0.0);
  out.set_camera_roll_deg(angles.roll_deg + 0.0);
  out.set_focal_length_mm(pose.lens.focal_length_mm);
  out.set_focus_distance_m(pose.lens.focus_distance_m);
  out.set_f_stop(pose.lens.f_stop);
  out.set_sensor_width_mm(pose.lens.sensor_width_mm);
  out.set_sensor_height_mm(pose.lens.sensor_height_mm);
  out.set_horizontal_fov_deg(pose.lens.horizontal_fov_deg());
  out.set_vertical_fov_deg(pose.lens.vertical_fov_deg());
}

}  // namespace

RailSpec to_spec(const v1::Rail& rail) {
  RailSpec spec;
  spec.space = to_space(rail.space(), spec.space);
  spec.curve = from_number(kCurves, rail.curve(), "curve").value_or(spec.curve);
  if (rail.has_alpha()) spec.alpha = rail.alpha();
  if (rail.has_tension()) spec.tension = rail.tension();
  spec.closed = rail.closed();
  spec.points.reserve(rail.points_size());
  for (const v1::Point& point : rail.points()) spec.points.push_back(to_point(point, spec.points.size()));
  spec.frame = from_number(kFrames, rail.frame(), "frame").value_or(spec.frame);
  spec.bank = to_bank(rail.bank());
  spec.timing = to_timing(rail.timing());
  spec.aim = to_aim(rail.aim());
  spec.lens = to_lens(rail.lens());
  spec.focus_on_target = rail.lens().focus_on_target();
  spec.limits = to_limits(rail.limits());
  spec.placement = to_placement(rail.placement());
  return spec;
}

Space to_space(v1::Space space, Space fallback) {
  return from_number(kSpaces, space, "space").value_or(fallback);
}

Vec3 to_vec3(const v1::Vec3& vector) noexcept { return {vector.x(), vector.y(), vector.z()}; }

Quat to_quat(const v1::Quaternion& quaternion) noexcept {
  return {quaternion.w(), quaternion.x(), quaternion.y(), quaternion.z()};
}

v1::Space to_message(Space space) noexcept { return to_number<v1::Space>(kSpaces, space); }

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
  out.set_kind(to_number<v1::WarningKind>(kWarnings, warning.kind));
  out.set_distance_m(warning.distance_m);
  out.set_message(warning.message);
}

void write_message(const Marker& marker, v1::Marker& out) {
  out.set_name(marker.name);
  out.set_time_s(marker.time_s);
  out.set_distance_m(marker.distance_m);
}

void write_message(const Pose& pose, Space space, v1::Frame& out) {
  const Pose seen = pose_in(space, pose);
  out.set_distance_m(seen.distance_m + 0.0);
  out.set_fraction(seen.fraction + 0.0);
  out.set_time_s(seen.time_s + 0.0);
  out.set_parameter(seen.parameter + 0.0);
  write_message(seen.position, *out.mutable_position());
  write_message(seen.tangent, *out.mutable_tangent());
  write_message(seen.up, *out.mutable_up());
  write_message(seen.right, *out.mutable_right());
  write_message(seen.orientation, *out.mutable_orientation());
  out.set_bank_deg(seen.bank_deg + 0.0);
  out.set_roll_deg(seen.roll_deg + 0.0);
  out.set_curvature_per_m(seen.curvature_per_m + 0.0);
  out.set_speed_mps(seen.speed_mps + 0.0);
  out.set_derivative_length_m(seen.derivative_length_m + 0.0);
  out.set_space(to_message(space));
  write_camera(pose, out);
}

}  // namespace camrail
