#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "server/store/sqlite.hpp"

namespace camrail {

inline constexpr std::int64_t kFormatVersion = 3;

/// Opens the database in the current format, creating it if need be. It writes nothing until the file has
/// passed every check, and throws `StoreError` naming the file and the cause.
Database open_checked(const std::filesystem::path& file);

/// Stored beside each body, because SQLite checks only its own structures.
std::int64_t checksum(std::string_view body);

}  // namespace camrail
