#pragma once

#include <functional>
#include <string>

#include "camrail/document/fields.hpp"
#include "camrail/playback/source.hpp"

namespace camrail {

// From an encoded `Sequence`. Both throw `InvalidInput`, or what `find` throws.

/// Finds a sequence's rail by name, or throws. `revision` is 0 for the one that follows edits.
using RailFinder = std::function<NamedRail(const std::string& name, std::uint64_t revision)>;

/// Checks all but the name of a sequence that is being put or loaded.
void check_sequence(const Fields& sequence, const RailFinder& find);

/// A sequence that once passed `check_sequence`, on the rails that `find` gives now.
SourcePtr read_sequence(const Fields& sequence, std::uint64_t revision, const RailFinder& find);

}  // namespace camrail
