#pragma once

#include <filesystem>

#include "camrail/cli/command.hpp"
#include "camrail/wire/rail_file.hpp"

namespace camrail::cli {

/// `command`, which opens files, with the options that tell what a file does not.
Command with_file_options(Command command);

/// Reads a rail or a sequence in any format, and reports what it assumed.
SourceFile read_file(const std::filesystem::path& path, const Arguments& arguments);

/// The same where a sequence will not do.
v1::Rail read_rail(const std::filesystem::path& path, const Arguments& arguments);

/// Throws `UsageError` if any of those options was given, as it is for something stored.
void refuse_file_options(const Arguments& arguments);

}  // namespace camrail::cli
