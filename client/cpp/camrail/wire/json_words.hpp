#pragma once

#include <google/protobuf/descriptor.h>

#include <string>
#include <string_view>

namespace camrail {

// The words that people write for the schema's fields and enum values, in JSON and on the command line.

/// The word that we write: "catmull_rom" for `CURVE_CATMULL_ROM`, "ease_in" for `EASE_IN`.
std::string enum_word(const google::protobuf::EnumValueDescriptor& value);

/// The same for a number; its digits if this build has no word for it.
std::string enum_word(const google::protobuf::EnumDescriptor& type, int number);

/// The value for `word`, or null. Letter case, "_", "-" and the type's prefix make no difference.
const google::protobuf::EnumValueDescriptor* find_enum_value(const google::protobuf::EnumDescriptor& type,
                                                             std::string_view word);

/// The words of all values but the unspecified one, joined by commas.
std::string list_enum_words(const google::protobuf::EnumDescriptor& type);

/// The field for a snake_case or lowerCamel key, or null.
const google::protobuf::FieldDescriptor* find_field(const google::protobuf::Descriptor& type,
                                                    const std::string& key);

/// Advice for a key that `type` lacks: the nearest key or, if none is near, all of them.
std::string suggest_key(const google::protobuf::Descriptor& type, std::string_view key);

/// Whether `type` is written as a list of its fields' numbers: a vector or a quaternion.
bool is_tuple(const google::protobuf::Descriptor& type);

}  // namespace camrail
