#include "camrail/rail/motion_check.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/curve/maths.hpp"
#include "camrail/rail/invalid_input.hpp"
#include "camrail/rail/motion_probe.hpp"
#include "camrail/rail/motion_tally.hpp"

namespace camrail {
namespace {

constexpr std::size_t kReadings = std::tuple_size_v<MotionTally::Readings>;
using Turns = std::array<Turn, kReadings>;

/// A smaller jump is no step: in radians (0.006°, as fine as the bank is tabulated), or as a share of a
/// velocity or an acceleration.
constexpr double kStep = 1e-4;
/// In m/s or m/s²: less than this is rest.
constexpr double kStill = 1e-6;

/// Bounds the work: so many halvings for any rail, and so many more for each of its cells.
constexpr std::size_t kHalvings = 1'000'000;
constexpr std::size_t kHalvingsPerCell = 16;

/// The times, other than the ends of spans, at which the motion starts a new formula. Sorted.
std::vector<double> breaks_s(const Rail::Baked& rail) {
  std::vector<double> times_s = rail.aim_breaks_s();
  // One phase of the timing can rise and fall several times, and a quarter of one cannot.
  const std::vector<double> phases_s = rail.timing.breaks_s();
  for (std::size_t i = 0; i + 1 < phases_s.size(); ++i) {
    for (const double share : {0.0, 0.25, 0.5, 0.75}) {
      times_s.push_back(maths::lerp(phases_s[i], phases_s[i + 1], share));
    }
  }
  for (std::size_t i = 0; i < rail.roll_deg.size(); ++i) {
    const double distance_m = rail.roll_deg.start(i);
    if (distance_m > 0 && distance_m < rail.curve.length_m()) {
      times_s.push_back(rail.timing.at_distance(distance_m).time_s);
    }
  }
  std::sort(times_s.begin(), times_s.end());
  return times_s;
}

/// Whether the camera moves through a place where the derivative vanishes on a bend, as at a cusp or a
/// zero-length handle. The curvature has no bound there, even if the direction has no step.
bool sweeps_stop(const Rail::Baked& rail, const CurvePoint& point) {
  constexpr double kStraight = 1e-9;
  if (rail.is_tripod() || point.u != 0 || rail.curve.piece(point).stop_order != 1) return false;
  const Cubic& cubic = rail.curve.piece(point).cubic;
  return glm::length(glm::cross(cubic.c2, cubic.c3)) > kStraight * glm::dot(cubic.c2, cubic.c2) &&
         rail.timing.at_distance(point.distance_m).speed_mps > kStill;
}

/// Whether the rates of turn add up, by Simpson's rule, to the turns between their places. If not, the bank,
/// the frame or the aim does something between them, however brief.
bool explains_turning(const Turns& turns, double width_s, double slack_rad) {
  constexpr double kSlackShare = 2e-3;
  for (std::size_t i = 0; i + 2 < kReadings; i += 2) {
    const Vec3 first = rotation_between(turns[i].orientation, turns[i + 1].orientation);
    const Vec3 second = rotation_between(turns[i + 1].orientation, turns[i + 2].orientation);
    const Vec3 summed =
        (turns[i].rate_rad_per_s + 4.0 * turns[i + 1].rate_rad_per_s + turns[i + 2].rate_rad_per_s) *
        (width_s / (kReadings - 1) / 3);
    const double allowed_rad = slack_rad + kSlackShare * (glm::length(first) + glm::length(second));
    if (glm::distance(summed, first + second) > allowed_rad) return false;
  }
  return true;
}

/// Goes through a rail in cells, within each of which the motion is smooth and has no narrow feature.
class Sweep {
 public:
  explicit Sweep(const Rail& rail)
      : rail_(rail),
        baked_(rail.baked()),
        instant_s_(kInstantShare * rail.duration_s()),
        speed_(Quantity::kSpeedMps, baked_.limits.speed_mps, baked_.timing),
        accel_(Quantity::kAccelMps2, baked_.limits.accel_mps2, baked_.timing),
        jerk_(Quantity::kJerkMps3, std::nullopt, baked_.timing),
        turn_rate_(Quantity::kTurnRateDps, baked_.limits.turn_rate_dps, baked_.timing) {}

  MotionReport run() && {
    const std::vector<double> times_s = breaks_s(baked_);
    const std::size_t spans = baked_.curve.spans().size();
    halvings_left_ = kHalvings + kHalvingsPerCell * (spans + times_s.size());
    auto next = times_s.begin();
    double from_s = 0;
    for (span_ = 0; span_ < spans; ++span_) {
      const CurvePoint end = baked_.curve.span_end(span_);
      const double to_s =
          span_ + 1 < spans ? baked_.timing.at_distance(end.distance_m).time_s : rail_.duration_s();
      const bool leaves_stop = sweeps_stop(baked_, baked_.curve.span_start(span_));
      const bool meets_stop = sweeps_stop(baked_, end);
      bounded_ = !leaves_stop && !meets_stop;
      if (leaves_stop) add_stop();
      for (; next != times_s.end() && *next < to_s; ++next) {
        if (*next > from_s) cover(std::exchange(from_s, *next), *next);
      }
      if (to_s > from_s) cover(std::exchange(from_s, to_s), to_s);
      if (meets_stop) add_stop();
    }
    if (baked_.closed && first_) {
      first_->time_s += rail_.duration_s();
      add_steps(*last_, *first_);
    }
    return report();
  }

 private:
  /// The motion at one end of a cell.
  struct Edge {
    double time_s = 0;
    Travel travel{};
    Turn turn{};
  };

  double covered_s() const { return last_ ? last_->time_s : 0; }

  /// An instant is passed over, so whatever happens in it shows as a step between its neighbours.
  void cover(double from_s, double to_s) {
    // The turn that may go unexplained. It shrinks with a very short cell, where it would be a high rate.
    constexpr double kSlackRad = kStep / 5;
    constexpr double kShortInstants = 1e4;
    const double width_s = to_s - from_s;
    if (width_s <= instant_s_) return;
    checkpoint();
    const MotionProbe probe(rail_, span_, from_s, to_s);
    std::array<double, kReadings> times_s{};
    Turns turns;
    for (std::size_t i = 0; i < kReadings; ++i) {
      times_s[i] = maths::lerp(from_s, to_s, static_cast<double>(i) / (kReadings - 1));
      turns[i] = probe.turn(times_s[i]);
    }
    const double slack_rad = kSlackRad * std::min(1.0, width_s / (kShortInstants * instant_s_)) +
                             4 * probe.rounding_rad_per_s() * width_s;
    if (explains_turning(turns, width_s, slack_rad)) return add_cell(probe, times_s, turns);
    if (halvings_left_-- == 0) {
      throw InvalidInput("points", "make the camera spin or tremble too often to check its motion");
    }
    cover(from_s, std::midpoint(from_s, to_s));
    cover(std::midpoint(from_s, to_s), to_s);
  }

  void add_cell(const MotionProbe& probe, std::array<double, kReadings> times_s, const Turns& turns) {
    std::array<Travel, kReadings> travels;
    for (std::size_t i = 0; i < kReadings; ++i) travels[i] = probe.travel(times_s[i]);
    const Edge start{times_s.front(), travels.front(), turns.front()};
    if (last_) add_steps(*last_, start);
    if (!first_) first_ = start;
    times_s.front() = covered_s();
    last_ = {times_s.back(), travels.back(), turns.back()};

    MotionTally::Readings readings;
    const auto add_travel = [&](MotionTally& tally, Vec3 Travel::*vector, bool bounded) {
      for (std::size_t i = 0; i < kReadings; ++i) readings[i] = {times_s[i], glm::length(travels[i].*vector)};
      const auto gauge = [&](double time_s) { return glm::length(probe.travel(time_s).*vector); };
      tally.add_cell(readings, gauge, bounded);
    };
    add_travel(speed_, &Travel::velocity_mps, true);
    add_travel(accel_, &Travel::accel_mps2, bounded_);
    add_travel(jerk_, &Travel::jerk_mps3, bounded_);

    const auto dps = [](const Turn& turn) { return glm::length(turn.rate_rad_per_s) / kRadPerDeg; };
    for (std::size_t i = 0; i < kReadings; ++i) readings[i].value = dps(turns[i]);
    const auto gauge = [&](double time_s) { return dps(probe.turn(time_s)); };
    turn_rate_.add_cell(readings, gauge, bounded_ || baked_.aim);
  }

  /// A step is a change between two cells that the rates on either side do not account for.
  void add_steps(const Edge& before, const Edge& after) {
    const double gap_s = after.time_s - before.time_s + instant_s_;
    const auto both = [](const Vec3& a, const Vec3& b) { return glm::length(a) + glm::length(b); };
    const auto steps = [&](Vec3 Travel::*value, Vec3 Travel::*rate) {
      const Travel& a = before.travel;
      const Travel& b = after.travel;
      return glm::distance(a.*value, b.*value) >
             kStill + kStep * both(a.*value, b.*value) / 2 + gap_s * both(a.*rate, b.*rate);
    };
    const bool jolts = steps(&Travel::velocity_mps, &Travel::accel_mps2);
    if (jolts) accel_.add_unbounded(before.time_s);
    if (jolts || steps(&Travel::accel_mps2, &Travel::jerk_mps3)) jerk_.add_unbounded(before.time_s);
    if (glm::length(rotation_between(before.turn.orientation, after.turn.orientation)) >
        kStep + gap_s * both(before.turn.rate_rad_per_s, after.turn.rate_rad_per_s)) {
      turn_rate_.add_unbounded(before.time_s);
    }
  }

  void add_stop() {
    accel_.add_unbounded(covered_s());
    jerk_.add_unbounded(covered_s());
    if (!baked_.aim) turn_rate_.add_unbounded(covered_s());
  }

  MotionReport report() {
    MotionReport report;
    for (MotionTally* tally : {&speed_, &accel_, &jerk_, &turn_rate_}) std::move(*tally).finish(report);
    std::stable_sort(report.breaches.begin(), report.breaches.end(),
                     [](const Breach& a, const Breach& b) { return a.from.time_s < b.from.time_s; });
    report.breaches.resize(std::min(report.breaches.size(), kMaxBreaches));
    return report;
  }

  const Rail& rail_;
  const Rail::Baked& baked_;
  double instant_s_;
  MotionTally speed_;
  MotionTally accel_;
  MotionTally jerk_;
  MotionTally turn_rate_;
  std::size_t halvings_left_ = 0;
  std::size_t span_ = 0;
  /// Whether the curvature of that span has a bound, or the camera rests where it has none.
  bool bounded_ = true;
  std::optional<Edge> first_;
  std::optional<Edge> last_;
};

}  // namespace

MotionReport check_motion(const Rail& rail) { return Sweep(rail).run(); }

}  // namespace camrail
