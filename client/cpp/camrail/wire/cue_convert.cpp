#include "camrail/wire/cue_convert.hpp"

#include <array>

#include "camrail/document/values.hpp"
#include "camrail/rail/invalid_input.hpp"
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
  return grid_rate_of(rate.numerator(), rate.denominator(), field);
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

void write_names(const Source& source, const CameraFrame& frame, v1::Frame& out) {
  out.set_rail(source.name());
  out.set_revision(source.revision());
  if (frame.shot < 0) return;
  const NamedRail& rail = source.shots()[frame.shot].rail;
  out.mutable_shot()->set_rail(rail.name);
  out.mutable_shot()->set_revision(rail.revision);
}

void write_labels(const CameraFrame& frame, v1::Frame& out) {
  out.set_frame_number(frame.frame_number);
  out.set_timecode(frame.timecode);
}

void write_played(const CameraFrame& frame, v1::Frame& out) {
  write_message(frame, out);
  write_labels(frame, out);
  out.set_tick(frame.tick);
  out.set_server_time_ns(frame.server_time_ns);
  out.set_cut(frame.cut);
}

}  // namespace camrail
