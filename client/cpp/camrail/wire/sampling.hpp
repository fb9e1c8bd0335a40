#pragma once

#include "camrail/playback/source.hpp"
#include "camrail/v1/rail_calls.pb.h"
#include "camrail/wire/baked_rail.hpp"

namespace camrail {

// The sampling calls on a rail that is already found, for the daemon and for files alike.
// They throw `InvalidInput` at a bad playhead or space.

void sample(const BakedRail& baked, const v1::Playhead& playhead, v1::Space space, v1::Frame& out);

/// Throws `ApiError` past `limits.playheads_per_request`.
void sample_batch(const BakedRail& baked, const v1::SampleBatchRequest& request, const Limits& limits,
                  v1::SampleBatchResponse& out);

/// The same on a rail or a sequence.
void sample(const Source& source, const v1::Playhead& playhead, v1::Space space, v1::Frame& out);
void sample_batch(const Source& source, const v1::SampleBatchRequest& request, const Limits& limits,
                  v1::SampleBatchResponse& out);

}  // namespace camrail
