#pragma once

#include <string>
#include <string_view>

#include "camrail/document/schema.hpp"

namespace camrail {

// The words that people write for the schema's fields and enum values, in JSON and on the command line.

/// The word that we write: "catmull_rom" for `CURVE_CATMULL_ROM`, "ease_in" for `EASE_IN`. A number that this
/// build has no word for gives its digits.
std::string enum_word(const schema::Enum& type, int number);

/// Null if there is none.
const schema::EnumValue* find_enum_value(const schema::Enum& type, int number);

/// The value for `word`, or null. Letter case, "_", "-" and the type's prefix make no difference.
const schema::EnumValue* find_enum_value(const schema::Enum& type, std::string_view word);

/// The words of all values but the unspecified one, joined by commas.
std::string list_enum_words(const schema::Enum& type);

/// The field for a snake_case or lowerCamel key, or null.
const schema::Field* find_field(const schema::Type& type, std::string_view key);

/// Advice for a key that `type` lacks: the nearest key or, if none is near, all of them.
std::string suggest_key(const schema::Type& type, std::string_view key);

/// Whether `type` is written as a list of its fields' numbers: a vector or a quaternion.
bool is_tuple(const schema::Type& type);

}  // namespace camrail
