#pragma once

#include <cstdint>
#include <string>

#include "camrail/v1/frame.pb.h"

namespace camrail {

// A frame as a line of CSV, with its newline. The columns depend on which optional parts the frame has.

std::string csv_header(const v1::Frame& frame);

/// Every number reads back exactly. `missed_frames` is for a playback's frames.
std::string csv_row(const v1::Frame& frame, std::uint64_t missed_frames = 0);

}  // namespace camrail
