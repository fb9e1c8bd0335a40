#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <boost/beast/core/detail/base64.hpp>
#include <boost/locale/utf.hpp>
#include <cmath>
#include <iterator>
#include <protozero/pbf_reader.hpp>
#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/document/fields.hpp"
#include "camrail/document/json.hpp"
#include "camrail/document/json_words.hpp"

namespace camrail {
namespace {

struct Place {
  /// Of indentation.
  int depth = 0;
  /// Within what a person wrote, where a zero means "unset".
  bool authored = false;
};

bool is_set(const Fields& message, const schema::Field& field) {
  if (!message.has(field.number)) return false;
  if (field.count != schema::Count::kOne) return true;
  const WireValue value = message.value(field.number);
  return value.natural != 0 || value.real != 0 || std::signbit(value.real) || !value.bytes.empty();
}

/// Whether a list with entries lies anywhere within.
bool holds_list(const Fields& message, const schema::Type& type) {
  return std::any_of(type.fields.begin(), type.fields.end(), [&](const schema::Field& field) {
    if (!message.has(field.number)) return false;
    return field.count == schema::Count::kList ||
           (field.message != nullptr && holds_list(message.message(field.number), *field.message));
  });
}

bool is_bare_point(const Fields& message, const schema::Type& type) {
  return &type == &schema::Point::kTable &&
         std::all_of(type.fields.begin(), type.fields.end(), [&](const schema::Field& field) {
           return is_set(message, field) == (field.number == schema::Point::kPosition);
         });
}

class Writer {
 public:
  explicit Writer(JsonStyle style)
      : indented_(style == JsonStyle::kIndented), plain_(style == JsonStyle::kPlain) {}

  std::string take() { return std::move(text_); }

  void write_message(const Fields& message, const schema::Type& type, Place place) {
    if (is_tuple(type)) return write_tuple(message, type);
    if (!plain_ && is_bare_point(message, type))
      return write_tuple(message.message(schema::Point::kPosition), schema::Vec3::kTable);
    place.authored = place.authored || &type == &schema::Rail::kTable || &type == &schema::Sequence::kTable;
    Items items = open('{', indented_ && (place.depth == 0 || holds_list(message, type)), place);
    for (const schema::Field& field : type.fields) {
      if ((place.authored || field.count == schema::Count::kOptional) && !is_set(message, field)) continue;
      next(items);
      text_.append("\"").append(field.name).append(indented_ ? "\": " : "\":");
      write_field(message, field, items.inner);
    }
    close('}', items);
  }

 private:
  struct Items {
    /// Each item has a line.
    bool broken;
    Place inner;
    bool any = false;
  };

  Items open(char bracket, bool broken, Place place) {
    text_ += bracket;
    return {broken, {place.depth + 1, place.authored}};
  }

  void next(Items& items) {
    declare(0);
    if (std::exchange(items.any, true)) text_ += indented_ && !items.broken ? ", " : ",";
    if (items.broken) start_line(items.inner.depth);
  }

  void close(char bracket, const Items& items) {
    if (items.broken && items.any) start_line(items.inner.depth - 1);
    text_ += bracket;
  }

  void start_line(int depth) { text_.append("\n").append(2 * static_cast<std::size_t>(depth), ' '); }

  void write_tuple(const Fields& tuple, const schema::Type& type) {
    Items items = open('[', false, {});
    for (const schema::Field& field : type.fields) {
      next(items);
      write_double(tuple.real(field.number));
    }
    close(']', items);
  }

  void write_field(const Fields& message, const schema::Field& field, Place place) {
    if (field.count != schema::Count::kList)
      return write_value(message.has(field.number) ? message.value(field.number) : WireValue{}, field, place);
    Items items = open('[', indented_, place);
    message.each(field.number, [&](const WireValue& entry) {
      if (field.kind == schema::Kind::kDouble && entry.form == WireValue::kDelimited)
        return write_packed(entry.bytes, items);
      next(items);
      write_value(entry, field, items.inner);
    });
    close(']', items);
  }

  void write_packed(std::string_view doubles, Items& items) {
    for (; doubles.size() >= sizeof(double); doubles.remove_prefix(sizeof(double))) {
      next(items);
      write_double(*protozero::const_fixed_iterator<double>(&doubles.front()));
    }
  }

  void write_value(const WireValue& value, const schema::Field& field, Place place) {
    const auto narrow = static_cast<std::uint32_t>(value.natural);
    switch (field.kind) {
      case schema::Kind::kDouble:
        return write_double(value.real);
      case schema::Kind::kInt32:
        return write(fmt::to_string(static_cast<std::int32_t>(narrow)));
      case schema::Kind::kSint32:
        return write(fmt::to_string(protozero::decode_zigzag32(narrow)));
      case schema::Kind::kUint32:
        return write(fmt::to_string(narrow));
      case schema::Kind::kInt64:
        return write(fmt::to_string(static_cast<std::int64_t>(value.natural)), /*quoted=*/!plain_);
      case schema::Kind::kUint64:
        return write(fmt::to_string(value.natural), /*quoted=*/!plain_);
      case schema::Kind::kBool:
        return write(value.natural != 0 ? "true" : "false");
      case schema::Kind::kString:
        return write(json_string(value.bytes));
      case schema::Kind::kBytes:
        return write_base64(value.bytes);
      case schema::Kind::kEnum:
        return write(enum_word(*field.words, static_cast<int>(narrow)),
                     /*quoted=*/find_enum_value(*field.words, static_cast<int>(narrow)) != nullptr);
      case schema::Kind::kMessage:
        return write_message(Fields(value.bytes), *field.message, place);
    }
  }

  void write_base64(std::string_view bytes) {
    namespace base64 = boost::beast::detail::base64;
    declare(3 * bytes.size());
    std::string digits(base64::encoded_size(bytes.size()), '\0');
    base64::encode(digits.data(), bytes.data(), bytes.size());
    write(digits, /*quoted=*/true);
  }

  void write_double(double value) {
    if (std::isnan(value)) return write(R"("NaN")");
    if (std::isinf(value)) return write(value > 0 ? R"("Infinity")" : R"("-Infinity")");
    // "-0" would read back as the integer 0.
    if (value == 0 && std::signbit(value)) return write("-0.0");
    fmt::format_to(std::back_inserter(text_), FMT_COMPILE("{}"), value);
  }

  void write(std::string_view text, bool quoted = false) {
    text_.append(quoted ? "\"" : "").append(text).append(quoted ? "\"" : "");
  }

  /// Keeps ahead of the text, which is copied as it grows.
  void declare(std::size_t more_bytes) {
    constexpr std::size_t kStepBytes = 4096;
    const std::size_t needed_bytes = 2 * text_.size() + more_bytes;
    if (needed_bytes > declared_bytes_) {
      checkpoint(needed_bytes + kStepBytes - std::exchange(declared_bytes_, needed_bytes + kStepBytes));
    }
  }

  bool indented_;
  bool plain_;
  std::string text_;
  std::size_t declared_bytes_ = 0;
};

}  // namespace

std::string wire_to_json(std::string_view bytes, const schema::Type& type, JsonStyle style) {
  Writer writer(style);
  writer.write_message(Fields(bytes), type, {});
  return writer.take();
}

std::string json_string(std::string_view text) {
  namespace utf = boost::locale::utf;
  constexpr std::string_view kSpecial = "\"\\\b\f\n\r\t";
  constexpr std::string_view kEscapes = "\"\\bfnrt";
  std::string json = "\"";
  while (!text.empty()) {
    const char* end = text.data();
    const utf::code_point c = utf::utf_traits<char>::decode(end, text.data() + text.size());
    const std::size_t size = utf::is_valid_codepoint(c) ? end - text.data() : 1;
    if (!utf::is_valid_codepoint(c)) {
      json += "\xEF\xBF\xBD";
    } else if (const std::size_t special = kSpecial.find(text[0]); special != std::string_view::npos) {
      json.append("\\").append(1, kEscapes[special]);
    } else if (c < 0x20 || (c >= 0x7F && c <= 0x9F)) {
      // JSON lets the higher of these stand, but a terminal would obey them.
      json += fmt::format("\\u{:04x}", c);
    } else {
      json += text.substr(0, size);
    }
    text.remove_prefix(size);
  }
  return json + '"';
}

}  // namespace camrail
