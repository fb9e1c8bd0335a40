#pragma once

#include "server/cli/open_rail.hpp"

namespace camrail::cli {

/// `kSource`, for the commands that `kAsPlayed` can stand in for it.
inline constexpr Option kSourceOrPlayed{kSource.name, "", kSource.help};
inline constexpr Option kAsPlayed{"--playback", "NAME",
                                  "The move as this playback plays it: its pin, range and rate"};

struct PlayedSource {
  OpenSource open;
  /// Empty without `kAsPlayed`.
  v1::PlaybackSettings settings{};
};

/// Opens the playback's source, or else `kSource`, with a warning if its own playback plays something else.
PlayedSource open_played(const Arguments& arguments);

}  // namespace camrail::cli
