#pragma once

#include <google/protobuf/message.h>

#include <string>
#include <string_view>

#include "camrail/wire/limits.hpp"

namespace camrail {

// Any message of the schema as JSON: the proto3 form, with the allowances of docs/rail-file.md.

/// Replaces `out` with the message in the UTF-8 `text`. Throws `InvalidInput`, naming the place, and
/// then leaves `out` half filled. The larger of the limits on points and on playheads holds for every list.
void read_json(std::string_view text, google::protobuf::Message& out, const Limits& limits = {});

enum class JsonStyle {
  kOneLine,
  /// For files: a line for each key of the top level, and for each entry of a list, such as a point.
  kIndented,
};

/// JSON that `read_json` reads back exactly, with no final newline. Zeros are written, except within
/// a rail or a sequence, where what is unset is left out.
std::string write_json(const google::protobuf::Message& message, JsonStyle style = JsonStyle::kOneLine);

/// `text` as a JSON string, with every control character escaped and U+FFFD for what is not UTF-8.
std::string json_string(std::string_view text);

}  // namespace camrail
