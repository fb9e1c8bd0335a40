// JSON's syntax, which is nlohmann's job. What it means is `JsonBuilder`'s.

#include <fmt/format.h>

#include <algorithm>
#include <boost/iterator/iterator_adaptor.hpp>
#include <nlohmann/json.hpp>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/document/json.hpp"
#include "camrail/document/json_builder.hpp"
#include "camrail/rail/invalid_input.hpp"

namespace camrail {
namespace {

using Json = nlohmann::json;

/// nlohmann keeps all that it has read since the last string or number, and at an error copies that
/// several times over, at up to 8 bytes for each.
constexpr std::ptrdiff_t kMaxGapBytes = std::ptrdiff_t{4} << 20U;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view kBlanks = " \t\r\n";

/// As an editor counts: from 1, in characters.
std::string line_and_column(std::string_view text, std::size_t offset) {
  const std::string_view before = text.substr(0, offset);
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  const auto starts_character = [](char c) { return (static_cast<unsigned char>(c) & 0xC0U) != 0x80U; };
  return fmt::format("line {}, column {}", std::count(before.begin(), before.end(), '\n') + 1,
                     std::count_if(line.begin(), line.end(), starts_character) + 1);
}

/// nlohmann's account of a syntax error, without its quotation of the input, which may be any bytes.
std::string_view library_cause(std::string_view what) {
  what = what.substr(0, what.find("; last read"));
  const std::size_t dash = what.find(" - ");
  return dash == std::string_view::npos ? what : what.substr(dash + 3);
}

/// The cause of a syntax error at the byte `offset`; the slips that people make most get plainer words.
std::string_view syntax_cause(std::string_view text, std::size_t offset, std::string_view what) {
  const std::string_view rest = text.substr(offset);
  const std::string_view cause = library_cause(what);
  if (cause.find("UTF-8") != std::string_view::npos) return "the text is not UTF-8; save it as UTF-8";
  if (text.find_first_not_of(kBlanks) == std::string_view::npos) return "the text is empty";
  if (rest.empty() || cause.starts_with("invalid string")) return cause;
  if (rest.starts_with("NaN") || rest.starts_with("Infinity")) return "the number is not finite";
  if (rest.starts_with('\'') || rest.starts_with("“")) return "keys and text go in straight double quotes";
  if (rest.starts_with('#')) return "a comment starts with //";
  const std::size_t previous = text.substr(0, offset).find_last_not_of(kBlanks);
  if ((rest[0] == ']' || rest[0] == '}') && previous != std::string_view::npos && text[previous] == ',') {
    return "remove the comma before this bracket";
  }
  if (cause != "invalid literal") return cause;
  return "unexpected character; keys and words go in double quotes, and numbers look like 0.5";
}

/// The receiver of nlohmann's events.
class Events {
 public:
  Events(std::string_view text, JsonBuilder& builder) : text_(text), builder_(builder) {}

  bool null() {
    builder_.null();
    return true;
  }
  bool boolean(bool value) { return scalar(value); }
  bool number_integer(std::int64_t value) { return number(value); }
  bool number_unsigned(std::uint64_t value) { return number(value); }
  bool number_float(double value, const std::string& /*text*/) { return number(value); }
  bool string(std::string& value) {
    gap_bytes_ = 0;
    return scalar(std::move(value));
  }
  bool binary(Json::binary_t& /*value*/) { builder_.refuse("is not JSON"); }

  bool start_object(std::size_t /*size*/) {
    builder_.start_object();
    return true;
  }
  bool key(const std::string& key) {
    gap_bytes_ = 0;
    builder_.key(key);
    return true;
  }
  bool start_array(std::size_t /*size*/) {
    builder_.start_array();
    return true;
  }
  bool end_array() {
    builder_.end();
    return true;
  }
  bool end_object() { return end_array(); }

  bool parse_error(std::size_t bytes_read, const std::string& /*token*/, const Json::exception& error) {
    constexpr int kNumberOverflow = 406;
    if (error.id == kNumberOverflow) builder_.refuse("is not finite");
    const std::size_t offset = std::clamp<std::size_t>(bytes_read, 1, text_.size() + 1) - 1;
    refuse_syntax(offset, syntax_cause(text_, offset, error.what()));
  }

  void pass_byte(const char* byte) {
    if (++gap_bytes_ <= kMaxGapBytes) return;
    refuse_syntax(byte - text_.data(),
                  fmt::format("a value, with the blanks and comments after it, is over the limit of {} bytes",
                              kMaxGapBytes));
  }

 private:
  bool scalar(const JsonScalar& value) {
    builder_.scalar(value);
    return true;
  }

  bool number(const JsonScalar& value) {
    gap_bytes_ = 0;
    return scalar(value);
  }

  [[noreturn]] void refuse_syntax(std::size_t offset, std::string_view cause) const {
    const std::string path = builder_.path();
    throw InvalidInput(path, fmt::format("{}is not valid JSON at {}: {}", path.empty() ? "this " : "",
                                         line_and_column(text_, offset), cause));
  }

  std::string_view text_;
  JsonBuilder& builder_;
  std::ptrdiff_t gap_bytes_ = 0;
};

/// Tells `Events` of each byte that the parser takes.
class Cursor
    : public boost::iterator_adaptor<Cursor, const char*, char, std::forward_iterator_tag, const char&> {
 public:
  Cursor(const char* byte, Events& events) : iterator_adaptor(byte), events_(&events) {}

 private:
  friend class boost::iterator_core_access;
  void increment() { events_->pass_byte(base_reference()++); }

  Events* events_;
};

}  // namespace

std::string json_to_wire(std::string_view text, const schema::Type& type, const Limits& limits,
                         std::string* so_far) {
  if (text.size() > limits.json_bytes) {
    throw InvalidInput("", fmt::format("the text is over the limit of {} bytes{}", limits.json_bytes,
                                       limits.flag("--max-json-bytes")));
  }
  // nlohmann would take a zero byte for the end, and ignore the rest.
  if (text.find('\0') != std::string_view::npos) {
    throw InvalidInput("",
                       "this is not UTF-8 text, as it holds zero bytes; if it is UTF-16, save it as UTF-8");
  }
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  // nlohmann's copies of the longest value.
  checkpoint(4 * std::min<std::size_t>(text.size(), kMaxGapBytes));
  JsonBuilder builder(type, std::max(limits.points_per_rail, limits.playheads_per_request),
                      limits.flag("--max-points"));
  Events events(text, builder);
  try {
    const char* const start = text.data();
    Json::sax_parse(Cursor(start, events), Cursor(start + text.size(), events), &events,
                    Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
  } catch (const std::exception&) {
    if (so_far != nullptr) *so_far = builder.take();
    throw;
  }
  return builder.take();
}

}  // namespace camrail
