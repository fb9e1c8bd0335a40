#include "camrail/wire/binary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/document/json_builder.hpp"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/json.hpp"

namespace camrail {
namespace {

/// Anything shorter is harmless however it is built.
constexpr std::size_t kShortBytes = 4096;
constexpr std::size_t kMostUnknownFields = 1000;

/// Walks encoded bytes by the schema, building nothing. No request nests a type in itself or has a packed
/// list.
class Census {
 public:
  explicit Census(const Limits& limits)
      : limits_(limits),
        longest_list_(std::max({limits.points_per_rail, limits.playheads_per_request, kShortBytes})) {}

  /// Throws `Refusal` if the bytes are malformed.
  void walk(const schema::Type& type, std::string_view bytes) {
    std::size_t entries = 0;
    while (!bytes.empty()) {
      const WireValue value = take_field(bytes);
      const schema::Field* field = type.field(value.number);
      if (field == nullptr || !fits(value, *field)) {
        if (++unknown_fields_ > kMostUnknownFields) refuse_unknown(type);
        continue;
      }
      if (field->count == schema::Count::kList) count_entry(*field, ++entries);
      if (field->message == nullptr) continue;
      checkpoint(object_bytes(*field->message));
      walk(*field->message, value.bytes);
    }
  }

 private:
  [[noreturn]] static void refuse_unknown(const schema::Type& type) {
    throw ApiError(reason::kMalformedMessage,
                   fmt::format("the message is full of fields that this version of camrail does not know, "
                               "the last of them in a {}",
                               type.name));
  }

  void count_entry(const schema::Field& field, std::size_t entries) {
    if (field.message == nullptr) checkpoint(2 * sizeof(std::string));
    const bool all_full = ++all_entries_ > Limits::kMaxFullLists * longest_list_;
    if (entries <= longest_list_ && !all_full) return;
    throw ApiError(reason::kLimitExceeded,
                   fmt::format("{} has over {} entries{}, which is past the limit{}", field.name,
                               all_full ? all_entries_ - 1 : longest_list_,
                               all_full ? " with the message's other lists" : "",
                               limits_.flag(field.name == "playheads" ? "--max-playheads" : "--max-points")),
                   std::string(field.name));
  }

  const Limits& limits_;
  std::size_t longest_list_;
  std::size_t unknown_fields_ = 0;
  std::size_t all_entries_ = 0;
};

bool parse(std::string_view bytes, google::protobuf::Message& message) {
  return message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
}

bool passes_census(std::string_view bytes, const Limits& limits, google::protobuf::Message& message) try {
  constexpr std::size_t kLongestIdBytes = 11;
  parse(bytes.substr(0, kLongestIdBytes), message);
  checkpoint(bytes.size());
  Census(limits).walk(table_of(*message.GetDescriptor()), bytes);
  return true;
} catch (const Refusal&) {
  return false;
}

}  // namespace

std::string encoded(const google::protobuf::Message& message) {
  const std::size_t size = message.ByteSizeLong();
  checkpoint(size);
  std::string bytes(size, '\0');
  message.SerializeWithCachedSizesToArray(reinterpret_cast<std::uint8_t*>(bytes.data()));
  return bytes;
}

void refuse_unknown_fields(const google::protobuf::Message& message) {
  refuse_unknown_fields(table_of(*message.GetDescriptor()), encoded(message));
}

void read_binary(std::string_view bytes, const Limits& limits, google::protobuf::Message& message) {
  if ((bytes.size() <= kShortBytes || passes_census(bytes, limits, message)) && parse(bytes, message)) return;
  throw ApiError(reason::kMalformedMessage,
                 fmt::format("{} bytes do not parse as a {}: they are cut short, not protobuf, or hold text "
                             "that is not UTF-8",
                             bytes.size(), message.GetTypeName()));
}

}  // namespace camrail
