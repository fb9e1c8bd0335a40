#pragma once

#include <google/protobuf/message.h>

#include <string_view>

#include "camrail/wire/limits.hpp"

namespace camrail {

/// The most that a message of that type takes as an object, without its parts' objects or long text.
inline std::size_t object_bytes(const google::protobuf::Descriptor& type) {
  return 56 + 12 * static_cast<std::size_t>(type.field_count());
}

/// Parses a stranger's bytes; throws `ApiError` naming the cause. A parsed message can take 70 times its
/// encoded size, so a long one is refused unparsed when a list in it is past every limit.
/// On failure `message` holds what could be read of its first field, which in an envelope is the id.
void read_binary(std::string_view bytes, const Limits& limits, google::protobuf::Message& message);

}  // namespace camrail
