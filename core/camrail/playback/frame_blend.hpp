#pragma once

#include "camrail/playback/frame.hpp"

namespace camrail {

/// As `camrail_frame_blend`. `to.space` is a space, and both orientations have a length.
CameraFrame blend_frames(const CameraFrame& from, const CameraFrame& to, double weight) noexcept;

/// A `share` (0 to 1) of the way to `next`, its neighbour on a subscription. Across a cut it stays as it is.
/// Its counts and labels stay, and so does its playhead across the seam of a closed rail.
CameraFrame interpolate_frames(const CameraFrame& frame, const CameraFrame& next, double share) noexcept;

}  // namespace camrail
