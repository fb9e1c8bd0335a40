#pragma once

#include <cstdint>
#include <functional>

#include "camrail/time/frame_rate.hpp"
#include "server/cli/open_rail.hpp"

namespace camrail::cli {

/// Sets the place of playhead `index` on a source of this duration; false past the last.
using Playheads = std::function<bool(std::uint64_t index, double duration_s, v1::Playhead& out)>;

/// Frames 0, 1, 2 and so on. The end is included if a frame falls on it.
Playheads every_frame(FrameRate rate);

/// Gives `take` the frame at each playhead, in order and in constant memory. `shared` holds what every
/// playhead has beside its place. Throws if a sequence's rail is edited meanwhile.
void for_each_frame(const OpenSource& source, const Playheads& playheads, const v1::Playhead& shared,
                    v1::Space space, const std::function<void(const v1::Frame&)>& take);

}  // namespace camrail::cli
