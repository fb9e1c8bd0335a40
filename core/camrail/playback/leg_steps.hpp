#pragma once

#include <cstdint>

#include "camrail/playback/leg.hpp"

// The steps from which the planner makes one leg of another.

namespace camrail {

/// The first tick of the leg's frame rate from then on, if it has one.
std::int64_t on_tick(const Leg& leg, std::int64_t server_ns) noexcept;

/// A paused leg that starts where `leg` has got to. From a run-up, that is a cut to where it leads.
Leg halted(Leg leg, std::int64_t at_ns) noexcept;

/// Moves a halted leg by no more than rounding, as far as can be seen. Even that can change the shot.
void settle(Leg& leg, double time_s) noexcept;

/// Moves a halted leg, with a cut unless it is there already.
void move_to(Leg& leg, double time_s) noexcept;

}  // namespace camrail
