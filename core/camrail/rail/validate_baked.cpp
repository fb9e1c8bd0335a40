// The rules that need a rail's curve or its timing.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "camrail/rail/invalid_input.hpp"
#include "camrail/rail/point_keys.hpp"
#include "camrail/rail/validate.hpp"

namespace camrail {
namespace {

/// A key of one kind at each point, or null, must not jump: `agree` compares two that fall at one time, and
/// is told if a lap is between them.
template <typename Name, typename Agree>
void check_no_jump(const RailSpec& spec, const Timing& timing, const Name& key_of, const Agree& agree) {
  const auto compare = [&](std::size_t earlier, std::size_t later, double gap_s) {
    const PointSpec& a = spec.points[earlier];
    const PointSpec& b = spec.points[later];
    if (timing.arrival_s(later) - timing.arrival_s(earlier) != gap_s || agree(a, b, gap_s > 0)) return;
    throw InvalidInput(point_field(later, key_of(b)),
                       fmt::format("differs from {}, but the camera is at both points at the same time",
                                   point_field(earlier, key_of(a))));
  };
  std::optional<std::size_t> first;
  std::size_t last = 0;
  for (std::size_t i = 0; i < spec.points.size(); ++i) {
    if (key_of(spec.points[i]) == nullptr) continue;
    if (first) compare(last, i, 0);
    first = first.value_or(i);
    last = i;
  }
  if (first && spec.closed) compare(*first, last, timing.duration_s());
}

bool same_aim(const PointSpec& a, const PointSpec& b, bool /*a_lap_apart*/) {
  if (aim_kind(a) != aim_kind(b)) return false;
  if (a.look_at) return same_point(*a.look_at, *b.look_at);
  if (!a.orientation) return true;
  // Within 3 µrad, which allows for single precision.
  return std::abs(glm::dot(glm::normalize(*a.orientation), glm::normalize(*b.orientation))) >= 1 - 1e-12;
}

/// A head's angle may have made whole turns by the end of a lap.
void check_number_keys(const RailSpec& spec, const Timing& timing, const char* name,
                       std::optional<double> PointSpec::*key, bool turns) {
  check_no_jump(
      spec, timing, [&](const PointSpec& point) { return point.*key ? name : nullptr; },
      [&](const PointSpec& a, const PointSpec& b, bool a_lap_apart) {
        constexpr double kRoundingDeg = 1e-9;
        return a.*key == b.*key ||
               (turns && a_lap_apart && std::abs(std::remainder(*(a.*key) - *(b.*key), 360)) < kRoundingDeg);
      });
}

void check_rolls(const RailSpec& spec, const Spline& spline) {
  const std::size_t knots = std::max<std::size_t>(spline.segments.size() + (spec.closed ? 0 : 1), 1);
  std::vector<std::optional<std::size_t>> keyed_points(knots);
  for (std::size_t i = 0; i < spec.points.size(); ++i) {
    if (!spec.points[i].roll_deg) continue;
    std::optional<std::size_t>& other = keyed_points[*spline.knots[i] % knots];
    if (other && spec.points[*other].roll_deg != spec.points[i].roll_deg) {
      throw InvalidInput(
          point_field(i, "roll_deg"),
          fmt::format("differs from {}, but the two points are equal", point_field(*other, "roll_deg")));
    }
    other = i;
  }
}

/// A velocity that suits a short gap can take a timed curve far away in a long one.
void check_swings(const Spline& spline) {
  for (std::size_t i = 0; i + 1 < spline.knots.size(); ++i) {
    if (spline.knots[i] == spline.knots[i + 1]) continue;
    const Segment& segment = spline.segments[*spline.knots[i]];
    if (glm::length(segment.start_derivative) + glm::length(segment.end_derivative) <= 100 * kMaxCoordinateM)
      continue;
    throw InvalidInput(point_field(i + 1, "time_s"),
                       fmt::format("is so long after {} that the curve swings beyond {:g} m",
                                   point_field(i, "time_s"), kMaxCoordinateM));
  }
}

}  // namespace

void validate(const RailSpec& spec, const Timing& timing) {
  check_number_keys(spec, timing, "focal_length_mm", &PointSpec::focal_length_mm, false);
  check_number_keys(spec, timing, "focus_distance_m", &PointSpec::focus_distance_m, false);
  check_number_keys(spec, timing, "f_stop", &PointSpec::f_stop, false);
  check_no_jump(spec, timing, aim_key, same_aim);
  if (!has_aim_key(spec, AimKind::kHead)) return;
  check_number_keys(spec, timing, "pan_deg", &PointSpec::pan_deg, true);
  check_number_keys(spec, timing, "tilt_deg", &PointSpec::tilt_deg, true);
  check_number_keys(spec, timing, "roll_deg", &PointSpec::roll_deg, true);
}

void validate(const RailSpec& spec, const Spline& spline) {
  const bool timed = spec.points.back().time_s.has_value();
  if (spline.segments.empty() && !timed && spec.points.size() > 1) {
    throw InvalidInput("points",
                       "are all equal, so the rail has no length; give them times, or keep just one");
  }
  if (spline.segments.empty() && spec.aim.look_ahead_m) {
    throw InvalidInput("aim.look_ahead_m", "needs a rail with a length, but the points are all equal");
  }
  if (spec.closed && timed && spline.knots.back() != spline.segments.size()) refuse_open_lap(spec);
  if (spec.curve == CurveKind::kTimed) check_swings(spline);
  if (!has_aim_key(spec, AimKind::kHead)) check_rolls(spec, spline);
}

}  // namespace camrail
