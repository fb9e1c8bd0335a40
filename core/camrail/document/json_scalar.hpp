#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "camrail/document/fields.hpp"

namespace camrail {

/// A JSON value that is neither null, a list nor an object.
using JsonScalar = std::variant<bool, std::int64_t, std::uint64_t, double, std::string>;

/// Adds `field` to `message`. If `value` does not fit, returns the rule that it
/// breaks, worded to follow the field's path.
std::optional<std::string> store_scalar(Encoder& message, const schema::Field& field,
                                        const JsonScalar& value);

/// What one value of `field` must be, such as "a number".
std::string describe_type(const schema::Field& field);

/// What a message of `type` must be, such as "[x, y, z, w]".
std::string describe_type(const schema::Type& type);

/// `value` as a message shows it.
std::string describe_value(const JsonScalar& value);

}  // namespace camrail
