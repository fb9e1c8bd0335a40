#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "camrail/playback/frame.hpp"
#include "camrail/v1/playback_calls.pb.h"

namespace camrail {

/// Throws `InvalidInput`. `playback_rate` is the playback's own frame rate, if it has one.
View to_view(const v1::WatchFramesRequest& request, std::optional<FrameRate> playback_rate);

/// `frame_in_view`, as a message. Returns the rate that its labels count at.
FrameRate write_frame(std::span<const Leg> legs, const View& view, std::int64_t server_ns, v1::Frame& out);

}  // namespace camrail
