#pragma once

#include <vector>

#include "server/documents/holds.hpp"
#include "server/documents/revision_loader.hpp"
#include "server/live/playback_record.hpp"

namespace camrail {

/// A record as the store keeps it, and every version that it refers to.
struct StoredPlayback {
  Row row;
  std::vector<Hold> holds;
};

StoredPlayback to_stored(const PlaybackRecord& record);

// These throw `InvalidInput` or `ApiError` at a row that cannot be restored.

/// The reverse. A row from before format 3 has only a place, and is paused there from `now_ns`.
PlaybackRecord to_record(const Row& row, RevisionLoader& revisions, std::int64_t now_ns);

/// The server time as of which it is.
std::int64_t written_ns(const Row& row);

/// What needs no revision: the settings, less any pin, and the place when it was saved.
RestingPlace salvage(const Row& row);

}  // namespace camrail
