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

Source as_source(const BakedRail& baked) { return Source({baked.name(), baked.revision(), baked.rail}); }

void write_sampled(const Source& source, const v1::Playhead& playhead, Space space, v1::Frame& out) {
  std::optional<Playhead> place = rail_playhead(playhead);
  std::optional<Timecode> timecode;
  // The usual playhead needs no labels, and skips the cost of a cue.
  if (!place || !std::isfinite(place->value) || playhead.has_frame_rate() ||
      !playhead.start_timecode().empty()) {
    Cue cue = to_cue(playhead);
    if (auto* nearest = std::get_if<NearestCue>(&cue.at)) nearest->space = space;
    timecode = timecode_of(cue);
    place = playhead_of(source, cue, timecode);
  }
  CameraFrame frame;
  make_frame(sample_source(source, *place), space, frame);
  write_names(source, frame, out);
  write_message(frame, out);
  if (timecode) {
    label_frame(*timecode, frame);
    write_labels(frame, out);
  } else if (out.has_frame_number()) {
    // `out` has been used before.
    out.clear_frame_number();
    out.clear_timecode();
  }
}

}  // namespace

void sample(const Source& source, const v1::Playhead& playhead, v1::Space space, v1::Frame& out) {
  const Space seen = to_space(space, source.space());
  within("playhead", [&] { write_sampled(source, playhead, seen, out); });
}

void sample_batch(const Source& source, const v1::SampleBatchRequest& request, const Limits& limits,
                  v1::SampleBatchResponse& out) {
  const int count = request.playheads_size();
  if (std::cmp_greater(count, limits.playheads_per_request)) {
    throw ApiError(reason::kLimitExceeded,
                   fmt::format("playheads has {} entries; the limit is {}{}", count,
                               limits.playheads_per_request, limits.flag("--max-playheads")),
                   "playheads");
  }
  const Space space = to_space(request.space(), source.space());
  out.mutable_frames()->Reserve(count);
  for (int i = 0; i < count; ++i) {
    checkpoint(kFrameBytes);
    within("playheads", i, [&] { write_sampled(source, request.playheads(i), space, *out.add_frames()); });
  }
}

void sample(const BakedRail& baked, const v1::Playhead& playhead, v1::Space space, v1::Frame& out) {
  sample(as_source(baked), playhead, space, out);
}

void sample_batch(const BakedRail& baked, const v1::SampleBatchRequest& request, const Limits& limits,
                  v1::SampleBatchResponse& out) {
  sample_batch(as_source(baked), request, limits, out);
}

}  // namespace camrail
