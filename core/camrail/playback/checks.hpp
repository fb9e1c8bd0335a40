#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "camrail/rail/invalid_input.hpp"

namespace camrail {

/// The latest time that a setting or a shot may name: about 30 years.
inline constexpr double kMaxTimeS = 1e9;

/// Throws `InvalidInput` for `field` unless `value` is from `least` to `most`.
void check_range(double value, double least, double most, std::string_view field);

/// Throws `InvalidInput` for the list `field` unless it has from 1 to `most` entries.
void check_count(std::size_t count, std::size_t most, const char* field);

/// `failure` as seen from the message that holds its field under `path`.
InvalidInput under(const std::string& path, const InvalidInput& failure);

/// Calls `action`, and puts `path` in front of the field of any `InvalidInput` that it throws.
template <typename Action>
auto within(const char* path, Action action) {
  try {
    return action();
  } catch (const InvalidInput& failure) {
    throw under(path, failure);
  }
}

/// The same for an entry of a list.
template <typename Index, typename Action>
auto within(const char* list, Index index, Action action) {
  try {
    return action();
  } catch (const InvalidInput& failure) {
    throw under(list + ("[" + std::to_string(index) + "]"), failure);
  }
}

}  // namespace camrail
