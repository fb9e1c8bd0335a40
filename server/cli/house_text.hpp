#pragma once

#include <string>

#include "camrail/v1/house.pb.h"

namespace camrail::cli {

/// The source, the lock and any freewheel as one printable line, such as "LTC from hw:1,0, locked, 25 fps".
/// It has neither the label nor the warning. With no house time it is "none".
std::string describe(const v1::HouseTime& time);

/// As a stage says it: "23.976 fps", or "29.97 fps drop-frame" if `timecode` is written so.
std::string stage_rate(const v1::FrameRate& rate, const std::string& timecode);

}  // namespace camrail::cli
