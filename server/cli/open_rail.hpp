#pragma once

#include <memory>
#include <string>
#include <variant>

#include "camrail/client/rail_reader.hpp"
#include "camrail/playback/source.hpp"
#include "camrail/v1/bundle.pb.h"
#include "server/cli/command.hpp"

namespace camrail::cli {

inline constexpr Option kRail{"RAIL", "", "A rail file, which needs no daemon, or a stored rail's name",
                              Option::Kind::kRequired};
inline constexpr Option kSource{"RAIL", "",
                                "A rail, sequence or bundle file, which needs no daemon, or a stored name",
                                Option::Kind::kRequired};

inline constexpr Option kRevision{"--revision", "N", "Of a stored name; default: the latest"};

/// 0 for the latest. Throws `UsageError` if one is given for a file.
std::uint64_t revision_of(const Arguments& arguments, bool of_file = false);

/// Whether there is a file of that name, or it looks like a path.
bool names_a_file(const std::string& rail, bool server_named);

/// One revision of a rail, from a file or a daemon alike.
struct OpenRail {
  std::unique_ptr<RailReader> reader;
  v1::RailInfo info;

  /// Reads of this revision only.
  ReadOptions in(v1::Space space) const { return {space, info.revision()}; }
};

/// Opens `kRail`: a file, or else a rail on `kServer`.
OpenRail open_rail(const Arguments& arguments);

/// The same for a rail or a sequence. Of a sequence, the reader gives only samples and a check.
struct OpenSource {
  std::unique_ptr<RailReader> reader;
  std::variant<v1::RailInfo, v1::SequenceInfo> info;
  /// Of a stored sequence.
  v1::SourceVersion version{};
  /// Of a bundle.
  SourcePtr packed{};
};

/// Of a sequence or of one rail. Refusals start with `path`.
OpenSource open_bundle(const std::string& path, const v1::Bundle& bundle);

/// Opens `kSource` likewise. A sequence file gets its rails as `pack_sequence_file` says.
OpenSource open_source(const Arguments& arguments);

}  // namespace camrail::cli
