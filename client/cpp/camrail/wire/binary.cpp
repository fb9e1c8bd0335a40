#include "camrail/wire/binary.hpp"

#include <fmt/format.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include <algorithm>
#include <vector>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/wire/api_error.hpp"

namespace camrail {
namespace {

namespace pb = google::protobuf;
using Wire = pb::internal::WireFormatLite;

/// Anything shorter is harmless however it is built.
constexpr std::size_t kShortBytes = 4096;
constexpr std::size_t kMostUnknownFields = 1000;

/// Walks encoded bytes by the schema, building nothing. No request nests a type in itself or has a packed
/// list.
class Census {
 public:
  Census(std::string_view bytes, const Limits& limits)
      : in_(reinterpret_cast<const std::uint8_t*>(bytes.data()), static_cast<int>(bytes.size())),
        limits_(limits),
        longest_list_(std::max({limits.points_per_rail, limits.playheads_per_request, kShortBytes})) {}

  /// False if the bytes are malformed.
  bool walk(const pb::Descriptor& type) {
    while (const std::uint32_t tag = in_.ReadTag()) {
      const pb::FieldDescriptor* field = type.FindFieldByNumber(Wire::GetTagFieldNumber(tag));
      const Wire::WireType wire_type = Wire::GetTagWireType(tag);
      if (wire_type == Wire::WIRETYPE_START_GROUP) return false;
      if (field == nullptr || wire_type != wire_type_of(*field)) {
        if (++unknown_fields_ > kMostUnknownFields) refuse_unknown(type);
        field = nullptr;
      }
      if (field != nullptr && field->is_repeated()) count_entry(*field);
      const bool nested = field != nullptr && field->message_type() != nullptr;
      if (!(nested ? walk_nested(*field->message_type()) : Wire::SkipField(&in_, tag))) return false;
    }
    return in_.ConsumedEntireMessage();
  }

 private:
  static Wire::WireType wire_type_of(const pb::FieldDescriptor& field) {
    return Wire::WireTypeForFieldType(static_cast<Wire::FieldType>(field.type()));
  }

  [[noreturn]] static void refuse_unknown(const pb::Descriptor& type) {
    throw ApiError(reason::kMalformedMessage,
                   fmt::format("the message is full of fields that this version of camrail does not know, "
                               "the last of them in a {}",
                               type.full_name()));
  }

  bool walk_nested(const pb::Descriptor& type) {
    checkpoint(object_bytes(type));
    const auto outer = in_.ReadLengthAndPushLimit();
    return walk(type) && in_.CheckEntireMessageConsumedAndPopLimit(outer);
  }

  void count_entry(const pb::FieldDescriptor& field) {
    auto list =
        std::find_if(lists_.begin(), lists_.end(), [&](const auto& seen) { return seen.first == &field; });
    if (list == lists_.end()) list = lists_.emplace(list, &field, 0);
    if (field.message_type() == nullptr) checkpoint(2 * sizeof(std::string));
    if (++list->second <= longest_list_) return;
    throw ApiError(
        reason::kLimitExceeded,
        fmt::format("{} has over {} entries, which is past the limit{}", field.name(), longest_list_,
                    limits_.flag(field.name() == "playheads" ? "--max-playheads" : "--max-points")),
        field.name());
  }

  pb::io::CodedInputStream in_;
  const Limits& limits_;
  std::size_t longest_list_;
  std::size_t unknown_fields_ = 0;
  std::vector<std::pair<const pb::FieldDescriptor*, std::size_t>> lists_;
};

bool parse(std::string_view bytes, pb::Message& message) {
  return message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
}

}  // namespace

void read_binary(std::string_view bytes, const Limits& limits, pb::Message& message) {
  bool sound = true;
  if (bytes.size() > kShortBytes) {
    constexpr std::size_t kLongestIdBytes = 11;
    parse(bytes.substr(0, kLongestIdBytes), message);
    checkpoint(bytes.size());
    sound = Census(bytes, limits).walk(*message.GetDescriptor());
  }
  if (sound && parse(bytes, message)) return;
  throw ApiError(reason::kMalformedMessage,
                 fmt::format("{} bytes do not parse as a {}: they are cut short, not protobuf, or hold text "
                             "that is not UTF-8",
                             bytes.size(), message.GetTypeName()));
}

}  // namespace camrail
