#pragma once

#include <filesystem>

#include "camrail/wire/file_set.hpp"
#include "server/cli/command.hpp"
#include "server/formats/import/options.hpp"

namespace camrail::cli {

inline constexpr Option kSimplify{"--simplify", "METRES",
                                  "Keep only enough of the points to stay this close"};
inline constexpr Option kSimplifyDeg{"--simplify-deg", "DEGREES", "The same for aim and zoom; default 0.1"};

inline constexpr Option kRails{"--rails", "DIR",
                               "Take a sequence file's rails from the files RAIL.json in this folder"};

/// Sets the tolerances from those two. Throws `UsageError`.
void read_simplify(const Arguments& arguments, ImportOptions& options);

/// `command`, which opens files, with the options that tell what a file does not.
Command with_file_options(Command command);

/// Reads a rail, a sequence or a bundle in any format, and reports what it assumed.
SourceFile read_file(const std::filesystem::path& path, const Arguments& arguments);

/// The same where a sequence will not do.
v1::Rail read_rail(const std::filesystem::path& path, const Arguments& arguments);

/// The same for several, with the rails that their sequences lack if `kRails` says where those are.
FileSet read_files(std::span<const std::string> paths, const Arguments& arguments);

/// The rail of that name from its file in `folder`, whatever name the file gives it.
v1::Rail read_rail_in(const std::filesystem::path& folder, const std::string& name);

/// Throws `UsageError` if any of those options was given, as it is for something stored.
void refuse_file_options(const Arguments& arguments);

}  // namespace camrail::cli
