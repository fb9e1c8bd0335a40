#pragma once

#include "camrail/v1/frame.pb.h"

namespace camrail {

/// Moves `frame` a `share` (0 to 1) of the way to `next`, its neighbour on a subscription. Across a cut it
/// stays as it is. Its counts and labels stay, and so does its playhead across the seam of a closed rail.
void blend_toward(const v1::Frame& next, double share, v1::Frame& frame);

}  // namespace camrail
