#include <fmt/compile.h>
#include <fmt/format.h>
#include <google/protobuf/stubs/strutil.h>

#include <cmath>
#include <iterator>
#include <stdexcept>
#include <utility>
#include <vector>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/v1/rail.pb.h"
#include "camrail/v1/sequence.pb.h"
#include "camrail/wire/json.hpp"
#include "camrail/wire/json_words.hpp"

namespace camrail {
namespace {

namespace pb = google::protobuf;
using Field = pb::FieldDescriptor;

/// The index of a field that is not repeated.
constexpr int kSingle = -1;

struct Place {
  /// Of indentation.
  int depth = 0;
  /// Within what a person wrote, where a zero means "unset".
  bool authored = false;
};

bool is_set(const pb::Message& message, const Field& field) {
  const pb::Reflection& reflection = *message.GetReflection();
  return field.is_repeated() ? reflection.FieldSize(message, &field) > 0
                             : reflection.HasField(message, &field);
}

std::vector<const Field*> fields_to_write(const pb::Message& message, bool authored) {
  const pb::Descriptor& type = *message.GetDescriptor();
  std::vector<const Field*> fields;
  fields.reserve(type.field_count());
  for (int i = 0; i < type.field_count(); ++i) {
    const Field& field = *type.field(i);
    if ((!authored && !field.has_presence()) || is_set(message, field)) fields.push_back(&field);
  }
  return fields;
}

/// Whether a list with entries lies anywhere within.
bool holds_list(const pb::Message& message) {
  for (const Field* field : fields_to_write(message, /*authored=*/true)) {
    if (field->is_repeated()) return true;
    if (field->message_type() != nullptr && holds_list(message.GetReflection()->GetMessage(message, field))) {
      return true;
    }
  }
  return false;
}

class Writer {
 public:
  explicit Writer(JsonStyle style) : indented_(style == JsonStyle::kIndented) {}

  std::string take() { return std::move(text_); }

  void write_message(const pb::Message& message, Place place) {
    const pb::Descriptor& type = *message.GetDescriptor();
    if (is_tuple(type)) return write_tuple(message);
    place.authored = place.authored || &type == v1::Rail::descriptor() || &type == v1::Sequence::descriptor();
    const std::vector<const Field*> fields = fields_to_write(message, place.authored);
    if (&type == v1::Point::descriptor() && fields.size() == 1 &&
        fields[0]->number() == v1::Point::kPositionFieldNumber) {
      return write_value(message, *fields[0], kSingle, place);
    }
    const bool broken = indented_ && (place.depth == 0 || holds_list(message));
    write_items("{}", static_cast<int>(fields.size()), broken, place, [&](int i, Place inner) {
      text_.append("\"").append(fields[i]->name()).append(indented_ ? "\": " : "\":");
      write_field(message, *fields[i], inner);
    });
  }

 private:
  /// `broken` gives each item a line.
  template <typename WriteItem>
  void write_items(std::string_view brackets, int count, bool broken, Place place, WriteItem write_item) {
    const Place inner{place.depth + 1, place.authored};
    text_ += brackets[0];
    for (int i = 0; i < count; ++i) {
      if (i > 0) text_ += indented_ && !broken ? ", " : ",";
      if (broken) start_line(inner);
      write_item(i, inner);
      declare(0);
    }
    if (broken && count > 0) start_line(place);
    text_ += brackets[1];
  }

  void start_line(Place place) { text_.append("\n").append(2 * static_cast<std::size_t>(place.depth), ' '); }

  void write_tuple(const pb::Message& tuple) {
    const pb::Descriptor& type = *tuple.GetDescriptor();
    write_items("[]", type.field_count(), false, {},
                [&](int i, Place inner) { write_value(tuple, *type.field(i), kSingle, inner); });
  }

  void write_field(const pb::Message& message, const Field& field, Place place) {
    if (!field.is_repeated()) return write_value(message, field, kSingle, place);
    write_items("[]", message.GetReflection()->FieldSize(message, &field), indented_, place,
                [&](int i, Place inner) { write_value(message, field, i, inner); });
  }

  void write_value(const pb::Message& message, const Field& field, int index, Place place) {
    using R = pb::Reflection;
    const R& reflection = *message.GetReflection();
    const auto get = [&](auto single, auto repeated) {
      return index == kSingle ? (reflection.*single)(message, &field)
                              : (reflection.*repeated)(message, &field, index);
    };
    switch (field.cpp_type()) {
      case Field::CPPTYPE_DOUBLE:
        return write_double(get(&R::GetDouble, &R::GetRepeatedDouble));
      case Field::CPPTYPE_INT32:
        return write(fmt::to_string(get(&R::GetInt32, &R::GetRepeatedInt32)));
      case Field::CPPTYPE_UINT32:
        return write(fmt::to_string(get(&R::GetUInt32, &R::GetRepeatedUInt32)));
      case Field::CPPTYPE_INT64:
        return write(fmt::format("\"{}\"", get(&R::GetInt64, &R::GetRepeatedInt64)));
      case Field::CPPTYPE_UINT64:
        return write(fmt::format("\"{}\"", get(&R::GetUInt64, &R::GetRepeatedUInt64)));
      case Field::CPPTYPE_BOOL:
        return write(get(&R::GetBool, &R::GetRepeatedBool) ? "true" : "false");
      case Field::CPPTYPE_STRING:
        return write_string(field, get(&R::GetString, &R::GetRepeatedString));
      case Field::CPPTYPE_ENUM:
        return write_enum(*field.enum_type(), get(&R::GetEnumValue, &R::GetRepeatedEnumValue));
      case Field::CPPTYPE_MESSAGE:
        return write_message(index == kSingle ? reflection.GetMessage(message, &field)
                                              : reflection.GetRepeatedMessage(message, &field, index),
                             place);
      default:
        throw std::logic_error(fmt::format("{} has a type with no JSON form", field.full_name()));
    }
  }

  void write_string(const Field& field, const std::string& value) {
    if (field.type() != Field::TYPE_BYTES) return write(json_string(value));
    declare(3 * value.size());
    std::string base64;
    pb::Base64Escape(value, &base64);
    text_.append("\"").append(base64).append("\"");
  }

  void write_enum(const pb::EnumDescriptor& type, int number) {
    const pb::EnumValueDescriptor* value = type.FindValueByNumber(number);
    write(value != nullptr ? fmt::format("\"{}\"", enum_word(*value)) : fmt::to_string(number));
  }

  void write_double(double value) {
    if (std::isnan(value)) return write(R"("NaN")");
    if (std::isinf(value)) return write(value > 0 ? R"("Infinity")" : R"("-Infinity")");
    // "-0" would read back as the integer 0.
    if (value == 0 && std::signbit(value)) return write("-0.0");
    fmt::format_to(std::back_inserter(text_), FMT_COMPILE("{}"), value);
  }

  void write(std::string_view text) { text_ += text; }

  /// Keeps ahead of the text, which is copied as it grows.
  void declare(std::size_t more_bytes) {
    constexpr std::size_t kStepBytes = 4096;
    const std::size_t needed_bytes = 2 * text_.size() + more_bytes;
    if (needed_bytes > declared_bytes_) {
      checkpoint(needed_bytes + kStepBytes - std::exchange(declared_bytes_, needed_bytes + kStepBytes));
    }
  }

  bool indented_;
  std::string text_;
  std::size_t declared_bytes_ = 0;
};

}  // namespace

std::string write_json(const pb::Message& message, JsonStyle style) {
  Writer writer(style);
  writer.write_message(message, {});
  return writer.take();
}

}  // namespace camrail
