#pragma once

#include <google/protobuf/message.h>

#include <optional>
#include <string>

namespace camrail {

/// The path of the first field that this build's schema lacks, such as "points[3].#17".
std::optional<std::string> find_unknown_field(const google::protobuf::Message& message);

/// Throws `InvalidInput` at such a field: ignoring it would play another shot than its author meant.
void refuse_unknown_fields(const google::protobuf::Message& message);

}  // namespace camrail
