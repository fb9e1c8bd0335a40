#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "camrail/wire/rail_file.hpp"
#include "server/formats/import/options.hpp"

namespace camrail {

struct RailSpec;

struct OpenedFile {
  SourceFile source;
  /// What was assumed or left out, a sentence each, for the user to see.
  std::vector<std::string> notes;
  /// Null if it came from no file.
  const FileFormat* format = nullptr;
};

bool has_known_ending(const std::filesystem::path& path);

/// Reads a file of any format. The result is left to be baked.
/// Throws `ApiError`, whose message starts with the path.
OpenedFile open_file(const InputFile& input, const ImportOptions& options = {}, const Limits& limits = {});

/// Treats points from elsewhere as it does a file's: checks them, and simplifies them if the options say so.
/// The timecode counts at their frame rate. Throws `InvalidInput`.
OpenedFile import_points(RailSpec spec, const ImportOptions& options, const Limits& limits = {},
                         std::string_view start_timecode = {});

}  // namespace camrail
