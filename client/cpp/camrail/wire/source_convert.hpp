#pragma once

#include <string>

#include "camrail/document/sequence_spec.hpp"
#include "camrail/v1/playback.pb.h"
#include "camrail/v1/sequence.pb.h"
#include "camrail/wire/baked_rail.hpp"

namespace camrail {

NamedRail named(const BakedRail& baked);

/// Checks a sequence that is being put. Throws `InvalidInput`, or what `find` throws.
void check_sequence(const v1::Sequence& sequence, const RailFinder& find);

/// A sequence that once passed `check_sequence`, on the rails that `find` gives now.
SourcePtr to_source(const v1::Sequence& sequence, std::uint64_t revision, const RailFinder& find);

v1::SequenceInfo describe(const v1::Sequence& sequence, const Source& source);
/// The same without its lists.
v1::SequenceInfo summarise(const v1::Sequence& sequence, const Source& source);

v1::SourceVersion version_of(const Source& source);

}  // namespace camrail
