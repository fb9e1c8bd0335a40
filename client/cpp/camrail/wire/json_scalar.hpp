#pragma once

#include <google/protobuf/message.h>

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

namespace camrail {

/// A JSON value that is neither null, a list nor an object.
using JsonScalar = std::variant<bool, std::int64_t, std::uint64_t, double, std::string>;

/// Sets `field`, or adds to it if it is repeated. If `value` does not fit, returns the rule that it
/// breaks, worded to follow the field's path.
std::optional<std::string> store_scalar(google::protobuf::Message& message,
                                        const google::protobuf::FieldDescriptor& field,
                                        const JsonScalar& value);

/// What one value of `field` must be, such as "a number".
std::string describe_type(const google::protobuf::FieldDescriptor& field);

/// What a message of `type` must be, such as "[x, y, z, w]".
std::string describe_type(const google::protobuf::Descriptor& type);

/// `value` as a message shows it.
std::string describe_value(const JsonScalar& value);

}  // namespace camrail
