#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "camrail/playback/playback.hpp"
#include "camrail/v1/playback.pb.h"
#include "server/live/take_recorder.hpp"

namespace camrail {

/// All of a playback that outlasts its connections.
struct PlaybackRecord {
  std::string name;
  PlaybackSnapshot snapshot;
  /// Who gave each queued command.
  std::map<std::uint64_t, v1::ClientId> authors{};
  std::uint64_t change = 0;
  /// False while it has only been looked at.
  bool listed = true;
  /// A driver had it, so it may have gone on to places that were never saved.
  bool driven = false;
  // As in its state. A daemon that starts has no use for these, but a standby has.
  std::optional<v1::ClientId> controller{};
  std::optional<v1::ClientId> driver{};
  std::uint64_t take = 0;
  bool recording = false;
  std::int64_t effective_ns = 0;
  /// What its takes have gained since the record before.
  std::vector<TakeStretch> takes{};

  const std::string& source() const noexcept { return snapshot.planner.latest->name(); }
};

/// The last version of its source that the playback was told of.
inline SourcePtr latest_in(const PlaybackSnapshot& snapshot) {
  SourcePtr latest = snapshot.planner.latest;
  for (const PendingChange& change : snapshot.pending) {
    if (const auto* newer = std::get_if<SourcePtr>(&change.what)) latest = *newer;
  }
  return latest;
}

}  // namespace camrail
