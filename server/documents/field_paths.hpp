#pragma once

#include <google/protobuf/message.h>

#include <string>
#include <vector>

namespace camrail {

/// Whether two messages of one type, which has no lists, hold equal values. Unlike protobuf's own comparison
/// it takes -0 for 0, as JSON's readers do.
bool same_values(const google::protobuf::Message& a, const google::protobuf::Message& b);

/// A field that an amendment may set, such as "lens.f_stop".
class FieldPath {
 public:
  /// Throws `InvalidInput` if `type` has no such field, or if it is a list or the name.
  FieldPath(const google::protobuf::Descriptor& type, const std::string& text);

  bool same_in(const google::protobuf::Message& a, const google::protobuf::Message& b) const;

  /// A group of settings that this leaves empty goes too.
  void copy(const google::protobuf::Message& from, google::protobuf::Message& to) const;

 private:
  std::vector<const google::protobuf::FieldDescriptor*> fields_;
};

}  // namespace camrail
