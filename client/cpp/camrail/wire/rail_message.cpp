#include "camrail/wire/rail_message.hpp"

#include "camrail/curve/checkpoint.hpp"
#include "camrail/wire/convert.hpp"

namespace camrail {
namespace {

/// The schema's enums count from 1.
template <typename Word, typename Enum>
Word word_for(Enum value) {
  return static_cast<Word>(static_cast<int>(value) + 1);
}

void write_point(const PointSpec& point, v1::Point& out) {
  write_message(point.position, *out.mutable_position());
  if (point.tangent) write_message(*point.tangent, *out.mutable_tangent());
  if (point.tangent_out) write_message(*point.tangent_out, *out.mutable_tangent_out());
  if (point.roll_deg) out.set_roll_deg(*point.roll_deg);
  if (point.time_s) out.set_time_s(*point.time_s);
  if (point.hold_s) out.set_hold_s(*point.hold_s);
  if (!point.marker.empty()) out.set_marker(point.marker);
  if (point.focal_length_mm) out.set_focal_length_mm(*point.focal_length_mm);
  if (point.focus_distance_m) out.set_focus_distance_m(*point.focus_distance_m);
  if (point.f_stop) out.set_f_stop(*point.f_stop);
  if (point.look_at) write_message(*point.look_at, *out.mutable_look_at());
  if (point.orientation) write_message(*point.orientation, *out.mutable_orientation());
  if (point.pan_deg) out.set_pan_deg(*point.pan_deg);
  if (point.tilt_deg) out.set_tilt_deg(*point.tilt_deg);
  out.set_look_along(point.look_along);
}

void write_pace(const RailSpec& spec, v1::Rail& rail) {
  const BankSpec& bank = spec.bank;
  if (bank.gain != BankSpec{}.gain) rail.mutable_bank()->set_gain(bank.gain);
  if (bank.max_deg != BankSpec{}.max_deg) rail.mutable_bank()->set_max_deg(bank.max_deg);
  if (bank.smoothing_s != BankSpec{}.smoothing_s) rail.mutable_bank()->set_smoothing_s(bank.smoothing_s);
  if (bank.speed_mps) rail.mutable_bank()->set_speed_mps(*bank.speed_mps);
  const TimingSpec& timing = spec.timing;
  if (timing.speed_mps) rail.mutable_timing()->set_speed_mps(*timing.speed_mps);
  if (timing.duration_s) rail.mutable_timing()->set_duration_s(*timing.duration_s);
  if (timing.ease) rail.mutable_timing()->set_ease(word_for<v1::Ease>(*timing.ease));
  if (timing.ramp_in_s) rail.mutable_timing()->set_ramp_in_s(*timing.ramp_in_s);
  if (timing.ramp_out_s) rail.mutable_timing()->set_ramp_out_s(*timing.ramp_out_s);
  const MotionLimits& limits = spec.limits;
  if (limits.speed_mps) rail.mutable_limits()->set_speed_mps(*limits.speed_mps);
  if (limits.accel_mps2) rail.mutable_limits()->set_accel_mps2(*limits.accel_mps2);
  if (limits.turn_rate_dps) rail.mutable_limits()->set_turn_rate_dps(*limits.turn_rate_dps);
}

void write_view(const RailSpec& spec, v1::Rail& rail) {
  if (spec.keys) rail.set_keys(word_for<v1::KeyStyle>(*spec.keys));
  if (spec.aim.look_at) write_message(*spec.aim.look_at, *rail.mutable_aim()->mutable_look_at());
  if (spec.aim.look_ahead_m) rail.mutable_aim()->set_look_ahead_m(*spec.aim.look_ahead_m);
  const auto set = [&](double Lens::*key, void (v1::Lens::*setter)(double)) {
    if (spec.lens.*key != Lens{}.*key) (rail.mutable_lens()->*setter)(spec.lens.*key);
  };
  set(&Lens::focal_length_mm, &v1::Lens::set_focal_length_mm);
  set(&Lens::focus_distance_m, &v1::Lens::set_focus_distance_m);
  set(&Lens::f_stop, &v1::Lens::set_f_stop);
  set(&Lens::sensor_width_mm, &v1::Lens::set_sensor_width_mm);
  set(&Lens::sensor_height_mm, &v1::Lens::set_sensor_height_mm);
  if (spec.focus_on_target) rail.mutable_lens()->set_focus_on_target(true);
  if (spec.keep_size) rail.mutable_lens()->set_keep_size(true);
  if (spec.shake.position_m == 0 && spec.shake.angle_deg == 0) return;
  v1::Shake& shake = *rail.mutable_shake();
  shake.set_seed(spec.shake.seed);
  shake.set_position_m(spec.shake.position_m);
  shake.set_angle_deg(spec.shake.angle_deg);
  shake.set_frequency_hz(spec.shake.frequency_hz);
}

void write_placement(const Placement& placement, v1::Rail& rail) {
  if (placement.offset != Vec3{})
    write_message(placement.offset, *rail.mutable_placement()->mutable_offset());
  if (placement.yaw_deg != 0) rail.mutable_placement()->set_yaw_deg(placement.yaw_deg);
  if (placement.tilt_deg != 0) rail.mutable_placement()->set_tilt_deg(placement.tilt_deg);
  if (placement.roll_deg != 0) rail.mutable_placement()->set_roll_deg(placement.roll_deg);
  if (placement.scale != 1) rail.mutable_placement()->set_scale(placement.scale);
}

}  // namespace

v1::Rail to_message(const RailSpec& spec) {
  const RailSpec usual;
  v1::Rail rail;
  rail.set_space(to_message(spec.space));
  if (spec.curve != usual.curve) rail.set_curve(word_for<v1::Curve>(spec.curve));
  if (spec.alpha != usual.alpha) rail.set_alpha(spec.alpha);
  if (spec.tension != usual.tension) rail.set_tension(spec.tension);
  rail.set_closed(spec.closed);
  if (spec.frame != usual.frame) rail.set_frame(word_for<v1::FrameKind>(spec.frame));
  write_pace(spec, rail);
  write_view(spec, rail);
  write_placement(spec.placement, rail);
  checkpoint(spec.points.size() * 2 * sizeof(PointSpec));
  for (const PointSpec& point : spec.points) write_point(point, *rail.add_points());
  return rail;
}

}  // namespace camrail
