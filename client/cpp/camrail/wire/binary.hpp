#pragma once

#include <google/protobuf/message.h>

#include <string_view>

#include "camrail/document/limits.hpp"

namespace camrail {

/// Its bytes, declared at a checkpoint.
std::string encoded(const google::protobuf::Message& message);

/// Throws `InvalidInput` at a field that this build's schema lacks.
void refuse_unknown_fields(const google::protobuf::Message& message);

/// Parses a stranger's bytes; throws `ApiError` naming the cause. A parsed message can take 70 times its
/// encoded size, so a long one is refused unparsed when a list in it is past every limit.
/// On failure `message` holds what could be read of its first field, which in an envelope is the id.
void read_binary(std::string_view bytes, const Limits& limits, google::protobuf::Message& message);

}  // namespace camrail
