#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "camrail/wire/api_error.hpp"
#include "server/cli/command.hpp"

namespace camrail::cli {
namespace {

std::string_view trimmed(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

template <typename Number>
std::optional<Number> to_number(std::string_view text) {
  text = trimmed(text);
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || !std::isfinite(number)) return std::nullopt;
  return number;
}

template <typename Number>
std::vector<Number> to_numbers(const std::vector<std::string>& items, const Option& option,
                               std::string_view rule) {
  std::vector<Number> values;
  for (const std::string& item : items) {
    const auto value = to_number<Number>(item);
    if (!value) {
      throw UsageError(fmt::format("entry {} of {} is {}; it must be {}", values.size() + 1, option.name,
                                   in_quotes(item), rule));
    }
    values.push_back(*value);
  }
  return values;
}

}  // namespace

void Arguments::set(const Option& option, std::vector<std::string> values, const std::string& place) {
  values_[option.name] = std::move(values);
  places_[option.name] = place.empty() ? place : place + ": ";
}

std::span<const std::string> Arguments::all(const Option& option) const {
  if (!has(option)) return {};
  return values_.at(option.name);
}

std::optional<std::string> Arguments::text(const Option& option) const {
  if (!has(option)) return std::nullopt;
  return all(option).back();
}

std::optional<std::uint64_t> Arguments::integer(const Option& option, std::uint64_t least,
                                                std::uint64_t most) const {
  if (!has(option)) return std::nullopt;
  const auto value = to_number<std::uint64_t>(*text(option));
  if (value && *value >= least && *value <= most) return value;
  refuse(option, most == std::numeric_limits<std::uint64_t>::max()
                     ? fmt::format("a whole number, {} or more", least)
                     : fmt::format("a whole number from {} to {}", least, most));
}

std::optional<std::int64_t> Arguments::signed_integer(const Option& option, std::int64_t least,
                                                      std::int64_t most) const {
  if (!has(option)) return std::nullopt;
  const auto value = to_number<std::int64_t>(*text(option));
  if (value && *value >= least && *value <= most) return value;
  refuse(option, fmt::format("a whole number from {} to {}", least, most));
}

std::optional<double> Arguments::number(const Option& option) const {
  if (!has(option)) return std::nullopt;
  const auto value = to_number<double>(*text(option));
  if (!value) refuse(option, "a finite number, such as 0.5");
  return value;
}

std::vector<std::string> Arguments::words(const Option& option) const {
  std::vector<std::string> items;
  for (const std::string_view list : all(option)) {
    for (std::size_t start = 0; start <= list.size();) {
      const std::string_view item = list.substr(start, list.find(',', start) - start);
      items.emplace_back(trimmed(item));
      start += item.size() + 1;
    }
  }
  return items;
}

std::vector<std::int64_t> Arguments::integers(const Option& option) const {
  return to_numbers<std::int64_t>(words(option), option, "a whole number, as in 0,24,48");
}

std::vector<double> Arguments::numbers(const Option& option) const {
  return to_numbers<double>(words(option), option, "a finite number, as in 0,2.5,10");
}

std::size_t Arguments::count(std::initializer_list<Option> options) const {
  return std::count_if(options.begin(), options.end(), [&](const Option& option) { return has(option); });
}

std::string_view Arguments::choice(const Option& option,
                                   std::initializer_list<std::string_view> words) const {
  if (!has(option)) return *words.begin();
  const auto* found = std::find(words.begin(), words.end(), *text(option));
  if (found == words.end()) refuse(option, fmt::format("one of {}", fmt::join(words, ", ")));
  return *found;
}

void Arguments::refuse(const Option& option, std::string_view rule) const {
  throw UsageError(fmt::format("{}{} is {}; it must be {}", places_.at(option.name), option.name,
                               in_quotes(*text(option)), rule));
}

}  // namespace camrail::cli
