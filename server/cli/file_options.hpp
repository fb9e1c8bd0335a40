#pragma once

#include <filesystem>

#include "camrail/wire/rail_file.hpp"
#include "server/cli/command.hpp"
#include "server/formats/import/options.hpp"

namespace camrail::cli {

inline constexpr Option kSimplify{"--simplify", "METRES",
                                  "Keep only enough of the points to stay this close"};
inline constexpr Option kSimplifyDeg{"--simplify-deg", "DEGREES", "The same for aim and zoom; default 0.1"};

/// Sets the tolerances from those two. Throws `UsageError`.
void read_simplify(const Arguments& arguments, ImportOptions& options);

/// `command`, which opens files, with the options that tell what a file does not.
Command with_file_options(Command command);

/// Reads a rail or a sequence in any format, and reports what it assumed.
SourceFile read_file(const std::filesystem::path& path, const Arguments& arguments);

/// The same where a sequence will not do.
v1::Rail read_rail(const std::filesystem::path& path, const Arguments& arguments);

/// Throws `UsageError` if any of those options was given, as it is for something stored.
void refuse_file_options(const Arguments& arguments);

}  // namespace camrail::cli
