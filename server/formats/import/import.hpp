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
};

/// The format for an extension with no dot, in any letter case.
std::optional<FileFormat> format_named(std::string_view word);

/// The same for a path's extension.
std::optional<FileFormat> format_of(const std::filesystem::path& path);

/// That of the options, or else of the extension, or else JSON.
FileFormat format_to_read(const std::filesystem::path& path, const ImportOptions& options);

/// Reads a file of any format. The result is left to be baked.
/// Throws `ApiError`, whose message starts with the path.
OpenedFile open_file(const InputFile& input, const ImportOptions& options = {}, const Limits& limits = {});

/// Treats points from elsewhere as it does a file's: checks them, and simplifies them if the options say so.
/// Throws `InvalidInput`.
OpenedFile import_points(RailSpec spec, const ImportOptions& options, const Limits& limits = {});

}  // namespace camrail
