#pragma once

#include <cstdint>

#include "camrail/playback/leg.hpp"

// A run-up goes over the move before its starting point. Where an open rail or a shot has none, the move is
// mirrored through its end, which keeps the velocity and the turn continuous and the accelerations as large.

namespace camrail {

inline constexpr double kMaxRunUpS = 60;

/// Moves `moment`, which is at the leg's `time_s`, back to where its run-up has got to.
void run_up_to(const Leg& leg, std::int64_t server_ns, Moment& moment) noexcept;

/// The camera at a time of the leg's run-up.
SourcePose sample_run_up(const Leg& leg, double time_s, double offset_m) noexcept;

/// Whether the camera has any speed to gather, if it leaves a halted leg at that rate.
bool needs_run_up(const Leg& leg, double rate) noexcept;

/// Throws `InvalidInput`, with a length that would do, if it is too long for the move or breaks its rail's
/// limit.
void check_run_up(const Leg& leg);

}  // namespace camrail
