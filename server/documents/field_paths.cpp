#include "server/documents/field_paths.hpp"

#include <google/protobuf/util/field_comparator.h>
#include <google/protobuf/util/field_mask_util.h>

#include <memory>

#include "camrail/document/refusal.hpp"
#include "camrail/rail/invalid_input.hpp"
#include "camrail/v1/geometry.pb.h"

namespace camrail {
namespace {

namespace pb = google::protobuf;

/// A vector is there or not, even as zeros. Any other message is only a group of settings.
bool is_group(const pb::FieldDescriptor& field) {
  return field.message_type() != nullptr && field.message_type() != v1::Vec3::descriptor() &&
         field.message_type() != v1::Quaternion::descriptor();
}

bool same_presence(const pb::Message& a, const pb::Message& b, const pb::FieldDescriptor& field) {
  return !field.has_presence() || is_group(field) ||
         a.GetReflection()->HasField(a, &field) == b.GetReflection()->HasField(b, &field);
}

const pb::Message& inner(const pb::Message& message, const pb::FieldDescriptor& field) {
  return message.GetReflection()->GetMessage(message, &field);
}

bool same_field(const pb::Message& a, const pb::Message& b, const pb::FieldDescriptor& field) {
  if (!same_presence(a, b, field)) return false;
  if (field.message_type() != nullptr) return same_values(inner(a, field), inner(b, field));
  return pb::util::DefaultFieldComparator().Compare(a, b, &field, -1, -1, nullptr) ==
         pb::util::FieldComparator::SAME;
}

}  // namespace

bool same_values(const pb::Message& a, const pb::Message& b) {
  const pb::Descriptor& type = *a.GetDescriptor();
  for (int i = 0; i < type.field_count(); ++i) {
    if (!same_field(a, b, *type.field(i))) return false;
  }
  return true;
}

FieldPath::FieldPath(const pb::Descriptor& type, const std::string& text) {
  const bool known = pb::util::FieldMaskUtil::GetFieldDescriptors(&type, text, &fields_) && !fields_.empty();
  if (!known || fields_.front()->is_repeated() || fields_.front()->name() == "name")
    throw InvalidInput("fields", "has " + in_quotes(text) + ", which is no setting of a " + type.name());
}

bool FieldPath::same_in(const pb::Message& a, const pb::Message& b) const {
  const pb::Message* in_a = &a;
  const pb::Message* in_b = &b;
  for (std::size_t i = 0; i + 1 < fields_.size(); ++i) {
    if (!same_presence(*in_a, *in_b, *fields_[i])) return false;
    in_a = &inner(*in_a, *fields_[i]);
    in_b = &inner(*in_b, *fields_[i]);
  }
  return same_field(*in_a, *in_b, *fields_.back());
}

void FieldPath::copy(const pb::Message& from, pb::Message& to) const {
  const pb::Message* source = &from;
  pb::Message* target = &to;
  for (std::size_t i = 0; i + 1 < fields_.size(); ++i) {
    source = &inner(*source, *fields_[i]);
    target = target->GetReflection()->MutableMessage(target, fields_[i]);
  }
  const std::unique_ptr<pb::Message> spare(source->New());
  spare->CopyFrom(*source);
  target->GetReflection()->SwapFields(target, spare.get(), {fields_.back()});
  const pb::FieldDescriptor& outer = *fields_.front();
  if (is_group(outer) && inner(to, outer).ByteSizeLong() == 0) to.GetReflection()->ClearField(&to, &outer);
}

}  // namespace camrail
