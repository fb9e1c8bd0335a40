#include "camrail/document/rail_spec.hpp"

#include <fmt/format.h>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/document/values.hpp"

namespace camrail {
namespace {

PointSpec read_point(const Fields& point, std::size_t index) {
  using P = schema::Point;
  if (!point.has(P::kPosition)) throw InvalidInput(fmt::format("points[{}].position", index), "is missing");
  return {.position = *read_vector(point, P::kPosition),
          .tangent = read_vector(point, P::kTangent),
          .tangent_out = read_vector(point, P::kTangentOut),
          .roll_deg = point.optional_real(P::kRollDeg),
          .time_s = point.optional_real(P::kTimeS),
          .hold_s = point.optional_real(P::kHoldS),
          .marker = std::string(point.text(P::kMarker)),
          .focal_length_mm = point.optional_real(P::kFocalLengthMm),
          .focus_distance_m = point.optional_real(P::kFocusDistanceM),
          .f_stop = point.optional_real(P::kFStop),
          .look_at = read_vector(point, P::kLookAt),
          .orientation = read_quaternion(point, P::kOrientation),
          .pan_deg = point.optional_real(P::kPanDeg),
          .tilt_deg = point.optional_real(P::kTiltDeg),
          .look_along = point.natural(P::kLookAlong) != 0};
}

/// Leaves `value` at its default if the field is unset.
void read_over(const Fields& holder, std::uint32_t number, double& value) {
  value = holder.optional_real(number).value_or(value);
}

BankSpec read_bank(const Fields& bank) {
  using B = schema::Bank;
  BankSpec spec{.speed_mps = bank.optional_real(B::kSpeedMps)};
  read_over(bank, B::kGain, spec.gain);
  read_over(bank, B::kMaxDeg, spec.max_deg);
  read_over(bank, B::kSmoothingS, spec.smoothing_s);
  return spec;
}

TimingSpec read_timing(const Fields& timing) {
  using T = schema::Timing;
  return {.speed_mps = timing.optional_real(T::kSpeedMps),
          .duration_s = timing.optional_real(T::kDurationS),
          .ease = enum_numbered(timing.integer(T::kEase), Ease::kSmootherstep, "timing.ease"),
          .ramp_in_s = timing.optional_real(T::kRampInS),
          .ramp_out_s = timing.optional_real(T::kRampOutS)};
}

void read_lens(const Fields& lens, RailSpec& spec) {
  using L = schema::Lens;
  read_over(lens, L::kFocalLengthMm, spec.lens.focal_length_mm);
  read_over(lens, L::kFocusDistanceM, spec.lens.focus_distance_m);
  read_over(lens, L::kFStop, spec.lens.f_stop);
  read_over(lens, L::kSensorWidthMm, spec.lens.sensor_width_mm);
  read_over(lens, L::kSensorHeightMm, spec.lens.sensor_height_mm);
  spec.focus_on_target = lens.natural(L::kFocusOnTarget) != 0;
  spec.keep_size = lens.natural(L::kKeepSize) != 0;
}

AimSpec read_aim(const Fields& aim) {
  return {read_vector(aim, schema::Aim::kLookAt), aim.optional_real(schema::Aim::kLookAheadM)};
}

MotionLimits read_motion_limits(const Fields& limits) {
  using L = schema::MotionLimits;
  return {limits.optional_real(L::kSpeedMps), limits.optional_real(L::kAccelMps2),
          limits.optional_real(L::kTurnRateDps)};
}

Placement read_placement(const Fields& placement) {
  using P = schema::Placement;
  return {read_vector(placement, P::kOffset).value_or(Vec3{}), placement.real(P::kYawDeg),
          placement.optional_real(P::kScale).value_or(1), placement.real(P::kTiltDeg),
          placement.real(P::kRollDeg)};
}

ShakeSpec read_shake(const Fields& shake) {
  using S = schema::Shake;
  ShakeSpec spec{static_cast<std::uint32_t>(shake.natural(S::kSeed)), shake.real(S::kPositionM),
                 shake.real(S::kAngleDeg)};
  read_over(shake, S::kFrequencyHz, spec.frequency_hz);
  return spec;
}

}  // namespace

RailSpec read_rail_spec(const Fields& rail) {
  using R = schema::Rail;
  refuse_unknown_fields(R::kTable, rail.bytes());
  RailSpec spec;
  spec.space = read_space(rail.integer(R::kSpace)).value_or(spec.space);
  spec.curve = enum_numbered(rail.integer(R::kCurve), CurveKind::kTimed, "curve").value_or(spec.curve);
  read_over(rail, R::kAlpha, spec.alpha);
  read_over(rail, R::kTension, spec.tension);
  spec.closed = rail.natural(R::kClosed) != 0;
  const std::size_t count = rail.count(R::kPoints);
  // In steps, as the product could overflow 32 bits.
  for (std::size_t i = 0; i < count; i += 64)
    checkpoint(std::min<std::size_t>(count - i, 64) * sizeof(PointSpec));
  spec.points.reserve(count);
  rail.each(R::kPoints, [&](const WireValue& point) {
    spec.points.push_back(read_point(Fields(point.bytes), spec.points.size()));
  });
  spec.frame = enum_numbered(rail.integer(R::kFrame), FrameKind::kFrenet, "frame").value_or(spec.frame);
  spec.bank = read_bank(rail.message(R::kBank));
  spec.timing = read_timing(rail.message(R::kTiming));
  spec.aim = read_aim(rail.message(R::kAim));
  read_lens(rail.message(R::kLens), spec);
  spec.limits = read_motion_limits(rail.message(R::kLimits));
  spec.placement = read_placement(rail.message(R::kPlacement));
  spec.keys = enum_numbered(rail.integer(R::kKeys), KeyStyle::kTravel, "keys");
  spec.shake = read_shake(rail.message(R::kShake));
  return spec;
}

Rail load_rail(const Fields& rail) {
  const Rail baked = [&] {
    const Scratch scratch;
    return Rail(read_rail_spec(rail));
  }();
  checkpoint(baked.memory_bytes());
  return baked;
}

}  // namespace camrail
