#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "camrail/document/sequence_spec.hpp"
#include "camrail/v1/playback.pb.h"
#include "camrail/v1/sequence.pb.h"
#include "camrail/wire/baked_rail.hpp"

namespace camrail {

NamedRail named(const BakedRail& baked);

/// `find`, whose refusal of a missing rail names the first shot that wants it. `sequence` must outlive it.
RailFinder blaming_shots(const v1::Sequence& sequence, RailFinder find);

/// Checks a sequence that is being put. Throws `InvalidInput`, or what `find` throws.
void check_sequence(const v1::Sequence& sequence, const RailFinder& find);

/// A sequence that once passed `check_sequence`, on the rails that `find` gives now.
SourcePtr to_source(const v1::Sequence& sequence, std::uint64_t revision, const RailFinder& find);

v1::SequenceInfo describe(const v1::Sequence& sequence, const Source& source);
/// The same without its lists.
v1::SequenceInfo summarise(const v1::Sequence& sequence, const Source& source);

v1::SourceVersion version_of(const Source& source);
v1::SourceVersion version_of(std::uint64_t revision, std::span<const RailUse> rails);

/// Each rail that it plays or looks at, with the revision that is held, or 0.
std::set<std::pair<std::string, std::uint64_t>> rails_named_in(const v1::Sequence& sequence);

/// Empty unless that shot is shorter than `was_s`.
std::optional<v1::Warning> shortening(const Source& sequence, std::size_t shot, double was_s);

}  // namespace camrail
