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

/// Stops soon after `limit` bytes, so that the caller can see that there are too many.
std::string read_text(const std::filesystem::path& path, std::size_t limit) {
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

}  // namespace

v1::Rail read_rail_file(const std::filesystem::path& path, const Limits& limits) {
  v1::Rail rail;
  try {
    read_json(read_text(path, limits.json_bytes), rail, limits);
  } catch (const InvalidInput& failure) {
    throw in_file(path, failure);
  }
  if (rail.name().empty()) rail.set_name(name_from_stem(path.stem().string()));
  return rail;
}

BakedRail bake_rail_file(const std::filesystem::path& path, const Limits& limits) {
  v1::Rail rail = read_rail_file(path, limits);
  try {
    return bake(std::move(rail), limits);
  } catch (const std::exception& failure) {
    throw in_file(path, failure);
  }
}

ApiError in_file(const std::filesystem::path& path, const std::exception& failure) {
  v1::Error error = to_error(failure);
  error.set_message(fmt::format("{:?}: {}", path.string(), error.message()));
  return ApiError(std::move(error));
}

}  // namespace camrail
