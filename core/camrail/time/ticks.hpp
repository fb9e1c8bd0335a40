#pragma once

#include <cstdint>

#include "camrail/time/frame_rate.hpp"

namespace camrail {

// A rate's grid on the server's clock. It is exact integer arithmetic, so it never drifts.

/// `tick` / `rate` seconds, rounded up to a nanosecond.
std::int64_t tick_time_ns(FrameRate rate, std::int64_t tick) noexcept;

/// The last tick that is not after `time_ns`.
std::int64_t tick_at(FrameRate rate, std::int64_t time_ns) noexcept;

/// The time of the first tick that is not before `time_ns`.
std::int64_t next_tick_ns(FrameRate rate, std::int64_t time_ns) noexcept;

// A rate's grid in a source's time. A finite time within a millionth of a frame of a whole frame is that
// frame.

/// The frame that `time_s` falls in.
std::int64_t frame_at(FrameRate rate, double time_s) noexcept;

std::int64_t nearest_frame(FrameRate rate, double time_s) noexcept;

/// Exactly `rate.time_s(n)` if `time_s` is frame n, and otherwise unchanged.
double snap_to_frame(FrameRate rate, double time_s) noexcept;

}  // namespace camrail
