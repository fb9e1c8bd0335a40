#include "camrail/wire/json_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "camrail/v1/rail.pb.h"

namespace camrail {
namespace {

namespace pb = google::protobuf;

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

/// What all spellings of a word have in common.
std::string folded(std::string_view word) {
  std::string letters = lower_case(word);
  std::erase_if(letters, [](char c) { return c == '_' || c == '-'; });
  return letters;
}

/// Each enum's first value is its prefix and one word, as in `FRAME_KIND_UNSPECIFIED`.
std::string_view without_prefix(const pb::EnumValueDescriptor& value) {
  return std::string_view(value.name()).substr(value.type()->value(0)->name().rfind('_') + 1);
}

/// Levenshtein's.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string enum_word(const pb::EnumValueDescriptor& value) {
  const std::string_view bare = without_prefix(value);
  // "in" and "out" say nothing alone.
  const bool keeps_prefix =
      value.type() == v1::Ease_descriptor() && (bare.starts_with("IN") || bare.starts_with("OUT"));
  return lower_case(keeps_prefix ? std::string_view(value.name()) : bare);
}

std::string enum_word(const pb::EnumDescriptor& type, int number) {
  const pb::EnumValueDescriptor* value = type.FindValueByNumber(number);
  return value != nullptr ? enum_word(*value) : std::to_string(number);
}

const pb::EnumValueDescriptor* find_enum_value(const pb::EnumDescriptor& type, std::string_view word) {
  const std::string wanted = folded(word);
  for (int i = 0; i < type.value_count(); ++i) {
    const pb::EnumValueDescriptor* value = type.value(i);
    if (wanted == folded(without_prefix(*value)) || wanted == folded(value->name())) return value;
  }
  return nullptr;
}

std::string list_enum_words(const pb::EnumDescriptor& type) {
  std::vector<std::string> words;
  for (int i = 0; i < type.value_count(); ++i) {
    if (without_prefix(*type.value(i)) != "UNSPECIFIED") words.push_back(enum_word(*type.value(i)));
  }
  return fmt::to_string(fmt::join(words, ", "));
}

const pb::FieldDescriptor* find_field(const pb::Descriptor& type, const std::string& key) {
  const pb::FieldDescriptor* field = type.FindFieldByName(key);
  return field != nullptr ? field : type.FindFieldByCamelcaseName(key);
}

std::string suggest_key(const pb::Descriptor& type, std::string_view key) {
  constexpr std::size_t kLongestCompared = 64;
  const std::string typed = lower_case(key.substr(0, kLongestCompared));
  std::vector<std::string_view> names;
  std::string_view nearest;
  // Near is up to one slip in three letters.
  std::size_t least = (typed.size() + 1) / 3 + 1;
  for (int i = 0; i < type.field_count(); ++i) {
    const std::string_view name = names.emplace_back(type.field(i)->name());
    const bool lacks_unit = name.starts_with(typed + "_");
    const std::size_t distance = lacks_unit ? 1 : edit_distance(typed, name);
    if (distance < least) {
      least = distance;
      nearest = name;
    }
  }
  if (!nearest.empty()) return fmt::format("did you mean \"{}\"?", nearest);
  return names.empty() ? "none belongs here" : fmt::format("the keys here are {}", fmt::join(names, ", "));
}

bool is_tuple(const pb::Descriptor& type) {
  return &type == v1::Vec3::descriptor() || &type == v1::Quaternion::descriptor();
}

}  // namespace camrail
