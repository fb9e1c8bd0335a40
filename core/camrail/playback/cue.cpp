#include "camrail/playback/cue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "camrail/playback/checks.hpp"

namespace camrail {
namespace {

const char* field_of(Playhead playhead) {
  constexpr std::array kFields{"distance_m", "fraction", "time_s", "parameter"};
  return kFields[static_cast<std::size_t>(playhead.kind)];
}

template <typename Action>
auto reading(const char* field, Action action) {
  try {
    return action();
  } catch (const std::invalid_argument& failure) {
    throw InvalidInput(field, failure.what());
  }
}

Playhead marker_playhead(const Source& source, const MarkerCue& cue) {
  // Longer than any marker's, and so not worth repeating.
  constexpr std::size_t kLongestShown = 128;
  const auto markers = source.markers();
  const std::string& name = cue.name;
  if (cue.source != &source || cue.index >= markers.size() || markers[cue.index].name != name) {
    cue.source = &source;
    const auto named = [&](const Marker& marker) { return marker.name == name; };
    cue.index = std::find_if(markers.begin(), markers.end(), named) - markers.begin();
  }
  if (cue.index < markers.size()) return Playhead::time(markers[cue.index].time_s);
  throw InvalidInput("marker",
                     fmt::format("{} is not one of the {} markers of {:?}",
                                 name.size() > kLongestShown ? "of that length" : fmt::format("{:?}", name),
                                 markers.size(), source.name()));
}

Playhead nearest_playhead(const Source& source, const NearestCue& cue) {
  constexpr double kFarthest = NearestCue::kFarthest;
  const Rail* rail = source.rail();
  if (rail == nullptr) throw InvalidInput("nearest", "has no meaning on a sequence");
  check_range(cue.position.x, -kFarthest, kFarthest, "nearest.position.x");
  check_range(cue.position.y, -kFarthest, kFarthest, "nearest.position.y");
  check_range(cue.position.z, -kFarthest, kFarthest, "nearest.position.z");
  if (cue.hint_m) check_range(*cue.hint_m, -kFarthest, kFarthest, "nearest.hint_m");
  return Playhead::distance(
      rail->nearest_m(position_from(cue.space.value_or(rail->space()), cue.position), cue.hint_m));
}

/// Of a frame number or a timecode.
double counted_time_s(const Cue& cue, const std::optional<Timecode>& timecode) {
  const auto* label = std::get_if<std::string>(&cue.at);
  if (!timecode) throw InvalidInput(label != nullptr ? "timecode" : "frame_number", "needs a frame_rate");
  const std::int64_t frame = label != nullptr ? reading("timecode", [&] { return timecode->frame(*label); })
                                              : std::get<std::int64_t>(cue.at);
  return timecode->rate().time_s(frame);
}

}  // namespace

Timecode make_timecode(FrameRate rate, const std::string& start_timecode) {
  return reading("start_timecode", [&] { return Timecode(rate, start_timecode); });
}

std::optional<Timecode> timecode_of(const Cue& cue) {
  if (!cue.frame_rate) {
    if (!cue.start_timecode.empty()) throw InvalidInput("start_timecode", "needs a frame_rate");
    return std::nullopt;
  }
  const auto* label = std::get_if<std::string>(&cue.at);
  if (cue.start_timecode.empty() && label != nullptr && label->find(';') != std::string::npos) {
    return reading("timecode", [&] { return Timecode(*cue.frame_rate, "00:00:00;00"); });
  }
  return make_timecode(*cue.frame_rate, cue.start_timecode);
}

Playhead playhead_of(const Source& source, const Cue& cue, const std::optional<Timecode>& timecode) {
  if (const auto* marker = std::get_if<MarkerCue>(&cue.at)) return marker_playhead(source, *marker);
  if (const auto* nearest = std::get_if<NearestCue>(&cue.at)) return nearest_playhead(source, *nearest);
  if (const auto* playhead = std::get_if<Playhead>(&cue.at)) {
    if (!std::isfinite(playhead->value)) throw InvalidInput(field_of(*playhead), "is not finite");
    return *playhead;
  }
  return Playhead::time(counted_time_s(cue, timecode));
}

double time_of_label(const Cue& cue) { return counted_time_s(cue, timecode_of(cue)); }

double time_on(const Source& source, Playhead playhead) {
  if (playhead.kind == Playhead::Kind::kTime) return playhead.value;
  if (const Rail* rail = source.rail()) return rail->sample(playhead).time_s;
  if (playhead.kind != Playhead::Kind::kFraction) {
    throw InvalidInput(field_of(playhead),
                       "has no meaning on a sequence; use time_s, fraction, frame_number or timecode");
  }
  return std::clamp(playhead.value, 0.0, 1.0) * source.duration_s();
}

}  // namespace camrail
