#pragma once

#include <google/protobuf/message.h>

#include "camrail/document/json.hpp"

// The core's JSON form, for protobuf's objects.

namespace camrail {

/// `type` is one of the schema's.
const schema::Type& table_of(const google::protobuf::Descriptor& type);

/// Replaces `out` as `json_to_wire` reads it. If that throws, `out` has the top level's finished fields.
void read_json(std::string_view text, google::protobuf::Message& out, const Limits& limits = {});

std::string write_json(const google::protobuf::Message& message, JsonStyle style = JsonStyle::kOneLine);

}  // namespace camrail
