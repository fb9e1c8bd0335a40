#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "camrail/playback/playback.hpp"
#include "camrail/v1/playback_calls.pb.h"

namespace camrail {

// Reading throws `InvalidInput`, naming the field.

/// Gives that revision of the playback's source, or throws.
using RevisionFinder = std::function<SourcePtr(std::uint64_t revision)>;

/// `find` is called only to pin a revision that the request names.
std::vector<Command> to_commands(const v1::CommandRequest& request, const RevisionFinder& find);

/// One of them, and the reverse.
Command to_command(const v1::Command& command, const RevisionFinder& find);
v1::Command to_message(const Command& command);

Drive to_drive(const v1::DriveRequest& request);

/// Such as "seek, play".
std::string describe(std::span<const Command> commands);

v1::PlaybackSettings to_message(const PlaybackSettings& settings);

/// The reverse, for what was stored. `pinned` is the source of its `pinned_revision`.
PlaybackSettings to_settings(const v1::PlaybackSettings& settings, SourcePtr pinned);

/// Fills `server_time_ns`, `source`, `mode`, `time_s`, `duration_s`, `timecode`, `settings` and `nudge`.
void write_summary(const Playback& playback, std::int64_t now_ns, v1::PlaybackState& out);

/// All but its `version`, and the reverse.
void write_leg(const Leg& leg, v1::Leg& out);
Leg to_leg(const v1::Leg& leg, std::span<const SourcePtr> sources);

/// The legs around `now_ns` whose versions and nudges take no more than 1 MiB of a state, those to come
/// before those past. One version of the largest sequence takes a seventh of that.
std::span<const Leg> legs_that_fit(std::span<const Leg> legs, std::int64_t now_ns);

/// Fills `legs` and `versions`.
void write_legs(std::span<const Leg> legs, v1::PlaybackState& out);

/// The reverse, exactly. `sources` holds one for each of the state's `versions`.
std::vector<Leg> to_legs(const v1::PlaybackState& state, std::span<const SourcePtr> sources);

}  // namespace camrail
