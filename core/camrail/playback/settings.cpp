#include "camrail/playback/settings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "camrail/playback/checks.hpp"
#include "camrail/time/ticks.hpp"

namespace camrail {
namespace {

constexpr double kMaxLeadS = 10;
/// An out point that is typed this near to the source's end is its end.
constexpr double kEndSlackS = 1e-6;

void check(const PlaybackSettings& settings) {
  check_range(settings.rate, -kMaxRate, kMaxRate, "rate");
  check_range(settings.in_s, 0, kMaxTimeS, "in_s");
  check_range(settings.lead_s, 0, kMaxLeadS, "lead_s");
  if (settings.out_s) {
    check_range(*settings.out_s, 0, kMaxTimeS, "out_s");
    if (settings.in_s >= *settings.out_s) {
      throw InvalidInput("in_s",
                         fmt::format("is {}; it must be before out_s, {}", settings.in_s, *settings.out_s));
    }
  }
  constexpr std::size_t kLongestSlate = 128;
  if (settings.slate.size() > kLongestSlate)
    throw InvalidInput("slate",
                       fmt::format("has {} bytes; the limit is {}", settings.slate.size(), kLongestSlate));
  timecode_of({.frame_rate = settings.frame_rate, .start_timecode = settings.start_timecode});
}

/// The nearest whole frame that is not after `end_s`.
double whole_frame_s(FrameRate rate, double time_s, double end_s) noexcept {
  return std::min(rate.time_s(std::min(nearest_frame(rate, time_s), frame_at(rate, end_s))), end_s);
}

}  // namespace

PlaybackSettings configured(PlaybackSettings settings, const Configure& change, const SourcePtr& latest) {
  settings.rate = change.rate.value_or(settings.rate);
  settings.in_s = change.in_s.value_or(settings.in_s);
  settings.out_s = change.out_s.value_or(settings.out_s);
  settings.loop = change.loop.value_or(settings.loop);
  settings.lead_s = change.lead_s.value_or(settings.lead_s);
  settings.frame_rate = change.frame_rate.value_or(settings.frame_rate);
  if (!settings.frame_rate) settings.start_timecode.clear();
  settings.start_timecode = change.start_timecode.value_or(settings.start_timecode);
  settings.pinned = change.pinned.value_or(settings.pinned);
  settings.chase_timecode = change.chase_timecode.value_or(settings.chase_timecode);
  settings.slate = change.slate.value_or(settings.slate);
  if (change.pin_playing && !settings.pinned) settings.pinned = latest;
  check(settings);
  // Written afresh, so that padding with zeros cannot make it long.
  if (!settings.start_timecode.empty()) {
    settings.start_timecode = make_timecode(*settings.frame_rate, settings.start_timecode).label(0);
  }
  return settings;
}

Leg leg_for(const PlaybackSettings& settings, const SourcePtr& latest) {
  Leg leg{.loop = settings.loop, .source = settings.pinned ? settings.pinned : latest};
  const double end_s = leg.source->duration_s();
  const bool ends_early = settings.out_s && *settings.out_s < end_s - kEndSlackS;
  leg.out_s = ends_early ? *settings.out_s : end_s;
  leg.in_s = std::min(settings.in_s, leg.out_s);
  if (const auto& rate = settings.frame_rate) {
    leg.timecode = make_timecode(*rate, settings.start_timecode);
    leg.in_s = whole_frame_s(*rate, leg.in_s, end_s);
    // Every pass of a whole number of frames shows the same poses. A lap cannot be shortened without a seam.
    const bool repeats = leg.loop == Loop::kPingPong || (leg.loop == Loop::kLoop && !spans_lap(leg));
    if (ends_early || repeats) leg.out_s = whole_frame_s(*rate, leg.out_s, end_s);
  }
  return leg;
}

double landing_s(const Leg& leg, double time_s) noexcept {
  time_s = std::clamp(time_s, leg.in_s, leg.out_s);
  return leg.timecode ? std::max(whole_frame_s(leg.timecode->rate(), time_s, leg.out_s), leg.in_s) : time_s;
}

}  // namespace camrail
