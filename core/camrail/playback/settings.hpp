#pragma once

#include "camrail/playback/command.hpp"

namespace camrail {

/// The fastest that a playback runs, either way.
inline constexpr double kMaxRate = 1000;

/// Throws `InvalidInput`, naming a field of the schema's `PlaybackSettings`.
PlaybackSettings configured(PlaybackSettings settings, const Configure& change, const SourcePtr& latest);

/// A paused leg with the range, loop, labels and source that valid settings call for.
Leg leg_for(const PlaybackSettings& settings, const SourcePtr& latest);

/// Where a seek to a finite time lands: within the leg's range and, given a frame rate, on a whole frame.
double landing_s(const Leg& leg, double time_s) noexcept;

}  // namespace camrail
