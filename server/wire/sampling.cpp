#include "camrail/wire/sampling.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/convert.hpp"

namespace camrail {
namespace {

/// Which playhead of a request this is. It becomes text only in an error.
struct Place {
  int index = -1;

  std::string path() const { return index < 0 ? "playhead" : fmt::format("playheads[{}]", index); }
};

Playhead to_playhead(const v1::Playhead& playhead, Place place) {
  const auto finite = [&](double value, const char* field) {
    if (!std::isfinite(value)) throw InvalidInput(place.path() + "." + field, "is not finite");
    return value;
  };
  switch (playhead.at_case()) {
    case v1::Playhead::kDistanceM:
      return Playhead::distance(finite(playhead.distance_m(), "distance_m"));
    case v1::Playhead::kFraction:
      return Playhead::fraction(finite(playhead.fraction(), "fraction"));
    case v1::Playhead::kTimeS:
      return Playhead::time(finite(playhead.time_s(), "time_s"));
    case v1::Playhead::kParameter:
      return Playhead::parameter(finite(playhead.parameter(), "parameter"));
    default:
      break;
  }
  throw InvalidInput(place.path(), "is empty: set one of its fields, such as distance_m or time_s");
}

void write_frame(const BakedRail& baked, Playhead playhead, Space space, v1::Frame& out) {
  out.set_rail(baked.name());
  out.set_revision(baked.revision());
  write_message(baked.rail.sample(playhead), space, out);
}

}  // namespace

void sample(const BakedRail& baked, const v1::Playhead& playhead, v1::Space space, v1::Frame& out) {
  write_frame(baked, to_playhead(playhead, {}), to_space(space, baked.rail.space()), out);
}

void sample_batch(const BakedRail& baked, const v1::SampleBatchRequest& request, const Limits& limits,
                  v1::SampleBatchResponse& out) {
  const int count = request.playheads_size();
  if (std::cmp_greater(count, limits.playheads_per_request)) {
    throw ApiError(
        reason::kLimitExceeded,
        fmt::format("playheads has {} entries; the limit is {}", count, limits.playheads_per_request),
        "playheads");
  }
  const Space space = to_space(request.space(), baked.rail.space());
  out.mutable_frames()->Reserve(count);
  for (int i = 0; i < count; ++i) {
    write_frame(baked, to_playhead(request.playheads(i), {i}), space, *out.add_frames());
  }
}

}  // namespace camrail
