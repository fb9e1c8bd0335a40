#pragma once

#include <filesystem>
#include <string>

namespace camrail {

/// The whole of a file of settings, tokens or keys. Throws, naming it, if it cannot be read or is over 1 MiB.
std::string read_small_file(const std::filesystem::path& path);

}  // namespace camrail
