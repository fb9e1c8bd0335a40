#include "camrail/wire/cue_convert.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "camrail/rail/invalid_input.hpp"
#include "camrail/time/ticks.hpp"
#include "camrail/wire/convert.hpp"

namespace camrail {
namespace {

decltype(Cue::at) place_of(const v1::Playhead& playhead) {
  if (const std::optional<Playhead> place = rail_playhead(playhead)) return *place;
  if (playhead.has_frame_number()) return playhead.frame_number();
  if (playhead.has_timecode()) return playhead.timecode();
  if (playhead.has_marker()) return MarkerCue{playhead.marker()};
  if (playhead.has_nearest()) {
    const v1::Nearest& nearest = playhead.nearest();
    if (!nearest.has_position()) throw InvalidInput("nearest.position", "is missing");
    return NearestCue{to_vec3(nearest.position()),
                      nearest.has_hint_m() ? std::optional(nearest.hint_m()) : std::nullopt};
  }
  throw InvalidInput("", "is empty: set one of its fields, such as distance_m or time_s");
}

}  // namespace

FrameRate to_frame_rate(const v1::FrameRate& rate, const char* field) {
  constexpr std::int64_t kMaxPerSecond = 1000;
  const std::int64_t frames = rate.numerator();
  const std::int64_t seconds = std::max(rate.denominator(), 1U);
  const std::optional<FrameRate> ratio = FrameRate::from_ratio(frames, seconds);
  if (!ratio || frames < seconds || frames > kMaxPerSecond * seconds) {
    throw InvalidInput(field, fmt::format("is {}/{}; it must be from 1 to {} a second, in terms below 2^31",
                                          frames, seconds, kMaxPerSecond));
  }
  return *ratio;
}

v1::FrameRate to_message(FrameRate rate) {
  v1::FrameRate out;
  out.set_numerator(rate.numerator());
  out.set_denominator(rate.denominator());
  return out;
}

Cue to_cue(const v1::Playhead& playhead) {
  Cue cue{.at = place_of(playhead), .start_timecode = playhead.start_timecode()};
  if (playhead.has_frame_rate()) cue.frame_rate = to_frame_rate(playhead.frame_rate(), "frame_rate");
  return cue;
}

v1::Playhead to_message(const Cue& cue) {
  v1::Playhead out;
  if (const auto* place = std::get_if<Playhead>(&cue.at)) {
    // In the order of `Playhead::Kind`.
    constexpr std::array kSetters{&v1::Playhead::set_distance_m, &v1::Playhead::set_fraction,
                                  &v1::Playhead::set_time_s, &v1::Playhead::set_parameter};
    (out.*kSetters[static_cast<std::size_t>(place->kind)])(place->value);
  } else if (const auto* frame = std::get_if<std::int64_t>(&cue.at)) {
    out.set_frame_number(*frame);
  } else if (const auto* label = std::get_if<std::string>(&cue.at)) {
    out.set_timecode(*label);
  } else if (const auto* marker = std::get_if<MarkerCue>(&cue.at)) {
    out.set_marker(marker->name);
  } else {
    const auto& nearest = std::get<NearestCue>(cue.at);
    write_message(nearest.position, *out.mutable_nearest()->mutable_position());
    if (nearest.hint_m) out.mutable_nearest()->set_hint_m(*nearest.hint_m);
  }
  if (cue.frame_rate) *out.mutable_frame_rate() = to_message(*cue.frame_rate);
  out.set_start_timecode(cue.start_timecode);
  return out;
}

void write_message(const Source& source, const SourcePose& pose, Space space, v1::Frame& out) {
  out.set_rail(source.name());
  out.set_revision(source.revision());
  write_message(pose.pose, space, out);
  if (!pose.shot) {
    out.clear_shot();
    return;
  }
  const NamedRail& rail = source.shots()[pose.shot->index].rail;
  v1::ShotPlace& shot = *out.mutable_shot();
  shot.set_index(static_cast<std::uint32_t>(pose.shot->index));
  shot.set_rail(rail.name);
  shot.set_revision(rail.revision);
  shot.set_time_s(pose.shot->time_s);
  shot.set_weight(pose.shot->weight);
}

void write_labels(const Timecode& timecode, v1::Frame& out) {
  out.set_frame_number(frame_at(timecode.rate(), out.time_s()));
  out.set_timecode(timecode.label(out.frame_number()));
}

}  // namespace camrail
