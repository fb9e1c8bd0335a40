#include "camrail/wire/sampling.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/playback/checks.hpp"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/convert.hpp"
#include "camrail/wire/cue_convert.hpp"

namespace camrail {
namespace {

/// As objects, with the longest names.
constexpr std::size_t kFrameBytes = 1200;

void write_pose(const BakedRail& baked, Playhead playhead, Space space, v1::Frame& out) {
  out.set_rail(baked.name());
  out.set_revision(baked.revision());
  write_message(baked.rail.sample(playhead), space, out);
}

void write_pose(const Source& source, Playhead playhead, Space space, v1::Frame& out) {
  const Rail* rail = source.rail();
  write_message(
      source, rail != nullptr ? SourcePose{rail->sample(playhead)} : source.sample(time_on(source, playhead)),
      space, out);
}

const Source& as_source(const Source& source) { return source; }
const Source& as_source(Source&&) = delete;
Source as_source(const BakedRail& baked) { return Source({baked.name(), baked.revision(), baked.rail}); }

template <typename Subject>
void write_frame(const Subject& subject, const v1::Playhead& playhead, Space space, v1::Frame& out) {
  // `out` may have been used before.
  if (out.has_frame_number()) {
    out.clear_frame_number();
    out.clear_timecode();
  }
  const std::optional<Playhead> plain = rail_playhead(playhead);
  // The usual playhead needs no labels, and skips the cost of a cue.
  if (plain && std::isfinite(plain->value) && !playhead.has_frame_rate() && playhead.start_timecode().empty())
      [[likely]] {
    return write_pose(subject, *plain, space, out);
  }
  Cue cue = to_cue(playhead);
  if (auto* nearest = std::get_if<NearestCue>(&cue.at)) nearest->space = space;
  const std::optional<Timecode> timecode = timecode_of(cue);
  write_pose(subject, playhead_of(as_source(subject), cue, timecode), space, out);
  if (timecode) write_labels(*timecode, out);
}

template <typename Subject>
void write_frames(const Subject& subject, Space own_space, const v1::SampleBatchRequest& request,
                  const Limits& limits, v1::SampleBatchResponse& out) {
  const int count = request.playheads_size();
  if (std::cmp_greater(count, limits.playheads_per_request)) {
    throw ApiError(reason::kLimitExceeded,
                   fmt::format("playheads has {} entries; the limit is {}{}", count,
                               limits.playheads_per_request, limits.flag("--max-playheads")),
                   "playheads");
  }
  const Space space = to_space(request.space(), own_space);
  out.mutable_frames()->Reserve(count);
  for (int i = 0; i < count; ++i) {
    checkpoint(kFrameBytes);
    within("playheads", i, [&] { write_frame(subject, request.playheads(i), space, *out.add_frames()); });
  }
}

}  // namespace

void sample(const BakedRail& baked, const v1::Playhead& playhead, v1::Space space, v1::Frame& out) {
  const Space seen = to_space(space, baked.rail.space());
  within("playhead", [&] { write_frame(baked, playhead, seen, out); });
}

void sample_batch(const BakedRail& baked, const v1::SampleBatchRequest& request, const Limits& limits,
                  v1::SampleBatchResponse& out) {
  write_frames(baked, baked.rail.space(), request, limits, out);
}

void sample(const Source& source, const v1::Playhead& playhead, v1::Space space, v1::Frame& out) {
  const Space seen = to_space(space, source.space());
  within("playhead", [&] { write_frame(source, playhead, seen, out); });
}

void sample_batch(const Source& source, const v1::SampleBatchRequest& request, const Limits& limits,
                  v1::SampleBatchResponse& out) {
  write_frames(source, source.space(), request, limits, out);
}

}  // namespace camrail
