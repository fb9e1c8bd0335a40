#include "camrail/wire/unknown_fields.hpp"

#include <fmt/format.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/unknown_field_set.h>

#include "camrail/rail/invalid_input.hpp"

namespace camrail {
namespace {

namespace pb = google::protobuf;

std::optional<std::string> find_within(const pb::Message& message, const pb::FieldDescriptor& field) {
  const pb::Reflection& reflection = *message.GetReflection();
  if (!field.is_repeated()) {
    if (!reflection.HasField(message, &field)) return std::nullopt;
    const auto path = find_unknown_field(reflection.GetMessage(message, &field));
    return path ? std::optional(fmt::format("{}.{}", field.name(), *path)) : std::nullopt;
  }
  for (int i = 0, size = reflection.FieldSize(message, &field); i < size; ++i) {
    if (const auto path = find_unknown_field(reflection.GetRepeatedMessage(message, &field, i))) {
      return fmt::format("{}[{}].{}", field.name(), i, *path);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> find_unknown_field(const pb::Message& message) {
  const pb::UnknownFieldSet& unknown = message.GetReflection()->GetUnknownFields(message);
  if (!unknown.empty()) return fmt::format("#{}", unknown.field(0).number());
  const pb::Descriptor& type = *message.GetDescriptor();
  for (int i = 0; i < type.field_count(); ++i) {
    if (type.field(i)->message_type() == nullptr) continue;
    if (auto path = find_within(message, *type.field(i))) return path;
  }
  return std::nullopt;
}

void refuse_unknown_fields(const pb::Message& message) {
  if (const auto path = find_unknown_field(message)) {
    throw InvalidInput(*path, "is a field that this version of camrail does not know");
  }
}

}  // namespace camrail
