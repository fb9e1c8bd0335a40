#include "server/formats/import/fbx_record.hpp"

#include <zlib.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/wire/api_error.hpp"
#include "server/formats/import/little_endian.hpp"
#include "server/formats/import/text.hpp"

namespace camrail::importing {
namespace {

constexpr std::string_view kFbxBlanks = " \t\r\n";

/// Past the string or the comment that starts at `at`, or else past that one byte.
std::size_t after_fbx_token(std::string_view text, std::size_t at) {
  if (text[at] == '"') return std::min(text.find('"', at + 1), text.size() - 1) + 1;
  if (text[at] != ';') return at + 1;
  return std::find_if(&text[at], text.end(), [](char c) { return c == '\n' || c == '\r'; }) - text.begin();
}

void skip_fbx_blanks(std::string_view& rest) {
  while (!rest.empty() && (rest.front() == ';' || kFbxBlanks.find(rest.front()) != std::string_view::npos))
    rest.remove_prefix(after_fbx_token(rest, 0));
}

/// Values end with their line, unless a comma carries them on.
std::size_t length_of_values(std::string_view text) {
  char last = 0;
  std::size_t at = 0;
  for (; at < text.size() && text[at] != '{' && text[at] != '}'; at = after_fbx_token(text, at)) {
    if (text[at] == '\n' || text[at] == '\r') {
      std::string_view next = text.substr(at);
      skip_fbx_blanks(next);
      if (last != ',' && !next.starts_with(',') && !next.starts_with('{')) break;
      at = text.size() - next.size() - 1;
    } else if (text[at] != ' ' && text[at] != '\t' && text[at] != ';') {
      last = text[at];
    }
  }
  return at;
}

/// Takes one off the front of `rest`, with its comma.
std::string_view take_text_value(std::string_view& rest) {
  skip_fbx_blanks(rest);
  if (rest.empty()) return rest;
  const bool quoted = rest.front() == '"';
  const std::string_view value =
      rest.substr(0, quoted ? after_fbx_token(rest, 0) : rest.find_first_of(", \t\r\n;"));
  rest.remove_prefix(value.size());
  skip_fbx_blanks(rest);
  if (rest.starts_with(',')) rest.remove_prefix(1);
  return quoted ? value.substr(1, value.size() - 2) : value;
}

/// 0 for a type that is no number.
std::size_t size_of_number(char type) {
  if (type == 'C' || type == 'B') return 1;
  if (type == 'Y') return 2;
  if (type == 'I' || type == 'F') return 4;
  return type == 'L' || type == 'D' ? 8 : 0;
}

FbxValue number_in(char type, std::string_view value) {
  const char* const bytes = value.data();
  if (type == 'F') return {load<float>(bytes)};
  if (type == 'D') return {load<double>(bytes)};
  std::int64_t whole = load<std::uint8_t>(bytes);
  if (type == 'Y') whole = load<std::int16_t>(bytes);
  if (type == 'I') whole = load<std::int32_t>(bytes);
  if (type == 'L') whole = load<std::int64_t>(bytes);
  return {static_cast<double>(whole), whole};
}

}  // namespace

FbxRecord::FbxRecord(std::string_view file) : file_(file), name_(file.substr(0, 0)), children_(file) {
  constexpr std::size_t kVersionAt = 23;
  constexpr std::uint32_t kFirstWideVersion = 7500;
  if (!file.starts_with("Kaydara FBX Binary")) return;
  offset_bytes_ = 4;
  take_bytes(children_, kVersionAt);
  if (load<std::uint32_t>(take_bytes(children_, 4).data()) >= kFirstWideVersion) offset_bytes_ = 8;
}

void FbxRecord::refuse_here(std::string_view fault) const {
  const std::size_t place = is_text() ? line_of(file_, name_) : name_.data() - file_.data();
  refuse("{} {}: {} {}", is_text() ? "line" : "byte", place, name_.empty() ? "the file" : in_quotes(name_),
         fault);
}

std::string_view FbxRecord::take_bytes(std::string_view& rest, std::uint64_t count) const {
  if (count > rest.size()) refuse_here("is cut short");
  const std::string_view taken = rest.substr(0, count);
  rest.remove_prefix(count);
  return taken;
}

std::optional<FbxRecord> FbxRecord::take_binary(std::string_view& rest) const {
  if (rest.empty()) return std::nullopt;
  FbxRecord record = *this;
  const auto take_offset = [&] {
    const char* bytes = take_bytes(rest, offset_bytes_).data();
    return offset_bytes_ == 4 ? load<std::uint32_t>(bytes) : load<std::uint64_t>(bytes);
  };
  const std::uint64_t end = take_offset();
  if (end == 0) return std::nullopt;
  take_offset();
  const std::uint64_t value_bytes = take_offset();
  record.name_ = take_bytes(rest, load<std::uint8_t>(take_bytes(rest, 1).data()));
  record.values_ = record.take_bytes(rest, value_bytes);
  const auto here = static_cast<std::uint64_t>(rest.data() - file_.data());
  if (end < here) record.refuse_here("ends before it starts");
  record.children_ = record.take_bytes(rest, end - here);
  return record;
}

std::optional<FbxRecord> FbxRecord::take_text(std::string_view& rest) const {
  skip_fbx_blanks(rest);
  if (rest.empty()) return std::nullopt;
  FbxRecord record = *this;
  record.name_ = rest.substr(0, rest.find_first_of(":{}\" \t\r\n"));
  rest.remove_prefix(record.name_.size());
  if (!rest.starts_with(':')) record.refuse_here("is no FBX record, which is a name and a colon");
  rest.remove_prefix(1);
  record.values_ = take_bytes(rest, length_of_values(rest));
  record.children_ = {};
  if (!rest.starts_with('{')) return record;
  std::size_t at = 1;
  for (std::size_t depth = 1; depth > 0; at = after_fbx_token(rest, at)) {
    if (at == rest.size()) record.refuse_here("is cut short");
    if (rest[at] == '{') ++depth;
    if (rest[at] == '}') --depth;
  }
  record.children_ = take_bytes(rest, at).substr(1, at - 2);
  return record;
}

void FbxRecord::for_each_child(const std::function<void(const FbxRecord&)>& visit) const {
  std::string_view rest = children_;
  while (const auto record = is_text() ? take_text(rest) : take_binary(rest)) {
    checkpoint();
    visit(*record);
  }
}

FbxRecord FbxRecord::child(std::string_view name) const {
  std::string_view rest = children_;
  while (const auto record = is_text() ? take_text(rest) : take_binary(rest)) {
    if (record->name_ == name) return *record;
  }
  FbxRecord none = *this;
  none.values_ = none.children_ = {};
  return none;
}

FbxValue FbxRecord::take_binary_value(std::string_view& rest) const {
  const char type = take_bytes(rest, 1).front();
  if (type == 'S' || type == 'R')
    return {.text = take_bytes(rest, load<std::uint32_t>(take_bytes(rest, 4).data()))};
  if (size_of_number(type) == 0) refuse_here("has a value of an unexpected type");
  return number_in(type, take_bytes(rest, size_of_number(type)));
}

std::array<FbxValue, 8> FbxRecord::values() const {
  std::array<FbxValue, 8> all{};
  std::string_view rest = values_;
  for (FbxValue& value : all) {
    if (rest.empty()) break;
    if (is_text()) {
      value.text = take_text_value(rest);
      value.number = parse_number(value.text).value_or(NAN);
      std::from_chars(value.text.begin(), value.text.end(), value.whole);
    } else {
      value = take_binary_value(rest);
    }
  }
  return all;
}

std::vector<double> FbxRecord::binary_numbers(const Reading& reading) const {
  std::string_view rest = values_;
  const auto type = static_cast<char>(take_bytes(rest, 1).front() - 'a' + 'A');
  const std::size_t size = size_of_number(type);
  const auto take_count = [&] { return load<std::uint32_t>(take_bytes(rest, 4).data()); };
  if (size == 0) refuse_here("is no array");
  const std::size_t count = take_count();
  const bool deflated = take_count() != 0;
  std::string_view bytes = take_bytes(rest, take_count());
  // Deflate does no better.
  constexpr std::size_t kMostInflation = 1032;
  if (count * size > bytes.size() * (deflated ? kMostInflation : 1))
    refuse_here("has fewer numbers than it says");
  reading.count_keyed(count);
  std::string inflated;
  if (deflated && count > 0) {
    inflated.resize(count * size);
    uLongf length = inflated.size();
    const int result = uncompress(reinterpret_cast<Bytef*>(inflated.data()), &length,
                                  reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
    if (result != Z_OK || length != inflated.size())
      refuse_here(fmt::format("does not inflate to the {} numbers that it says", count));
    bytes = inflated;
  }
  std::vector<double> all(count);
  for (std::size_t i = 0; i < count; ++i) all[i] = number_in(type, bytes.substr(i * size, size)).number;
  return all;
}

std::vector<double> FbxRecord::numbers(const Reading& reading) const {
  if (values_.empty()) return {};
  if (!is_text()) return binary_numbers(reading);
  std::vector<double> all;
  std::string_view rest = child("a").values_;
  for (skip_fbx_blanks(rest); !rest.empty(); skip_fbx_blanks(rest)) {
    const std::string_view text = take_text_value(rest);
    const std::optional<double> number = parse_number(text);
    if (!number) refuse_here(fmt::format("has {}, which is not a finite number", in_quotes(text)));
    reading.count_keyed(1);
    all.push_back(*number);
  }
  return all;
}

}  // namespace camrail::importing
