#include "camrail/motion/process.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/motion/picture.hpp"
#include "camrail/motion/simplify.hpp"
#include "camrail/motion/steps.hpp"
#include "camrail/playback/checks.hpp"
#include "camrail/rail/baked.hpp"

namespace camrail {
namespace {

using Step = StepReport::Step;

void check_steps(const ProcessSteps& steps) {
  if (steps.smooth_s) check_range(*steps.smooth_s, 1e-3, 1e6, "steps.smooth_s");
  if (steps.speed) check_range(*steps.speed, 1e-6, 1e6, "steps.speed");
  if (steps.duration_s) check_range(*steps.duration_s, 1e-3, kMaxTimeS, "steps.duration_s");
  if (steps.speed && steps.duration_s)
    throw InvalidInput("steps.speed", "conflicts with steps.duration_s; give only one");
  if (!steps.simplify) return;
  // A rail is no more exact than these.
  check_range(steps.simplify->position_m, 1e-5, 1e7, "steps.simplify_m");
  check_range(steps.simplify->angle_deg, 1e-4, 180, "steps.simplify_deg");
}

/// A time that is typed can miss the end by a little.
std::pair<double, double> range_within(std::pair<double, double> range_s, double duration_s) {
  constexpr double kTypedS = 1e-3;
  const double in_s = range_s.first;
  const double out_s = range_s.second == HUGE_VAL ? duration_s : range_s.second;
  const bool within =
      in_s >= 0 && out_s <= duration_s + kTypedS && std::min(out_s, duration_s) - in_s >= 1e-3;
  if (!within) {
    throw InvalidInput("steps.trim",
                       fmt::format("is {} to {} s; it must keep at least 1 ms of the rail's 0 to {:.3f} s",
                                   in_s, out_s, duration_s));
  }
  return {in_s, std::min(out_s, duration_s)};
}

/// An even spread, and each point of `before`, where `after` covers `from_s` to `to_s` of it at one pace.
std::vector<SameInstant> even_instants(const Rail& before, const Rail& after, double from_s, double to_s) {
  constexpr int kLooks = 1000;
  std::vector<double> times_s = before.baked().timing.breaks_s();
  for (int look = 0; look <= kLooks; ++look)
    times_s.push_back(maths::lerp(from_s, to_s, static_cast<double>(look) / kLooks));
  std::vector<SameInstant> instants;
  for (const double time_s : times_s) {
    if (time_s >= from_s && time_s <= to_s)
      instants.push_back({time_s, std::min((time_s - from_s) / (to_s - from_s), 1.0) * after.duration_s()});
  }
  return instants;
}

/// A rail whose points are not samples is followed, if that takes fewer.
RailSpec simplified(RailSpec spec, const Rail& rail, Tolerance tolerance) {
  if (has_samples(spec)) return *simplify(std::move(spec), tolerance, SIZE_MAX);
  RailSpec followed = picture_of(spec, rail, 0, rail.duration_s(), tolerance);
  return followed.points.size() < spec.points.size() ? std::move(followed) : std::move(spec);
}

/// A move on its way through the steps.
class Workpiece {
 public:
  explicit Workpiece(RailSpec spec) : done_{std::move(spec), {}}, rail_(done_.spec) {}

  const Rail& rail() const { return rail_; }
  Processed finish() && { return std::move(done_); }

  /// `make` takes the spec, and may list the instants to compare; else `range_s` of it is kept at one pace.
  template <typename Make>
  void run(Step step, const Make& make, std::optional<std::pair<double, double>> range_s = std::nullopt) {
    std::vector<SameInstant> instants;
    done_.spec = make(std::move(done_.spec), instants);
    checkpoint(done_.spec.points.size() * sizeof(PointSpec));
    const Rail before = std::exchange(rail_, Rail(done_.spec));
    const auto [from_s, to_s] = range_s.value_or(std::pair(0.0, before.duration_s()));
    if (instants.empty()) instants = even_instants(before, rail_, from_s, to_s);
    StepReport report{.step = step, .points = done_.spec.points.size(), .duration_s = rail_.duration_s()};
    for (const SameInstant& instant : instants) {
      const Pose was = before.baked().unshaken(Playhead::time(instant.before_s));
      const Pose is = rail_.baked().unshaken(Playhead::time(instant.after_s));
      report.moved_m = std::max(report.moved_m, glm::distance(was.position, is.position));
      report.turned_deg = std::max(report.turned_deg, angle_between_deg(was.orientation, is.orientation));
    }
    done_.reports.push_back(report);
  }

 private:
  Processed done_;
  Rail rail_;
};

}  // namespace

Processed process(RailSpec spec, const ProcessSteps& steps, std::size_t most_points) {
  check_steps(steps);
  Workpiece work(std::move(spec));
  const Rail& rail = work.rail();
  const auto range_s =
      steps.trim_s ? std::optional(range_within(*steps.trim_s, rail.duration_s())) : std::nullopt;
  if (steps.despike) work.run(Step::kDespike, [](RailSpec now, auto&) { return despiked(std::move(now)); });
  if (steps.smooth_s)
    work.run(Step::kSmooth, [&](RailSpec now, auto&) {
      return smoothed(std::move(now), rail, *steps.smooth_s, most_points);
    });
  if (range_s) {
    // Dropping an outlier shortens a rail that has no times.
    const auto kept_s =
        range_within({range_s->first, std::min(range_s->second, rail.duration_s())}, rail.duration_s());
    work.run(
        Step::kTrim,
        [&](RailSpec now, auto&) { return trimmed(std::move(now), rail, kept_s.first, kept_s.second); },
        kept_s);
  }
  if (steps.speed || steps.duration_s) {
    work.run(Step::kRetime, [&](RailSpec now, auto&) {
      return retimed(std::move(now), rail, steps.speed.value_or(rail.duration_s()),
                     steps.duration_s.value_or(1));
    });
  }
  if (steps.fit_limits)
    work.run(Step::kFitLimits,
             [&](RailSpec now, auto& instants) { return fitted_to_limits(std::move(now), rail, instants); });
  if (steps.simplify)
    work.run(Step::kSimplify,
             [&](RailSpec now, auto&) { return simplified(std::move(now), rail, *steps.simplify); });
  Processed done = std::move(work).finish();
  if (const std::size_t count = done.spec.points.size(); count > most_points) {
    throw InvalidInput(
        "steps", fmt::format("make {} points, and the limit is {}; simplify the move, or trim it", count,
                             most_points));
  }
  return done;
}

}  // namespace camrail
