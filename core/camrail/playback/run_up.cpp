#include "camrail/playback/run_up.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "camrail/rail/baked.hpp"
#include "camrail/rail/invalid_input.hpp"

namespace camrail {
namespace {

struct Unbroken {
  double from_s = 0;
  double to_s = 0;
};

bool goes_round(const Leg& leg) noexcept {
  const Rail* rail = leg.source->rail();
  return rail != nullptr && rail->closed();
}

/// The rail, or the shot that the leg starts in.
Unbroken unbroken_stretch(const Leg& leg) noexcept {
  const Source& source = *leg.source;
  if (source.rail() != nullptr) return {0, source.duration_s()};
  const std::span<const double> starts_s = source.shot_starts_s();
  const std::size_t shot = source.shot_at(leg.time_s);
  const bool last = shot + 1 == source.shots().size();
  return {starts_s[shot],
          last ? source.duration_s() : std::max(starts_s[shot + 1] - 2 * kStartSlackS, starts_s[shot])};
}

/// How far short of its end the run-up is, as a share of where it began, with that share of its time gone.
double share_left(double elapsed) noexcept { return 1 - elapsed * elapsed; }

/// The peak over a ramp of that length; or, if `steady`, over the same ground at full speed.
double peak_accel_mps2(const Leg& leg, double ramp_s, bool steady) noexcept {
  constexpr int kSteps = 200;
  const double ground_s = leg.run_up.rate * ramp_s / 2;
  const double step_s = (steady ? ramp_s / 2 : ramp_s) / kSteps;
  const auto position = [&](int step) {
    const double elapsed = static_cast<double>(step) / kSteps;
    return sample_run_up(leg, leg.time_s - ground_s * (steady ? 1 - elapsed : share_left(elapsed)), 0)
        .pose.position;
  };
  double peak = 0;
  Vec3 before = position(0);
  Vec3 here = position(1);
  for (int step = 2; step <= kSteps; ++step) {
    const Vec3 after = position(step);
    peak = std::max(peak, glm::length(after - 2.0 * here + before) / (step_s * step_s));
    before = here;
    here = after;
  }
  return peak;
}

}  // namespace

void run_up_to(const Leg& leg, std::int64_t server_ns, Moment& moment) noexcept {
  const RunUp& run_up = leg.run_up;
  if (server_ns >= run_up.end_ns) return;
  const auto ramp_ns = static_cast<double>(run_up.ramp_ns);
  const double elapsed = std::max(1 - static_cast<double>(run_up.end_ns - server_ns) / ramp_ns, 0.0);
  moment.rate = run_up.rate * elapsed;
  moment.time_s -= run_up.rate * (ramp_ns / 2e9) * share_left(elapsed);
  const double lap_s = leg.source->duration_s();
  if (!goes_round(leg) || (moment.time_s >= 0 && moment.time_s <= lap_s)) return;
  const int laps = moment.time_s < 0 ? -1 : 1;
  moment.lap += laps;
  moment.time_s -= laps * lap_s;
}

SourcePose sample_run_up(const Leg& leg, double time_s, double offset_m) noexcept {
  const Unbroken stretch = unbroken_stretch(leg);
  const double end_s = goes_round(leg) ? time_s : std::clamp(time_s, stretch.from_s, stretch.to_s);
  SourcePose seen = leg.source->sample(end_s, offset_m);
  if (end_s == time_s) return seen;
  const Pose within =
      leg.source->sample(std::clamp(2 * end_s - time_s, stretch.from_s, stretch.to_s), offset_m).pose;
  Pose& pose = seen.pose;
  pose.time_s = time_s;
  pose.position = 2.0 * pose.position - within.position;
  pose.orientation = pose.orientation * glm::conjugate(within.orientation) * pose.orientation;
  for (double Lens::*value : {&Lens::focal_length_mm, &Lens::focus_distance_m, &Lens::f_stop}) {
    if (within.lens.*value > 0) pose.lens.*value *= pose.lens.*value / within.lens.*value;
  }
  return seen;
}

bool needs_run_up(const Leg& leg, double rate) noexcept {
  constexpr double kStepS = 1e-4;
  constexpr double kStillMps = 0.002;
  // About a tenth of a degree a second.
  constexpr double kStillQuaternion = 0.001;
  const Pose here = sample_run_up(leg, leg.time_s, 0).pose;
  const Pose next = sample_run_up(leg, leg.time_s + rate * kStepS, 0).pose;
  return glm::distance(here.position, next.position) > kStillMps * kStepS ||
         glm::length(here.orientation - next.orientation) > kStillQuaternion * kStepS;
}

void check_run_up(const Leg& leg) {
  if (leg.run_up.ramp_ns == 0) return;
  const double ramp_s = static_cast<double>(leg.run_up.ramp_ns) / 1e9;
  const Unbroken stretch = unbroken_stretch(leg);
  const double longest_s =
      std::min(2 * (stretch.to_s - stretch.from_s) / std::abs(leg.run_up.rate), kMaxRunUpS);
  if (ramp_s > longest_s) {
    throw InvalidInput("play.run_up_s", fmt::format("is {}; so short a move has room for at most {:.2f}",
                                                    ramp_s, std::floor(longest_s * 100) / 100));
  }
  const Source& source = *leg.source;
  const Rail& rail =
      source.rail() != nullptr ? *source.rail() : source.shots()[source.shot_at(leg.time_s)].rail.rail;
  const std::optional<double> limit = rail.baked().limits.accel_mps2;
  if (!limit) return;
  // What the move itself does there is for `camrail check` to tell.
  const auto fits = [&](double length_s) {
    return peak_accel_mps2(leg, length_s, false) <=
           std::max(*limit, peak_accel_mps2(leg, length_s, true)) * (1 + 1e-6);
  };
  if (fits(ramp_s)) return;
  double enough_s = ramp_s;
  while (enough_s <= longest_s && !fits(enough_s)) enough_s = std::ceil(enough_s * 11 + 1e-9) / 10;
  throw InvalidInput(
      "play.run_up_s",
      fmt::format("is {}, which takes {:.3g} m/s² where the rail's limit is {}; {}", ramp_s,
                  peak_accel_mps2(leg, ramp_s, false), *limit,
                  enough_s <= longest_s ? fmt::format("give it {} s", enough_s) : "play it more slowly"));
}

}  // namespace camrail
