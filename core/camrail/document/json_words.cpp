#include "camrail/document/json_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace camrail {
namespace {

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
std::string_view without_prefix(const schema::Enum& type, const schema::EnumValue& value) {
  return value.name.substr(type.values[0].name.rfind('_') + 1);
}

/// Whether `key` is `name`, or its lowerCamel form.
bool spells(std::string_view key, std::string_view name) {
  if (key == name) return true;
  for (std::size_t i = 0; i < name.size(); ++i, key.remove_prefix(1)) {
    const bool starts_word = name[i] == '_';
    if (starts_word) ++i;
    const bool capital = starts_word && name[i] >= 'a';
    if (!key.starts_with(static_cast<char>(capital ? name[i] - 'a' + 'A' : name[i]))) return false;
  }
  return key.empty();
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

std::string enum_word(const schema::Enum& type, int number) {
  const schema::EnumValue* value = find_enum_value(type, number);
  if (value == nullptr) return std::to_string(number);
  const std::string_view bare = without_prefix(type, *value);
  // "in" and "out" say nothing alone.
  const bool keeps_prefix =
      &type == &schema::Ease::kWords && (bare.starts_with("IN") || bare.starts_with("OUT"));
  return lower_case(keeps_prefix ? value->name : bare);
}

const schema::EnumValue* find_enum_value(const schema::Enum& type, int number) {
  for (const schema::EnumValue& value : type.values) {
    if (value.number == number) return &value;
  }
  return nullptr;
}

const schema::EnumValue* find_enum_value(const schema::Enum& type, std::string_view word) {
  const std::string wanted = folded(word);
  for (const schema::EnumValue& value : type.values) {
    if (wanted == folded(without_prefix(type, value)) || wanted == folded(value.name)) return &value;
  }
  return nullptr;
}

std::string list_enum_words(const schema::Enum& type) {
  std::vector<std::string> words;
  for (const schema::EnumValue& value : type.values) {
    if (without_prefix(type, value) != "UNSPECIFIED") words.push_back(enum_word(type, value.number));
  }
  return fmt::to_string(fmt::join(words, ", "));
}

const schema::Field* find_field(const schema::Type& type, std::string_view key) {
  for (const schema::Field& field : type.fields) {
    if (spells(key, field.name)) return &field;
  }
  return nullptr;
}

std::string suggest_key(const schema::Type& type, std::string_view key) {
  constexpr std::size_t kLongestCompared = 64;
  const std::string typed = lower_case(key.substr(0, kLongestCompared));
  std::vector<std::string_view> names;
  std::string_view nearest;
  // Near is one slip, or up to one in four letters.
  std::size_t least = std::max<std::size_t>(typed.size() / 4, 1) + 1;
  for (const schema::Field& field : type.fields) {
    const std::string_view name = names.emplace_back(field.name);
    const bool lacks_unit = name.starts_with(typed + "_");
    const bool jumbled = std::is_permutation(typed.begin(), typed.end(), name.begin(), name.end());
    const std::size_t distance = lacks_unit || jumbled ? 1 : edit_distance(typed, name);
    if (distance < least) {
      least = distance;
      nearest = name;
    }
  }
  if (!nearest.empty()) return fmt::format("did you mean \"{}\"?", nearest);
  return names.empty() ? "none belongs here" : fmt::format("the keys here are {}", fmt::join(names, ", "));
}

bool is_tuple(const schema::Type& type) {
  return &type == &schema::Vec3::kTable || &type == &schema::Quaternion::kTable;
}

}  // namespace camrail
