// docs/synchronisation.md gives this formula to clients in other languages; a test keeps the two equal.
#include "camrail/playback/leg.hpp"

#include <algorithm>
#include <cmath>

#include "camrail/playback/run_up.hpp"
#include "camrail/time/ticks.hpp"

namespace camrail {
namespace {

/// Of the times involved: a playhead that has reached the end but for rounding has reached it.
constexpr double kWrapSlack = 1e-12;

double elapsed_s(const Leg& leg, std::int64_t server_ns) noexcept {
  const std::int64_t origin_ns = leg.origin_ns();
  if (server_ns <= origin_ns) return 0;
  if (!leg.timecode) return static_cast<double>(server_ns - origin_ns) / 1e9;
  const FrameRate rate = leg.timecode->rate();
  const std::int64_t first = tick_at(rate, origin_ns);
  const std::int64_t last = tick_at(rate, server_ns);
  const std::int64_t rest_ns =
      (server_ns - tick_time_ns(rate, last)) - (origin_ns - tick_time_ns(rate, first));
  return rate.time_s(last - first) + static_cast<double>(rest_ns) / 1e9;
}

double settled_s(const Leg& leg, double time_s) noexcept {
  if (leg.timecode && leg.in_s < time_s && time_s < leg.out_s) {
    time_s = snap_to_frame(leg.timecode->rate(), time_s);
  }
  return std::clamp(time_s, leg.in_s, leg.out_s);
}

/// The cuts from the leg's start to `time_s`, which is `passes` ranges further on.
std::uint64_t cuts_to(const Leg& leg, double time_s, std::int64_t passes, bool turned) noexcept {
  const Source& source = *leg.source;
  // Unsigned arithmetic wraps, so a negative term does no harm.
  std::uint64_t shot = source.shot_at(time_s);
  if (passes != 0) {
    const std::uint64_t first = source.shot_at(leg.in_s);
    const std::uint64_t last = source.shot_at(leg.out_s);
    if (turned) shot = first + last - shot;
    shot += static_cast<std::uint64_t>(passes) * (last - first + (leg.loop == Loop::kLoop ? 1 : 0));
  }
  const std::uint64_t start = source.shot_at(settled_s(leg, leg.time_s));
  return leg.rate < 0 ? start - shot : shot - start;
}

}  // namespace

bool spans_lap(const Leg& leg) noexcept {
  const Rail* rail = leg.source->rail();
  return rail != nullptr && rail->closed() && leg.in_s == 0 && leg.out_s == rail->duration_s();
}

Moment moment_at(const Leg& leg, std::int64_t server_ns) noexcept {
  Moment moment{settled_s(leg, leg.time_s), 0, leg.cut, leg.lap};
  if (leg.run_up.ramp_ns > 0) run_up_to(leg, server_ns, moment);
  if (leg.rate == 0) return moment;

  double run_s = elapsed_s(leg, server_ns);
  moment.rate = leg.rate;
  if (leg.brake_ns > 0) {
    const double brake_s = static_cast<double>(leg.brake_ns) / 1e9;
    run_s = std::min(run_s, brake_s);
    moment.rate *= 1 - run_s / brake_s;
    run_s *= 1 - run_s / (2 * brake_s);
  }
  double time_s = leg.time_s + leg.rate * run_s;

  const double span_s = leg.out_s - leg.in_s;
  std::int64_t passes = 0;
  if (leg.loop != Loop::kOnce && span_s >= kMinRepeatS) {
    const double slack_s = std::copysign(kWrapSlack * (std::abs(time_s) + leg.out_s), leg.rate);
    passes = static_cast<std::int64_t>(std::floor((time_s - leg.in_s + slack_s) / span_s));
    time_s -= static_cast<double>(passes) * span_s;
  } else if (time_s < leg.in_s || time_s > leg.out_s) {
    moment.rate = 0;
  }
  const bool turned = leg.loop == Loop::kPingPong && passes % 2 != 0;
  if (turned) {
    time_s = leg.out_s - (time_s - leg.in_s);
    moment.rate = -moment.rate;
  }
  moment.time_s = settled_s(leg, time_s);

  if (leg.loop == Loop::kLoop && spans_lap(leg)) {
    moment.lap += passes;
  } else {
    moment.cut += cuts_to(leg, moment.time_s, passes, turned);
  }
  return moment;
}

SourcePose pose_at(const Leg& leg, const Moment& moment, double offset_m) noexcept {
  SourcePose seen = leg.run_up.ramp_ns > 0 ? sample_run_up(leg, moment.time_s, offset_m)
                                           : leg.source->sample(moment.time_s, offset_m);
  if (moment.lap % 2 != 0 && leg.source->lap_changes_sign()) seen.pose.orientation = -seen.pose.orientation;
  return seen;
}

const Leg& leg_at(std::span<const Leg> legs, std::int64_t server_ns) noexcept {
  const auto later = std::upper_bound(legs.begin() + 1, legs.end(), server_ns,
                                      [](std::int64_t ns, const Leg& leg) { return ns < leg.start_ns; });
  return *(later - 1);
}

}  // namespace camrail
