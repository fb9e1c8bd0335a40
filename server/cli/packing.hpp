#pragma once

#include <filesystem>
#include <string>

#include "camrail/client/client.hpp"
#include "camrail/playback/source.hpp"
#include "server/cli/command.hpp"

namespace camrail::cli {

// Bundles, from a daemon or from files. These throw `ApiError`.

/// A stored rail or sequence. Its rails are those of one instant, whatever is edited meanwhile.
v1::Bundle pack_stored(Client& client, const std::string& name, std::uint64_t revision);

/// The same with its rails at the revisions of `version`.
v1::Bundle pack_version(Client& client, const std::string& name, const v1::SourceVersion& version);

/// A sequence file with its rails: from `kRails`; or else, if `ask_daemon` and one answers, from `kServer`;
/// or else from beside it.
v1::Bundle pack_sequence_file(const std::filesystem::path& path, v1::Sequence sequence,
                              const Arguments& arguments, bool ask_daemon);

/// Bakes it, as the runtime would.
SourcePtr load_packed(const std::filesystem::path& path, const v1::Bundle& bundle);

}  // namespace camrail::cli
