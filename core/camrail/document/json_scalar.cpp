#include "camrail/document/json_scalar.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <boost/beast/core/detail/base64.hpp>
#include <charconv>
#include <cmath>
#include <limits>
#include <type_traits>
#include <utility>

#include "camrail/document/json_words.hpp"
#include "camrail/document/refusal.hpp"

namespace camrail {
namespace {

using schema::Field;
using schema::Kind;

template <typename Number>
std::optional<Number> from_text(const std::string& text) {
  Number number{};
  const char* const end = text.data() + text.size();
  const auto whole = [&](auto read) {
    return read.ec == std::errc() && read.ptr == end ? std::optional(number) : std::nullopt;
  };
  // Not every standard library reads a double.
  if constexpr (std::is_same_v<Number, double>) {
    return whole(fast_float::from_chars(text.data(), end, number));
  } else {
    return whole(std::from_chars(text.data(), end, number));
  }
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

std::optional<int> as_enum(const schema::Enum& type, const JsonScalar& value) {
  const schema::EnumValue* found = nullptr;
  if (const auto* word = std::get_if<std::string>(&value)) {
    found = find_enum_value(type, *word);
  } else if (const auto number = as_integer<int>(value)) {
    found = find_enum_value(type, *number);
  }
  return found != nullptr ? std::optional(found->number) : std::nullopt;
}

template <typename Value>
std::optional<Value> as_is(const JsonScalar& value) {
  const auto* held = std::get_if<Value>(&value);
  return held != nullptr ? std::optional(*held) : std::nullopt;
}

/// Either alphabet, with or without padding.
std::optional<std::string> as_bytes(const JsonScalar& value) {
  std::optional<std::string> text = as_is<std::string>(value);
  if (!text) return std::nullopt;
  std::erase_if(*text, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
  std::replace(text->begin(), text->end(), '-', '+');
  std::replace(text->begin(), text->end(), '_', '/');
  text->resize(text->find_last_not_of('=') + 1);
  std::string bytes(text->size(), '\0');
  const auto [written, read] = boost::beast::detail::base64::decode(bytes.data(), text->data(), text->size());
  bytes.resize(written);
  return read == text->size() && read % 4 != 1 ? std::optional(std::move(bytes)) : std::nullopt;
}

bool try_store(Encoder& message, const Field& field, const JsonScalar& value) {
  const auto store = [&](auto add, const auto& converted) {
    if (converted) (message.*add)(field.number, *converted);
    return converted.has_value();
  };
  switch (field.kind) {
    case Kind::kDouble:
      return store(&Encoder::real, as_double(value));
    case Kind::kInt32:
      return store(&Encoder::integer, as_integer<std::int32_t>(value));
    case Kind::kSint32:
      return store(&Encoder::zigzag, as_integer<std::int32_t>(value));
    case Kind::kInt64:
      return store(&Encoder::integer, as_integer<std::int64_t>(value));
    case Kind::kUint32:
      return store(&Encoder::natural, as_integer<std::uint32_t>(value));
    case Kind::kUint64:
      return store(&Encoder::natural, as_integer<std::uint64_t>(value));
    case Kind::kBool:
      return store(&Encoder::natural, as_is<bool>(value));
    case Kind::kEnum:
      return store(&Encoder::integer, as_enum(*field.words, value));
    case Kind::kString:
      return store(&Encoder::text, as_is<std::string>(value));
    case Kind::kBytes:
      return store(&Encoder::text, as_bytes(value));
    case Kind::kMessage:
      break;
  }
  return false;
}

template <typename Integer>
std::string describe_integer() {
  using Range = std::numeric_limits<Integer>;
  return fmt::format("a whole number from {} to {}", Range::min(), Range::max());
}

}  // namespace

std::optional<std::string> store_scalar(Encoder& message, const Field& field, const JsonScalar& value) {
  if (field.kind == Kind::kDouble && !std::isfinite(as_double(value).value_or(0))) {
    return "is not finite";
  }
  if (try_store(message, field, value)) return std::nullopt;
  return fmt::format("is {}; it must be {}", describe_value(value), describe_type(field));
}

std::string describe_type(const Field& field) {
  switch (field.kind) {
    case Kind::kInt32:
    case Kind::kSint32:
      return describe_integer<std::int32_t>();
    case Kind::kInt64:
      return describe_integer<std::int64_t>();
    case Kind::kUint32:
      return describe_integer<std::uint32_t>();
    case Kind::kUint64:
      return describe_integer<std::uint64_t>();
    case Kind::kBool:
      return "true or false";
    case Kind::kEnum:
      return "one of " + list_enum_words(*field.words);
    case Kind::kString:
      return "text in quotes";
    case Kind::kBytes:
      return "base64 in quotes";
    case Kind::kMessage:
      return describe_type(*field.message);
    default:
      return "a number";
  }
}

std::string describe_type(const schema::Type& type) {
  if (&type == &schema::Vec3::kTable) return "[x, y, z] or [x, y]";
  if (&type == &schema::Quaternion::kTable) return "[x, y, z, w]";
  if (&type == &schema::Point::kTable) return R"([x, y, z], [x, y] or {"position": ...})";
  if (&type == &schema::Rail::kTable) return R"(an object such as {"points": [...]})";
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
