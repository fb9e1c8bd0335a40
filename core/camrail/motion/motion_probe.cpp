#include "camrail/motion/motion_probe.hpp"

#include <algorithm>
#include <cmath>
#include <glm/ext/quaternion_common.hpp>
#include <limits>

namespace camrail {
namespace {

/// Of the duration. Keeping this far inside a cell, no rounding of a time or a distance crosses its ends.
constexpr double kInsetShare = kInstantShare / 50;
/// Of a cell: the time over which a rate of turn is measured, unless rounding needs a longer one.
constexpr double kMomentShare = 1e-4;
/// A moment is long enough to keep the rounding of a rate of turn below this.
constexpr double kRoundingRadPerS = 1e-4;

/// As `Source::sample` has it.
constexpr Polynomial<6> kBlendWeight{0, 0, 0, 10, -15, 6};

/// The part of `vector` across the unit `tangent`, or none if that is only the rounding of a straight.
Vec3 across(const Vec3& vector, const Vec3& tangent) {
  constexpr double kStraightSquared = 1e-22;
  const Vec3 part = vector - glm::dot(vector, tangent) * tangent;
  return glm::dot(part, part) > kStraightSquared * glm::dot(vector, vector) ? part : Vec3{};
}

/// An aim is a difference of positions, so far from the origin it is coarser.
double orientation_rounding_rad(const Source& source, const PlayedRail& played) {
  const Rail::Baked& rail = *played.rail;
  const bool sights = source.rail() == nullptr || (rail.aim && !rail.is_tripod());
  const double reach_m = sights ? glm::length(rail.curve.piece({played.span}).cubic.c0) : 0;
  return 2 * std::numeric_limits<double>::epsilon() * (1 + reach_m);
}

CurvePoint locate_within(const ArcLengthMap& curve, std::size_t span, double distance_m) noexcept {
  const CurvePoint start = curve.span_start(span);
  const CurvePoint end = curve.span_end(span);
  // Right beside a stop, the rounding of a distance would decide the curvature.
  const double margin_m =
      curve.piece(start).stop_order == 0
          ? 0
          : std::min(kInstantShare * curve.length_m(), (end.distance_m - start.distance_m) / 2);
  distance_m = std::max(distance_m, start.distance_m + (start.u == 0 ? margin_m : 0));
  return curve.locate_in(span, std::min(distance_m, end.distance_m - (end.u == 0 ? margin_m : 0)));
}

Travel on_timed_curve(const Rail::Baked& rail, double time_s) noexcept {
  const Phase& phase = rail.timing.phase_at(time_s);
  if (!phase.segment) return {rail.position_when(time_s)};
  const double per_s = 1 / phase.duration_s;
  const Cubic now = rail.curve.segments()[*phase.segment].cubic().about((time_s - phase.start_s) * per_s);
  return {now.c0, now.c1 * per_s, now.c2 * (2 * per_s * per_s), now.c3 * (6 * per_s * per_s * per_s)};
}

Travel travel_in(const Rail::Baked& rail, std::optional<std::size_t> span, double time_s) noexcept {
  if (rail.is_tripod()) return {rail.position_when(time_s)};
  if (rail.timing.timed_curve()) return on_timed_curve(rail, time_s);
  const auto [distance_m, v, a, j] = rail.timing.kinematics(time_s);
  const CurvePoint point =
      locate_within(rail.curve, span ? *span : rail.curve.locate(distance_m).span, distance_m);
  const Cubic& cubic = rail.curve.piece(point).cubic;
  const Motion motion = rail.curve.motion(point);
  const Vec3& tangent = motion.tangent;
  // The tangent's first and second derivatives by distance, from the cubic's by its parameter.
  const double per_m = motion.speed > 0 ? 1 / motion.speed : 0;
  const Vec3 second = 2.0 * cubic.c2 + (6 * point.u) * cubic.c3;
  const Vec3 bend = across(second, tangent) * (per_m * per_m);
  const Vec3 bend_change =
      (across(6.0 * cubic.c3, tangent) * per_m - 3 * glm::dot(second, tangent) * bend) * (per_m * per_m) -
      glm::dot(bend, bend) * tangent;
  return {rail.curve.position(point), v * tangent, a * tangent + v * v * bend,
          j * tangent + 3 * v * a * bend + v * v * v * bend_change};
}

Travel travel_of(const PlayedRail& played, double time_s) noexcept {
  const Rail::Baked& rail = *played.rail;
  const double rate = played.rate;
  const double own_s = std::clamp((time_s - played.origin_s) * rate, 0.0, rail.timing.duration_s());
  const Travel travel = travel_in(rail, played.span, own_s);
  const std::array<Vec3, 4> shake = rail.shake ? rail.shake->movement(own_s) : std::array<Vec3, 4>{};
  return {travel.position + shake[0], (travel.velocity_mps + shake[1]) * rate,
          (travel.accel_mps2 + shake[2]) * (rate * rate),
          (travel.jerk_mps3 + shake[3]) * (rate * rate * rate)};
}

}  // namespace

Travel travel_on(const Rail::Baked& rail, double time_s) noexcept {
  return travel_in(rail, std::nullopt, time_s);
}

MotionProbe::MotionProbe(const Source& source, PlayedRail played, std::optional<BlendFrom> blend,
                         double from_s, double to_s) noexcept
    : source_(source),
      played_(played),
      blend_(blend),
      first_s_(from_s + kInsetShare * source.duration_s()),
      last_s_(to_s - kInsetShare * source.duration_s()),
      rounding_rad_(orientation_rounding_rad(source, played)) {
  const double width_s = last_s_ - first_s_;
  const double least_s = std::max(kInstantShare * source.duration_s(), rounding_rad_ / kRoundingRadPerS);
  moment_s_ = std::min(std::max(kMomentShare * width_s, least_s), width_s / 4);
}

Travel MotionProbe::travel(double time_s) const noexcept {
  time_s = std::clamp(time_s, first_s_, last_s_);
  const Travel to = travel_of(played_, time_s);
  if (!blend_) return to;
  const Travel from = travel_of(blend_->outgoing, time_s);
  // Leibniz's rule on the weight times the difference. Each term of `weight` is a derivative over its
  // factorial.
  const double per_s = 1 / blend_->length_s;
  const Polynomial<6> weight = about(kBlendWeight, (time_s - blend_->start_s) * per_s);
  const double w0 = weight[0];
  const double w1 = weight[1] * per_s;
  const double w2 = 2 * weight[2] * per_s * per_s;
  const double w3 = 6 * weight[3] * per_s * per_s * per_s;
  const Vec3 p = to.position - from.position;
  const Vec3 v = to.velocity_mps - from.velocity_mps;
  const Vec3 a = to.accel_mps2 - from.accel_mps2;
  return {from.position + w0 * p, from.velocity_mps + w0 * v + w1 * p,
          from.accel_mps2 + w0 * a + 2 * w1 * v + w2 * p,
          from.jerk_mps3 + w0 * (to.jerk_mps3 - from.jerk_mps3) + 3 * w1 * a + 3 * w2 * v + w3 * p};
}

Turn MotionProbe::turn(double time_s) const noexcept {
  const double before_s = std::clamp(time_s - moment_s_ / 2, first_s_, last_s_ - moment_s_);
  const double after_s = before_s + moment_s_;
  const Quat before = source_.sample(before_s).pose.orientation;
  const Quat after = source_.sample(after_s).pose.orientation;
  const Vec3 rotation = rotation_between(before, after);
  const double angle_rad = glm::length(rotation);
  const Vec3 rate = angle_rad > rounding_rad_
                        ? rotation * ((1 - rounding_rad_ / angle_rad) / (after_s - before_s))
                        : Vec3{};
  if (time_s <= first_s_) return {before, rate};
  if (time_s >= last_s_) return {after, rate};
  return {glm::normalize(before + after * std::copysign(1.0, glm::dot(before, after))), rate};
}

}  // namespace camrail
