#pragma once

#include <string>
#include <string_view>

#include "camrail/document/limits.hpp"
#include "camrail/document/schema.hpp"

namespace camrail {

// Any message of the schema as JSON: the proto3 form, with the allowances of docs/rail-file.md.

/// Encodes the message in the UTF-8 `text`. Throws `InvalidInput`, naming the place. The larger of the limits
/// on points and on playheads holds for every list. On failure, `so_far` gets the top level's finished
/// fields.
std::string json_to_wire(std::string_view text, const schema::Type& type, const Limits& limits = {},
                         std::string* so_far = nullptr);

enum class JsonStyle {
  kOneLine,
  /// For files: a line for each key of the top level, and for each entry of a list, such as a point.
  kIndented,
  /// On one line, with 64-bit integers as numbers and every point as an object.
  kPlain,
};

/// JSON that reads back exactly, with no final newline. Zeros are written, except within a rail or a
/// sequence, where what is unset is left out. Throws `Refusal` at malformed bytes.
std::string wire_to_json(std::string_view bytes, const schema::Type& type,
                         JsonStyle style = JsonStyle::kOneLine);

/// `text` as a JSON string, with every control character escaped and U+FFFD for what is not UTF-8.
std::string json_string(std::string_view text);

}  // namespace camrail
