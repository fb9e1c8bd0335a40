#include "camrail/playback/checks.hpp"

#include <fmt/core.h>

#include <cmath>

namespace camrail {

void check_range(double value, double least, double most, std::string_view field) {
  if (!std::isfinite(value)) throw InvalidInput(std::string(field), "is not finite");
  if (value < least || value > most) {
    throw InvalidInput(std::string(field),
                       fmt::format("is {}; it must be from {} to {}", value, least, most));
  }
}

void check_count(std::size_t count, std::size_t most, const char* field) {
  if (count == 0 || count > most) {
    throw InvalidInput(field, fmt::format("has {} entries; it must have from 1 to {}", count, most));
  }
}

InvalidInput under(const std::string& path, const InvalidInput& failure) {
  const std::string& field = failure.field();
  if (field.empty()) return {path, failure.what()};
  return {path + "." + field, failure.what() + field.size() + 1};
}

}  // namespace camrail
