#include "server/formats/import/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace camrail::importing {
namespace {

bool all_digits(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

/// Whether `text` is a whole number with `mark` between its thousands.
bool grouped(std::string_view text, char mark) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::size_t first = text.find(mark);
  if (first == 0 || first > 3 || text.front() == '0' || !all_digits(text.substr(0, first))) return false;
  for (text.remove_prefix(first); !text.empty(); text.remove_prefix(4)) {
    if (text.size() < 4 || text.front() != mark || !all_digits(text.substr(1, 3))) return false;
  }
  return true;
}

}  // namespace

std::optional<std::string_view> Lines::next() {
  if (rest_.empty()) return std::nullopt;
  const auto* end = std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; });
  const std::string_view line(rest_.begin(), end);
  rest_.remove_prefix(line.size());
  if (rest_.starts_with('\r')) rest_.remove_prefix(1);
  if (rest_.starts_with('\n')) rest_.remove_prefix(1);
  ++number_;
  return line;
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view kMark = "\ufeff";
  return text.substr(text.starts_with(kMark) ? kMark.size() : 0);
}

std::size_t line_of(std::string_view text, std::string_view part) {
  Lines lines(text.substr(0, part.data() - text.data() + 1));
  while (lines.next()) continue;
  return lines.number();
}

std::string_view trimmed(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : {" ", "\t", "\u00a0"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::vector<std::string_view> words_of(std::string_view line) {
  line = line.substr(0, line.find('#'));
  std::vector<std::string_view> words;
  while (!(line = trimmed(line)).empty()) {
    const auto* end = std::ranges::find_if(line, [](char c) { return c == ' ' || c == '\t'; });
    const std::string_view word(line.begin(), end);
    words.push_back(trimmed(word));
    line.remove_prefix(word.size());
  }
  return words;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::optional<double> parse_number(std::string_view text) {
  double sign = 1;
  for (const std::string_view prefix : {"+", "-", "\u2212"}) {
    if (!text.starts_with(prefix)) continue;
    sign = prefix == "+" ? 1 : -1;
    text.remove_prefix(prefix.size());
    break;
  }
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || text.front() == '-' || !std::isfinite(value)) return {};
  return sign * value + 0.0;
}

void NumberReader::observe(std::string_view cell) {
  const auto last = std::find_if(cell.rbegin(), cell.rend(), [](char c) { return c == '.' || c == ','; });
  if (last == cell.rend()) return;
  bool& seen = *last == ',' ? has_commas_ : has_points_;
  seen = seen || (!grouped(cell, *last) && read(cell));
}

bool NumberReader::ambiguous(std::string_view cell) const {
  if (has_commas_ && grouped(cell, '.')) return true;
  return (has_points_ || !(has_commas_ || commas_likely_)) && grouped(cell, ',');
}

std::optional<double> NumberReader::read(std::string_view cell) {
  if (cell.find(',') == std::string_view::npos) return parse_number(cell);
  const std::size_t decimal = cell.find_last_of(".,");
  std::string plain(cell.substr(0, decimal));
  const char thousands = cell[decimal] == ',' ? '.' : ',';
  if (grouped(plain, thousands)) std::erase(plain, thousands);
  return parse_number(plain.append(".").append(cell.substr(decimal + 1)));
}

}  // namespace camrail::importing
