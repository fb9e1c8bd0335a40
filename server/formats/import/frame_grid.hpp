#pragma once

#include <optional>
#include <span>

#include "camrail/time/frame_rate.hpp"

namespace camrail::importing {

/// The rate that a file means by a number such as 24 or 29.97003; nothing outside 1 to 1,000.
std::optional<FrameRate> rate_near(double per_second);

/// Whether times from 0 are each within `slack_s` of a frame of their own, and most are a frame apart.
bool are_frames(std::span<const double> times_s, FrameRate rate, double slack_s);

/// The usual rate of film, video or trackers of which that is so, if there are six or more times.
std::optional<FrameRate> rate_of_frames(std::span<const double> times_s, double slack_s);

}  // namespace camrail::importing
