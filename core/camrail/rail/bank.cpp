#include "camrail/rail/bank.hpp"

#include <algorithm>

#include "camrail/curve/maths.hpp"
#include "camrail/rail/smoothing.hpp"

namespace camrail {
namespace {

constexpr double kGravityMps2 = 9.80665;
/// Below this share of `max_deg` the bank is untouched.
constexpr double kKneeShare = 0.8;

/// Less what rounding can make of a straight, which a high speed would magnify into a trembling bank.
double curvature_towards(const Vec3& side, const Motion& motion) {
  const double rounding = 1e-11 * glm::length(motion.bend_per_m);
  const double curvature = glm::dot(motion.bend_per_m, side);
  return curvature - std::clamp(curvature, -rounding, rounding);
}

/// Replaces distances within a span by the lean that would balance the turn there.
[[gnu::flatten]] void balance(const ArcLengthMap& curve, const BaseFrame& frame, const Timing& timing,
                              std::optional<double> speed_mps, std::size_t span, std::span<double> values) {
  for (double& value : values) {
    CurvePoint point = curve.locate_in(span, value);
    Motion motion = curve.motion(point);
    const double speed = speed_mps ? *speed_mps : timing.at_point(point).speed_mps;
    value = speed * speed * curvature_towards(frame.at(point, motion, 0).basis.right, motion) / kGravityMps2;
  }
  for (double& value : values) value = maths::atan(value);
}

}  // namespace

Bank::Bank(const BankSpec& spec, const ArcLengthMap& curve, bool closed, const BaseFrame& frame,
           const Timing& timing)
    : gain_deg_per_rad_(spec.gain / kRadPerDeg),
      knee_deg_(kKneeShare * spec.max_deg),
      headroom_deg_(spec.max_deg - knee_deg_) {
  if (spec.gain == 0 || spec.max_deg == 0 || curve.length_m() == 0) return;
  const auto speed_mps = [&](double distance_m) {
    return spec.speed_mps ? *spec.speed_mps : timing.at_distance(distance_m).speed_mps;
  };
  const auto balanced_rad = [&](std::size_t span, std::span<double> values) {
    balance(curve, frame, timing, spec.speed_mps, span, values);
  };
  const auto window_m = [&](double distance_m) { return spec.smoothing_s * speed_mps(distance_m); };
  // Keyed speeds can stop or leap at every point, and to follow each to the last digit has no bound.
  const bool rationed = !spec.speed_mps && !timing.even();
  smoothed_rad_ = smooth_angle(curve, closed, balanced_rad, window_m, rationed);
  peak_deg_ = limited_deg(smoothed_rad_.peak(curve.length_m()));
}

}  // namespace camrail
