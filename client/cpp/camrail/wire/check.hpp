#pragma once

#include "camrail/playback/source.hpp"
#include "camrail/v1/check.pb.h"
#include "camrail/wire/baked_rail.hpp"

namespace camrail {

/// The answer to `CheckRail`. It takes seconds on a very large rail. Throws as `check_motion` does.
v1::CheckRailResponse check_rail(const BakedRail& baked);
v1::CheckRailResponse check_rail(const Source& sequence);

}  // namespace camrail
