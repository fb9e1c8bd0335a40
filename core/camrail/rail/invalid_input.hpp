#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace camrail {

/// A refusal of the user's data. `what()` reads "<field> <rule>": "points[3].position.y is not finite".
class InvalidInput : public std::invalid_argument {
 public:
  /// `field` is a path in the rail file's own words, or empty when no single field is at fault.
  InvalidInput(std::string field, const std::string& rule)
      : std::invalid_argument(field.empty() ? rule : field + " " + rule), field_(std::move(field)) {}

  const std::string& field() const noexcept { return field_; }

 private:
  std::string field_;
};

}  // namespace camrail
