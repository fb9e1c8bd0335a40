#pragma once

#include "camrail/playback/source.hpp"
#include "camrail/v1/check.pb.h"
#include "camrail/v1/playback.pb.h"
#include "camrail/wire/baked_rail.hpp"

namespace camrail {

/// The answer to `CheckRail`. It takes seconds on a very large rail. Throws as `check_motion` does.
v1::CheckRailResponse check_rail(const BakedRail& baked);
v1::CheckRailResponse check_rail(const Source& sequence);

/// Of a rail or a sequence, over the range and at the rate of a playback.
v1::CheckRailResponse check_rail(const Source& source, const v1::PlaybackSettings& played);

}  // namespace camrail
