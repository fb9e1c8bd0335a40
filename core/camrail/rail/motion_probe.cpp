#include "camrail/rail/motion_probe.hpp"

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

/// The part of `vector` across the unit `tangent`, or none if that is only the rounding of a straight.
Vec3 across(const Vec3& vector, const Vec3& tangent) {
  constexpr double kStraightSquared = 1e-22;
  const Vec3 part = vector - glm::dot(vector, tangent) * tangent;
  return glm::dot(part, part) > kStraightSquared * glm::dot(vector, vector) ? part : Vec3{};
}

/// An aim is a difference of positions, so far from the origin it is coarser.
double orientation_rounding_rad(const Rail::Baked& rail, std::size_t span) {
  const bool sights = rail.aim && !rail.is_tripod();
  const double reach_m = sights ? glm::length(rail.curve.piece({span}).cubic.c0) : 0;
  return 2 * std::numeric_limits<double>::epsilon() * (1 + reach_m);
}

}  // namespace

MotionProbe::MotionProbe(const Rail& rail, std::size_t span, double from_s, double to_s) noexcept
    : rail_(rail),
      span_(span),
      first_s_(from_s + kInsetShare * rail.duration_s()),
      last_s_(to_s - kInsetShare * rail.duration_s()),
      rounding_rad_(orientation_rounding_rad(rail.baked(), span)) {
  const double width_s = last_s_ - first_s_;
  const double least_s = std::max(kInstantShare * rail.duration_s(), rounding_rad_ / kRoundingRadPerS);
  moment_s_ = std::min(std::max(kMomentShare * width_s, least_s), width_s / 4);
}

CurvePoint MotionProbe::locate(double distance_m) const noexcept {
  const ArcLengthMap& curve = rail_.baked().curve;
  const CurvePoint start = curve.span_start(span_);
  const CurvePoint end = curve.span_end(span_);
  // Right beside a stop, the rounding of a distance would decide the curvature.
  const double margin_m =
      curve.piece(start).stop_order == 0
          ? 0
          : std::min(kInstantShare * curve.length_m(), (end.distance_m - start.distance_m) / 2);
  distance_m = std::max(distance_m, start.distance_m + (start.u == 0 ? margin_m : 0));
  return curve.locate_in(span_, std::min(distance_m, end.distance_m - (end.u == 0 ? margin_m : 0)));
}

Travel MotionProbe::travel(double time_s) const noexcept {
  const Rail::Baked& rail = rail_.baked();
  if (rail.is_tripod()) return {};
  const auto [distance_m, v, a, j] = rail.timing.kinematics(std::clamp(time_s, first_s_, last_s_));
  const CurvePoint point = locate(distance_m);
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
  return {v * tangent, a * tangent + v * v * bend, j * tangent + 3 * v * a * bend + v * v * v * bend_change};
}

Turn MotionProbe::turn(double time_s) const noexcept {
  const double before_s = std::clamp(time_s - moment_s_ / 2, first_s_, last_s_ - moment_s_);
  const double after_s = before_s + moment_s_;
  const Quat before = rail_.sample(Playhead::time(before_s)).orientation;
  const Quat after = rail_.sample(Playhead::time(after_s)).orientation;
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
