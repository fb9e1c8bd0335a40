#include "camrail/wire/rail_file.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/json.hpp"
#include "camrail/wire/names.hpp"

namespace camrail {
namespace {

/// A rail's reader stops at "shots", so a sequence is parsed only once from there on.
SourceFile parse_source(std::string_view text, const Limits& limits) {
  try {
    v1::Rail rail;
    read_json(text, rail, limits);
    return rail;
  } catch (const InvalidInput&) {
    v1::Sequence sequence;
    try {
      read_json(text, sequence, limits);
      return sequence;
    } catch (const InvalidInput& as_sequence) {
      if (!sequence.shots().empty() || as_sequence.field().starts_with("shots")) throw;
    }
    throw;
  }
}

}  // namespace

std::string read_bytes(const std::filesystem::path& path, std::size_t limit) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::array<char, 65536> block{};
  while (file && text.size() <= limit) {
    file.read(block.data(), block.size());
    text.append(block.data(), file.gcount());
  }
  if (!file && !file.eof()) throw InvalidInput("", std::generic_category().message(errno));
  return text;
}

SourceFile read_source_file(const std::filesystem::path& path, const Limits& limits) {
  SourceFile file =
      blaming_file(path, [&] { return parse_source(read_bytes(path, limits.json_bytes), limits); });
  std::visit(
      [&](auto& source) {
        if (source.name().empty()) source.set_name(name_from_stem(path.stem().string()));
      },
      file);
  return file;
}

ApiError in_file(const std::filesystem::path& path, const std::exception& failure) {
  v1::Error error = to_error(failure);
  error.set_message(fmt::format("{:?}: {}", path.string(), error.message()));
  return ApiError(std::move(error));
}

}  // namespace camrail
