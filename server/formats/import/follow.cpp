#include "server/formats/import/follow.hpp"

#include <algorithm>
#include <cmath>
#include <glm/ext/quaternion_common.hpp>

#include "camrail/curve/spline.hpp"
#include "camrail/motion/deviation.hpp"
#include "camrail/rail/rail.hpp"

namespace camrail::importing {
namespace {

constexpr Tolerance kTolerance{2.5e-5, 2.5e-3};
/// The rates of a rail's aim and lens are continuous, so a sudden change takes points this near on either
/// side.
constexpr double kGuardS = 1e-4;
/// Nearer points than this are beyond what a file's own times resolve.
constexpr double kFinestS = 1e-6;
constexpr int kMostRounds = 48;

/// Whether orientation or lens changes its rate, or jumps, by enough to show within a second.
bool is_sudden(const Move& move, double time_s) {
  // Short, so that no smooth move bends this much within it.
  constexpr double kProbeS = 1e-6;
  constexpr double kLeastChange = 1e-3 * kProbeS;
  const PointSpec before = move.at(time_s - kProbeS);
  const PointSpec now = move.at(time_s);
  const PointSpec after = move.at(time_s + kProbeS);
  const Quat carried_on = *now.orientation * glm::conjugate(*before.orientation) * *now.orientation;
  const auto focal_mm = [](const PointSpec& point) { return point.focal_length_mm.value_or(0); };
  return angle_between_deg(carried_on, *after.orientation) > 100 * kLeastChange ||
         std::abs(focal_mm(after) - 2 * focal_mm(now) + focal_mm(before)) > 100 * kLeastChange;
}

/// One time of the rail, and whether the stretch that follows it must match the move.
struct Knot {
  double time_s;
  bool checked;
  /// Whether that stretch is a jump, which must not disturb those beside it.
  bool leaps = false;
};

bool jumps_at(const Move& move, double time_s) {
  const PointSpec before = move.at(std::nextafter(time_s, -HUGE_VAL));
  const PointSpec now = move.at(time_s);
  const auto differs = [&](std::optional<double> PointSpec::*key) {
    return std::abs((before.*key).value_or(0) - (now.*key).value_or(0)) > 1e-6;
  };
  return glm::distance(before.position, now.position) > kTolerance.position_m ||
         angle_between_deg(*before.orientation, *now.orientation) > kTolerance.angle_deg ||
         differs(&PointSpec::focal_length_mm) || differs(&PointSpec::focus_distance_m) ||
         differs(&PointSpec::f_stop);
}

std::vector<Knot> first_knots(const Move& move) {
  std::vector<Knot> knots;
  for (std::size_t i = 0; i + 1 < move.keys_s.size(); ++i) {
    const double from_s = move.keys_s[i];
    const double to_s = move.keys_s[i + 1];
    const bool checked = !move.is_recording_at((from_s + to_s) / 2);
    knots.push_back({from_s, checked});
    const double guard_s = std::min(kGuardS, (to_s - from_s) / 4);
    if (checked && is_sudden(move, from_s)) knots.push_back({from_s + guard_s, true});
    if (jumps_at(move, to_s)) {
      const double leap_m =
          glm::distance(move.at(std::nextafter(to_s, -HUGE_VAL)).position, move.at(to_s).position);
      knots.push_back({to_s - guard_s, false, checked || leap_m > kTolerance.position_m});
    } else if (checked && is_sudden(move, to_s)) {
      knots.push_back({to_s - guard_s, true});
    }
  }
  knots.push_back({move.keys_s.back(), false});
  return knots;
}

/// From four places on one side, `step_s` apart, so it is exact for a cubic.
Vec3 velocity_at(const Move& move, double time_s, double step_s) {
  const Vec3 here = move.at(step_s < 0 ? std::nextafter(time_s, -HUGE_VAL) : time_s).position;
  const auto away = [&](int steps) { return move.at(time_s + steps * step_s).position - here; };
  return (18.0 * away(1) - 9.0 * away(2) + 2.0 * away(3)) / (6 * step_s);
}

/// Gives velocities to the ends of each stretch that is known. Those of a recording are left to the curve.
void set_tangents(const Move& move, const std::vector<Knot>& knots, std::vector<PointSpec>& points) {
  for (std::size_t i = 0; i + 1 < knots.size(); ++i) {
    PointSpec& from = points[i];
    std::optional<Vec3> leaving;
    if (knots[i].checked || knots[i].leaps) {
      const double step_s =
          std::min((knots[i + 1].time_s - knots[i].time_s) / 4, 1e-3) * (knots[i].leaps ? -1 : 1);
      leaving = velocity_at(move, knots[i].time_s, step_s);
      points[i + 1].tangent = velocity_at(move, knots[i + 1].time_s, -step_s);
    } else if (from.tangent && same_point(from.position, points[i + 1].position)) {
      leaving = Vec3{};
    }
    constexpr double kSameShare = 1e-7;
    if (i == 0) from.tangent = leaving;
    if (leaving &&
        (!from.tangent || glm::distance(*from.tangent, *leaving) > kSameShare * glm::length(*leaving)))
      from.tangent_out = leaving;
  }
}

void set_points(const Move& move, const std::vector<Knot>& knots, Reading& reading) {
  reading.check_count(knots.size());
  reading.spec.points.clear();
  for (const Knot& knot : knots) {
    reading.spec.points.push_back(move.at(knot.time_s));
    reading.spec.points.back().time_s = knot.time_s - move.keys_s.front();
  }
  set_tangents(move, knots, reading.spec.points);
}

/// A small move, such as one in a model set, is followed as closely for its size.
Tolerance tolerance_for(const Move& move) {
  constexpr double kShareOfSize = 1e-5;
  constexpr double kFinestM = 1e-7;
  const Vec3 start = move.at(move.keys_s.front()).position;
  double size_m = 0;
  for (std::size_t i = 1; i < move.keys_s.size(); ++i) {
    for (const double time_s : {(move.keys_s[i - 1] + move.keys_s[i]) / 2, move.keys_s[i]})
      size_m = std::max(size_m, glm::distance(move.at(time_s).position, start));
  }
  return {std::clamp(kShareOfSize * size_m, kFinestM, kTolerance.position_m), kTolerance.angle_deg};
}

/// `knots`, with more wherever `rail` strays.
std::vector<Knot> refined(const Move& move, const std::vector<Knot>& knots, const Rail& rail,
                          const Tolerance& tolerance) {
  std::vector<Knot> finer;
  for (std::size_t i = 0; i < knots.size(); ++i) {
    finer.push_back(knots[i]);
    if (!knots[i].checked) continue;
    const double gap_s = knots[i + 1].time_s - knots[i].time_s;
    double worst = 0;
    for (const double share : {0.15, 0.33, 0.5, 0.67, 0.85}) {
      const double time_s = knots[i].time_s + share * gap_s;
      const Pose pose = rail.sample(Playhead::time(time_s - move.keys_s.front()));
      worst = std::max(worst, deviation(move.at(time_s), rail.space(), pose, tolerance));
    }
    if (worst <= 1 || gap_s < 2 * kFinestS) continue;
    // The error falls with the cube of the gap.
    const int parts = static_cast<int>(std::clamp(std::min(std::cbrt(worst), gap_s / kFinestS), 2.0, 8.0));
    for (int part = 1; part < parts; ++part) finer.push_back({knots[i].time_s + gap_s * part / parts, true});
  }
  return finer;
}

}  // namespace

void follow(const Move& move, Reading& reading) {
  reading.spec.curve = CurveKind::kTimed;
  reading.spec.keys = KeyStyle::kSteady;
  std::vector<Knot> knots = first_knots(move);
  set_points(move, knots, reading);
  if (std::ranges::none_of(knots, &Knot::checked)) return;
  const Tolerance tolerance = tolerance_for(move);
  for (int round = 0; round < kMostRounds; ++round) {
    std::vector<Knot> finer = refined(move, knots, Rail(reading.spec), tolerance);
    if (finer.size() == knots.size()) return;
    knots = std::move(finer);
    set_points(move, knots, reading);
  }
  reading.note("between its keys, the move may be followed less closely than {} m", kTolerance.position_m);
}

}  // namespace camrail::importing
