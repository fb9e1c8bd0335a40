#include "camrail/motion/picture.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/motion/cells.hpp"
#include "camrail/motion/motion_probe.hpp"
#include "camrail/motion/simplify.hpp"
#include "camrail/motion/take.hpp"
#include "camrail/rail/baked.hpp"
#include "camrail/rail/invalid_input.hpp"

namespace camrail {
namespace {

constexpr std::size_t kMostGlimpses = 2'000'000;

class Glimpser {
 public:
  Glimpser(const Rail& rail, double from_s, double to_s)
      : rail_(rail.baked()),
        from_s_(from_s),
        to_s_(to_s),
        instant_s_(kInstantShare * rail.duration_s()),
        finest_s_(std::max(1e-4 * std::min(to_s - from_s, 1.0), 100 * instant_s_)) {}

  std::vector<Glimpse> run() && {
    std::vector<Glimpse> breaks{at(from_s_)};
    for (const Cell& cell : cells_of(rail_, rail_.timing.timed_curve() ? 1 : 4)) {
      if (cell.to_s <= from_s_ || cell.to_s + finest_s_ >= to_s_) continue;
      const Glimpse next = at(cell.to_s);
      if (next.time_s - breaks.back().time_s >= finest_s_) {
        checkpoint(3 * sizeof(Glimpse));
        breaks.push_back(next);
      } else if (next.jolts() && breaks.size() > 1 && !breaks.back().jolts()) {
        breaks.back() = next;
      }
    }
    breaks.push_back(at(to_s_));
    for (std::size_t i = 0; i + 1 < breaks.size(); ++i) cover(breaks[i], breaks[i + 1], 0);
    glimpses_.push_back(breaks.back());
    return std::move(glimpses_);
  }

 private:
  Glimpse at(double time_s) const {
    const auto side = [&](double near_s) {
      const Travel travel = travel_on(rail_, std::clamp(near_s, from_s_ + instant_s_, to_s_ - instant_s_));
      const bool rests =
          glm::length(travel.velocity_mps) <= 2 * instant_s_ * glm::length(travel.accel_mps2) + 1e-12;
      return Glimpse::Side{rests ? Vec3{} : travel.velocity_mps, travel.accel_mps2};
    };
    const Pose pose = rail_.unshaken(Playhead::time(time_s));
    Glimpse glimpse{time_s,
                    pose.position,
                    pose.orientation,
                    pose.lens,
                    side(time_s - instant_s_),
                    side(time_s + instant_s_)};
    Vec3& before = glimpse.arriving.velocity_mps;
    Vec3& after = glimpse.leaving.velocity_mps;
    const double accounted =
        2 * instant_s_ * glm::length(glimpse.arriving.accel_mps2) + kAtRest + 1e-4 * glm::length(before);
    if (glm::distance(before, after) <= accounted)
      before = after = before == Vec3{} || after == Vec3{} ? Vec3{} : (before + after) / 2.0;
    return glimpse;
  }

  /// Whether a cubic, a steady turn and a steady zoom from `a` to `b` miss the `middle`.
  static bool strays(const Glimpse& a, const Glimpse& middle, const Glimpse& b) {
    constexpr double kAngleDeg = 0.01;
    const Vec3 cubic = (a.position + b.position) / 2.0 +
                       (a.leaving.velocity_mps - b.arriving.velocity_mps) * ((b.time_s - a.time_s) / 8);
    const auto uneven = [&](double Lens::*value) {
      return std::abs((a.lens.*value + b.lens.*value) / (2 * middle.lens.*value) - 1) > 3e-4;
    };
    const Vec3 first = rotation_between(a.orientation, middle.orientation);
    const Vec3 second = rotation_between(middle.orientation, b.orientation);
    return glm::distance(cubic, middle.position) > kFaithful.position_m / 4 ||
           glm::distance(first, second) > 2 * kAngleDeg * kRadPerDeg || glm::length(first) > 0.1 ||
           uneven(&Lens::focal_length_mm) || uneven(&Lens::focus_distance_m) || uneven(&Lens::f_stop);
  }

  /// Whether a change of pace would be coarse over it: it is a large part of the move, or changes velocity
  /// much, or borders a place where the camera may have to stop.
  bool is_coarse(const Glimpse& a, const Glimpse& b, int depth) const {
    constexpr double kSlices = 1000;
    constexpr int kHalvingsAtStops = 4;
    const double share =
        std::max((b.time_s - a.time_s) / (to_s_ - from_s_),
                 glm::distance(a.position, b.position) / (rail_.curve.length_m() + kSamePointM));
    const bool swerves = glm::distance(a.leaving.velocity_mps, b.arriving.velocity_mps) >
                         0.03 * glm::length(a.leaving.velocity_mps);
    const bool stops = a.jolts() || b.jolts() || a.time_s == from_s_ || b.time_s == to_s_;
    return share * kSlices > (swerves ? 0.2 : 1) ||
           (stops && (depth == 0 || share * kSlices * (1U << kHalvingsAtStops) > 1));
  }

  void cover(const Glimpse& a, const Glimpse& b, int depth) {
    if (b.time_s - a.time_s >= 2 * finest_s_) {
      const Glimpse middle = at((a.time_s + b.time_s) / 2);
      if (is_coarse(a, b, depth) || strays(a, middle, b)) {
        cover(a, middle, depth + 1);
        return cover(middle, b, depth + 1);
      }
    }
    if (glimpses_.size() == kMostGlimpses)
      throw InvalidInput("points", "make the camera tremble too much to follow; smooth them first");
    checkpoint(3 * sizeof(Glimpse));
    glimpses_.push_back(a);
  }

  const Rail::Baked& rail_;
  double from_s_;
  double to_s_;
  double instant_s_;
  /// A step in the orientation takes about this long.
  double finest_s_;
  std::vector<Glimpse> glimpses_;
};

}  // namespace

std::vector<Glimpse> glimpses_of(const Rail& rail, double from_s, double to_s) {
  return Glimpser(rail, from_s, to_s).run();
}

RailSpec through_glimpses(const RailSpec& spec, const Rail& rail, std::span<const Glimpse> glimpses,
                          std::span<const double> times_s, std::span<const double> rates) {
  RailSpec made = settings_for_samples(spec);
  made.closed = made.focus_on_target = made.keep_size = false;
  made.aim = {};
  made.bank = {.gain = 0};
  made.lens = glimpses.front().lens;
  const auto varies = [&](double Lens::*value) {
    return std::any_of(glimpses.begin(), glimpses.end(),
                       [&](const Glimpse& one) { return one.lens.*value != made.lens.*value; });
  };
  const bool zooms = varies(&Lens::focal_length_mm);
  const bool focuses = varies(&Lens::focus_distance_m);
  const bool stops_down = varies(&Lens::f_stop);
  checkpoint(glimpses.size() * (sizeof(PointSpec) + sizeof(double)));
  made.points.reserve(glimpses.size());
  std::vector<double> own_s;
  own_s.reserve(glimpses.size());
  for (std::size_t i = 0; i < glimpses.size(); ++i) {
    const Glimpse& glimpse = glimpses[i];
    PointSpec& point = made.points.emplace_back();
    point.position = position_in(made.space, glimpse.position);
    point.tangent = position_in(made.space, glimpse.arriving.velocity_mps * rates[i]);
    if (glimpse.jolts() && rates[i] > 0)
      point.tangent_out = position_in(made.space, glimpse.leaving.velocity_mps * rates[i]);
    point.time_s = times_s[i];
    point.orientation = orientation_in(made.space, glimpse.orientation);
    if (zooms) point.focal_length_mm = glimpse.lens.focal_length_mm;
    if (focuses) point.focus_distance_m = glimpse.lens.focus_distance_m;
    if (stops_down) point.f_stop = glimpse.lens.f_stop;
    own_s.push_back(glimpse.time_s);
  }
  put_markers(rail.markers(), own_s, made.points);
  return made;
}

void close_like(const RailSpec& spec, RailSpec& made) {
  const PointSpec& first = made.points.front();
  PointSpec& last = made.points.back();
  if (!spec.closed || angle_between_deg(*first.orientation, *last.orientation) > kFaithful.angle_deg) return;
  made.closed = true;
  last.position = first.position;
  last.orientation = first.orientation;
  last.focal_length_mm = first.focal_length_mm;
  last.focus_distance_m = first.focus_distance_m;
  last.f_stop = first.f_stop;
}

RailSpec picture_of(const RailSpec& spec, const Rail& rail, double from_s, double to_s, Tolerance tolerance) {
  const Scratch scratch;
  const std::vector<Glimpse> glimpses = glimpses_of(rail, from_s, to_s);
  std::vector<double> times_s;
  times_s.reserve(glimpses.size());
  for (const Glimpse& glimpse : glimpses) times_s.push_back(glimpse.time_s - from_s);
  RailSpec made = through_glimpses(spec, rail, glimpses, times_s, std::vector(glimpses.size(), 1.0));
  if (from_s == 0 && to_s == rail.duration_s()) close_like(spec, made);
  return *simplify(std::move(made), tolerance, SIZE_MAX);
}

}  // namespace camrail
