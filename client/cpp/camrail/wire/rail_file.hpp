#pragma once

#include <exception>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>

#include "camrail/v1/bundle.pb.h"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/baked_rail.hpp"

namespace camrail {

/// Reads a file or a pipe. Stops soon after `limit` bytes, so that the caller can see that there are too
/// many. Throws `InvalidInput`.
std::string read_bytes(const std::filesystem::path& path, std::size_t limit);

/// A file on this machine or, with `bytes`, one that was sent and has only a name.
struct InputFile {
  std::filesystem::path path;
  std::optional<std::string> bytes{};

  /// As `read_bytes`.
  std::string read(std::size_t limit) const { return bytes ? *bytes : read_bytes(path, limit); }
};

// These throw `ApiError`, whose message starts with the file's path.

using SourceFile = std::variant<v1::Rail, v1::Sequence, v1::Bundle>;

/// Reads a file, or a pipe, as `read_file_text` does; the bundle of a single rail gives that rail. It leaves
/// their rules to `bake` and `check_sequence`. One with no name takes it from the file's stem.
SourceFile read_source_file(const std::filesystem::path& path, const Limits& limits = {});
SourceFile read_source(const InputFile& input, const Limits& limits);

/// `failure`, as the fault of the file at `path`.
ApiError in_file(const std::filesystem::path& path, const std::exception& failure);

/// What `action` returns. Whatever it throws is the fault of the file at `path`.
template <typename Action>
auto blaming_file(const std::filesystem::path& path, Action action) {
  try {
    return action();
  } catch (const std::exception& failure) {
    throw in_file(path, failure);
  }
}

}  // namespace camrail
