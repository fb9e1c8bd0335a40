#pragma once

#include <exception>
#include <filesystem>

#include "camrail/v1/rail.pb.h"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/baked_rail.hpp"

namespace camrail {

// These throw `ApiError`, whose message starts with the file's path.

/// Reads a rail file, or a pipe, but leaves the rail's rules to `bake`. A rail with no name takes it
/// from the file's stem.
v1::Rail read_rail_file(const std::filesystem::path& path, const Limits& limits = {});

/// Reads a rail file and bakes it.
BakedRail bake_rail_file(const std::filesystem::path& path, const Limits& limits = {});

/// `failure`, as the fault of the file at `path`.
ApiError in_file(const std::filesystem::path& path, const std::exception& failure);

}  // namespace camrail
