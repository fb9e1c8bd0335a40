#include "camrail/document/fields.hpp"

#include <fmt/format.h>

#include <limits>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

#include "camrail/document/refusal.hpp"
#include "camrail/rail/invalid_input.hpp"

namespace camrail {
namespace {

/// The path of the first field that `type` lacks, or nothing. No message of the schema holds itself.
std::string find_unknown_field(const schema::Type& type, std::string_view bytes) {
  for (std::string_view rest = bytes; !rest.empty();) {
    const std::string_view before = bytes.substr(0, bytes.size() - rest.size());
    const WireValue value = take_field(rest);
    const schema::Field* field = type.field(value.number);
    if (field == nullptr || !fits(value, *field)) return fmt::format("#{}", value.number);
    if (field->message == nullptr) continue;
    const std::string path = find_unknown_field(*field->message, value.bytes);
    if (path.empty()) continue;
    if (field->count != schema::Count::kList) return fmt::format("{}.{}", field->name, path);
    return fmt::format("{}[{}].{}", field->name, Fields(before).count(value.number), path);
  }
  return {};
}

}  // namespace

WireValue take_field(std::string_view& rest) try {
  protozero::pbf_reader reader(rest.data(), rest.size());
  reader.next();
  WireValue value{reader.tag(), static_cast<WireValue::Form>(reader.wire_type())};
  if (value.form == WireValue::kVarint) {
    value.natural = reader.get_uint64();
  } else if (value.form == WireValue::kFixed64) {
    value.real = reader.get_double();
  } else if (value.form == WireValue::kDelimited) {
    const protozero::data_view view = reader.get_view();
    value.bytes = {view.data(), view.size()};
  } else {
    reader.skip();
  }
  rest.remove_prefix(rest.size() - reader.length());
  return value;
} catch (const protozero::exception&) {
  throw Refusal::malformed("a message is cut short, or is not protobuf");
}

bool fits(const WireValue& value, const schema::Field& field) noexcept {
  switch (field.kind) {
    case schema::Kind::kDouble:
      return value.form == WireValue::kFixed64 ||
             (value.form == WireValue::kDelimited && field.count == schema::Count::kList);
    case schema::Kind::kString:
    case schema::Kind::kBytes:
    case schema::Kind::kMessage:
      return value.form == WireValue::kDelimited;
    default:
      return value.form == WireValue::kVarint;
  }
}

Fields::Fields(std::string_view bytes) : bytes_(bytes) {
  if (bytes.size() > std::numeric_limits<std::int32_t>::max())
    throw Refusal::too_large("a message is over 2 GiB");
  for (std::string_view rest = bytes; !rest.empty();) {
    const auto start = static_cast<std::uint32_t>(bytes.size() - rest.size());
    const std::uint32_t number = take_field(rest).number;
    if (number < starts_.size()) starts_[number] = start + 1;
  }
}

WireValue Fields::value(std::uint32_t number) const {
  std::string_view rest = bytes_.substr(starts_[number] - 1);
  return take_field(rest);
}

std::optional<double> Fields::optional_real(std::uint32_t number) const {
  if (!has(number)) return std::nullopt;
  const WireValue found = value(number);
  return found.form == WireValue::kFixed64 ? std::optional(found.real) : std::nullopt;
}

std::size_t Fields::count(std::uint32_t number) const {
  std::size_t entries = 0;
  each(number, [&](const WireValue&) { ++entries; });
  return entries;
}

Encoder& Encoder::real(std::uint32_t number, double value) {
  protozero::pbf_writer(bytes_).add_double(number, value);
  return *this;
}

Encoder& Encoder::natural(std::uint32_t number, std::uint64_t value) {
  protozero::pbf_writer(bytes_).add_uint64(number, value);
  return *this;
}

Encoder& Encoder::zigzag(std::uint32_t number, std::int32_t value) {
  return natural(number, protozero::encode_zigzag32(value));
}

Encoder& Encoder::text(std::uint32_t number, std::string_view value) {
  protozero::pbf_writer(bytes_).add_bytes(number, value.data(), value.size());
  return *this;
}

void refuse_unknown_fields(const schema::Type& type, std::string_view bytes) {
  if (const std::string path = find_unknown_field(type, bytes); !path.empty()) {
    throw InvalidInput(path, "is a field that this version of camrail does not know");
  }
}

}  // namespace camrail
