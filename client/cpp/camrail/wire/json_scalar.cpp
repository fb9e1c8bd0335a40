#include "camrail/wire/json_scalar.hpp"

#include <fmt/format.h>
#include <google/protobuf/stubs/strutil.h>

#include <charconv>
#include <cmath>
#include <limits>
#include <type_traits>
#include <utility>

#include "camrail/v1/rail.pb.h"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/json_words.hpp"

namespace camrail {
namespace {

namespace pb = google::protobuf;
using Field = pb::FieldDescriptor;

template <typename Number>
std::optional<Number> from_text(const std::string& text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::optional<double> as_double(const JsonScalar& value) {
  if (const auto* real = std::get_if<double>(&value)) return *real;
  if (const auto* natural = std::get_if<std::uint64_t>(&value)) return static_cast<double>(*natural);
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return static_cast<double>(*integer);
  if (const auto* text = std::get_if<std::string>(&value)) return from_text<double>(*text);
  return std::nullopt;
}

template <typename Integer>
std::optional<Integer> as_integer(const JsonScalar& value) {
  // Beyond this, a number written with a point or an exponent may already have been rounded.
  constexpr double kLargestExact = 0x1p53 - 1;
  const auto narrow = [](auto wide) {
    return std::in_range<Integer>(wide) ? std::optional(static_cast<Integer>(wide)) : std::nullopt;
  };
  if (const auto* natural = std::get_if<std::uint64_t>(&value)) return narrow(*natural);
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return narrow(*integer);
  if (const auto* text = std::get_if<std::string>(&value)) return from_text<Integer>(*text);
  const auto* real = std::get_if<double>(&value);
  if (real == nullptr || std::trunc(*real) != *real || std::abs(*real) > kLargestExact) return std::nullopt;
  return narrow(static_cast<std::int64_t>(*real));
}

std::optional<int> as_enum(const pb::EnumDescriptor& type, const JsonScalar& value) {
  const pb::EnumValueDescriptor* found = nullptr;
  if (const auto* word = std::get_if<std::string>(&value)) {
    found = find_enum_value(type, *word);
  } else if (const auto number = as_integer<int>(value)) {
    found = type.FindValueByNumber(*number);
  }
  return found != nullptr ? std::optional(found->number()) : std::nullopt;
}

template <typename Value>
std::optional<Value> as_is(const JsonScalar& value) {
  const auto* held = std::get_if<Value>(&value);
  return held != nullptr ? std::optional(*held) : std::nullopt;
}

std::optional<std::string> as_bytes(const JsonScalar& value) {
  const auto* text = std::get_if<std::string>(&value);
  std::string bytes;
  const bool read =
      text != nullptr && (pb::Base64Unescape(*text, &bytes) || pb::WebSafeBase64Unescape(*text, &bytes));
  return read ? std::optional(std::move(bytes)) : std::nullopt;
}

bool try_store(pb::Message& message, const Field& field, const JsonScalar& value) {
  using R = pb::Reflection;
  const auto store = [&](auto set, auto add, auto converted) {
    if (!converted) return false;
    (message.GetReflection()->*(field.is_repeated() ? add : set))(&message, &field, std::move(*converted));
    return true;
  };
  switch (field.cpp_type()) {
    case Field::CPPTYPE_DOUBLE:
      return store(&R::SetDouble, &R::AddDouble, as_double(value));
    case Field::CPPTYPE_INT32:
      return store(&R::SetInt32, &R::AddInt32, as_integer<std::int32_t>(value));
    case Field::CPPTYPE_INT64:
      return store(&R::SetInt64, &R::AddInt64, as_integer<std::int64_t>(value));
    case Field::CPPTYPE_UINT32:
      return store(&R::SetUInt32, &R::AddUInt32, as_integer<std::uint32_t>(value));
    case Field::CPPTYPE_UINT64:
      return store(&R::SetUInt64, &R::AddUInt64, as_integer<std::uint64_t>(value));
    case Field::CPPTYPE_BOOL:
      return store(&R::SetBool, &R::AddBool, as_is<bool>(value));
    case Field::CPPTYPE_ENUM:
      return store(&R::SetEnumValue, &R::AddEnumValue, as_enum(*field.enum_type(), value));
    case Field::CPPTYPE_STRING: {
      using Setter = void (R::*)(pb::Message*, const Field*, std::string) const;
      return store(Setter{&R::SetString}, Setter{&R::AddString},
                   field.type() == Field::TYPE_BYTES ? as_bytes(value) : as_is<std::string>(value));
    }
    default:
      return false;
  }
}

template <typename Integer>
std::string describe_integer() {
  using Range = std::numeric_limits<Integer>;
  return fmt::format("a whole number from {} to {}", Range::min(), Range::max());
}

}  // namespace

std::optional<std::string> store_scalar(pb::Message& message, const Field& field, const JsonScalar& value) {
  if (field.cpp_type() == Field::CPPTYPE_DOUBLE && !std::isfinite(as_double(value).value_or(0))) {
    return "is not finite";
  }
  if (try_store(message, field, value)) return std::nullopt;
  return fmt::format("is {}; it must be {}", describe_value(value), describe_type(field));
}

std::string describe_type(const Field& field) {
  switch (field.cpp_type()) {
    case Field::CPPTYPE_INT32:
      return describe_integer<std::int32_t>();
    case Field::CPPTYPE_INT64:
      return describe_integer<std::int64_t>();
    case Field::CPPTYPE_UINT32:
      return describe_integer<std::uint32_t>();
    case Field::CPPTYPE_UINT64:
      return describe_integer<std::uint64_t>();
    case Field::CPPTYPE_BOOL:
      return "true or false";
    case Field::CPPTYPE_ENUM:
      return "one of " + list_enum_words(*field.enum_type());
    case Field::CPPTYPE_STRING:
      return field.type() == Field::TYPE_BYTES ? "base64 in quotes" : "text in quotes";
    case Field::CPPTYPE_MESSAGE:
      return describe_type(*field.message_type());
    default:
      return "a number";
  }
}

std::string describe_type(const pb::Descriptor& type) {
  if (&type == v1::Vec3::descriptor()) return "[x, y, z] or [x, y]";
  if (&type == v1::Quaternion::descriptor()) return "[x, y, z, w]";
  if (&type == v1::Point::descriptor()) return R"([x, y, z], [x, y] or {"position": ...})";
  if (&type == v1::Rail::descriptor()) return R"(an object such as {"points": [...]})";
  return "an object, {...}";
}

std::string describe_value(const JsonScalar& value) {
  return std::visit(
      []<typename Value>(const Value& held) {
        if constexpr (std::is_same_v<Value, std::string>) {
          return in_quotes(held);
        } else {
          return fmt::to_string(held);
        }
      },
      value);
}

}  // namespace camrail
