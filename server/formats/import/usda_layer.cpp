#include "server/formats/import/usda_layer.hpp"

#include <algorithm>
#include <numeric>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/wire/api_error.hpp"
#include "server/formats/import/scene.hpp"
#include "server/formats/import/text.hpp"

namespace camrail::importing {
namespace {

constexpr std::string_view kUsdMarks = " \t\r\n,;=#()[]{}\"'@<";

bool opens(char c) { return c == '(' || c == '[' || c == '{'; }
bool closes(char c) { return c == ')' || c == ']' || c == '}'; }
bool starts_quoted(char c) { return c == '"' || c == '\'' || c == '@' || c == '<'; }

/// The length of the comment that `text` starts with, or 0.
std::size_t comment_length(std::string_view text) {
  if (text.starts_with("/*")) return std::min(text.find("*/"), text.size() - 2) + 2;
  return text.starts_with('#') || text.starts_with("//") ? std::min(text.find_first_of("\r\n"), text.size())
                                                         : 0;
}

/// Passes over comments, and any of `blanks`.
void skip_any(std::string_view& rest, std::string_view blanks = " \t\r\n;") {
  do {
    rest.remove_prefix(comment_length(rest));
    rest.remove_prefix(std::min(rest.find_first_not_of(blanks), rest.size()));
  } while (comment_length(rest) != 0);
}

bool take_mark(std::string_view& rest, char mark) {
  skip_any(rest);
  if (!rest.starts_with(mark)) return false;
  rest.remove_prefix(1);
  return true;
}

std::string_view inside(std::string_view token) {
  return token.size() < 2 ? token.substr(0, 0) : token.substr(1, token.size() - 2);
}

bool is_wanted(std::string_view attribute) {
  return attribute.starts_with("xformOp") ||
         is_listed(attribute.substr(0, attribute.find('.')),
                   "focalLength horizontalAperture verticalAperture horizontalApertureOffset "
                   "verticalApertureOffset focusDistance fStop projection");
}

}  // namespace

UsdaLayer::UsdaLayer(std::string_view text) : text_(text) {
  if (!text.starts_with("#usda")) refuse("line 1: USD text starts with \"#usda\"");
  std::string_view rest = text;
  metadata_ = take_metadata(rest);
  std::vector<int> open{-1};
  for (skip_any(rest); !rest.empty(); skip_any(rest)) {
    checkpoint();
    if (open.size() > 1 && take_mark(rest, '}')) {
      open.pop_back();
      continue;
    }
    const std::string_view word = take_token(rest);
    if (word != "def" && word != "over" && word != "class") {
      take_property(word, rest, open.back());
      continue;
    }
    if (open.size() > kMostAncestors)
      refuse_at(word, fmt::format("prims nest more than {} deep", kMostAncestors));
    take_prim(word, rest, open.back());
    open.push_back(static_cast<int>(prims_.size()) - 1);
  }
  if (open.size() > 1)
    refuse_at(prims_[open.back()].name, "this prim is never closed, so the file is cut short");
}

void UsdaLayer::refuse_at(std::string_view place, std::string_view fault) const {
  refuse("line {}: {}", line_of(text_, place), fault);
}

std::size_t UsdaLayer::after_quoted(std::string_view text, std::size_t at) const {
  const char mark = text[at] == '<' ? '>' : text[at];
  const std::string three(3, mark);
  const std::string_view end = std::string_view(three).substr(0, text.substr(at).starts_with(three) ? 3 : 1);
  for (std::size_t i = at + end.size(); i < text.size(); ++i) {
    if (text[i] == mark && text.substr(i).starts_with(end)) return i + end.size();
    if (text[i] == '\\' && end != "@") ++i;
  }
  refuse_at(text.substr(at), "a quote is never closed");
}

std::string_view UsdaLayer::take_token(std::string_view& rest) const {
  skip_any(rest);
  if (rest.empty()) refuse_at(rest, "the text is cut short");
  std::size_t end = std::clamp<std::size_t>(rest.find_first_of(kUsdMarks), 1, rest.size());
  if (closes(rest.front())) refuse_at(rest, fmt::format("this \"{}\" closes nothing", rest.front()));
  if (starts_quoted(rest.front())) end = after_quoted(rest, 0);
  for (std::size_t depth = opens(rest.front()) ? 1 : 0; depth > 0;) {
    if (end == rest.size()) refuse_at(rest, "a bracket is never closed, so the file is cut short");
    const char c = rest[end];
    if (opens(c)) ++depth;
    if (closes(c)) --depth;
    if (starts_quoted(c)) {
      end = after_quoted(rest, end);
    } else {
      end += c == '#' || c == '/' ? std::max<std::size_t>(comment_length(rest.substr(end)), 1) : 1;
    }
  }
  const std::string_view token = rest.substr(0, end);
  rest.remove_prefix(end);
  return token;
}

UsdFields UsdaLayer::take_metadata(std::string_view& rest) const {
  UsdFields fields;
  skip_any(rest);
  if (!rest.starts_with('(')) return fields;
  std::string_view within = inside(take_token(rest));
  for (skip_any(within); !within.empty(); skip_any(within)) {
    const std::string_view name = take_token(within);
    if (!take_mark(within, '=')) continue;
    checkpoint(2 * sizeof(UsdFields::value_type));
    fields[name] = take_token(within);
  }
  return fields;
}

void UsdaLayer::take_prim(std::string_view specifier, std::string_view& rest, int parent) {
  checkpoint(4 * sizeof(UsdPrim));
  UsdPrim prim{.name = take_token(rest), .parent = parent};
  if (!starts_quoted(prim.name.front())) prim.type = std::exchange(prim.name, take_token(rest));
  if (!starts_quoted(prim.name.front())) refuse_at(prim.name, "a prim needs a name in quotes");
  prim.name = inside(prim.name);
  prim.is_hidden = specifier == "class" || (parent >= 0 && prims_[parent].is_hidden);
  for (const auto& [name, value] : take_metadata(rest)) {
    if (name == "active" && (value == "false" || value == "0")) prim.is_hidden = true;
    const bool is_empty = value == "None" || value == "[]";
    if (!is_empty && is_listed(name, "references payload inherits specializes variants clips"))
      prim.arc = name;
  }
  if (!take_mark(rest, '{')) refuse_at(prim.name, "a prim needs a \"{\" after its name");
  prims_.push_back(std::move(prim));
}

void UsdaLayer::take_property(std::string_view first, std::string_view& rest, int prim) {
  // Its name is the last word before the "=", the metadata or the line's end.
  std::string_view name = first;
  for (skip_any(rest, " \t");
       !rest.empty() && std::string_view("=(}\r\n;").find(rest.front()) == std::string_view::npos;
       skip_any(rest, " \t")) {
    name = take_token(rest);
  }
  if (name == first) refuse_at(first, in_quotes(first) + " starts neither a prim nor a property");
  const std::string_view value = take_mark(rest, '=') ? take_token(rest) : name.substr(0, 0);
  skip_any(rest);
  if (rest.starts_with('(')) take_token(rest);
  if (prim < 0 || !is_wanted(name)) return;
  checkpoint(2 * sizeof(UsdFields::value_type));
  prims_[prim].attributes[name] = value;
}

std::vector<std::string_view> UsdaLayer::strings(std::string_view value) const {
  std::vector<std::string_view> all;
  std::string_view rest = value.starts_with('[') ? inside(value) : value;
  for (skip_any(rest); !rest.empty(); skip_any(rest)) {
    const std::string_view token = take_token(rest);
    checkpoint(2 * sizeof(std::string_view));
    if (starts_quoted(token.front())) all.push_back(inside(token));
  }
  return all;
}

std::optional<Numbers> UsdaLayer::take_numbers(std::string_view& rest, std::size_t width) const {
  constexpr std::string_view kBetween = " \t\r\n,()";
  Numbers all{};
  for (std::size_t i = 0; i < width; ++i) {
    skip_any(rest, kBetween);
    const std::string_view word = rest.substr(0, rest.find_first_of(" \t\r\n,():#"));
    rest.remove_prefix(word.size());
    if (i == 0 && word == "None") return std::nullopt;
    const std::optional<double> number = parse_number(word);
    if (!number)
      refuse_at(word, fmt::format("number {} of {} is {}, which is not a finite number", i + 1, width,
                                  in_quotes(word)));
    all[i] = *number;
  }
  skip_any(rest, kBetween);
  return all;
}

std::optional<Numbers> UsdaLayer::numbers(std::string_view value, std::size_t width) const {
  if (value.empty()) return std::nullopt;
  const std::optional<Numbers> all = take_numbers(value, width);
  if (!value.empty()) refuse_at(value, fmt::format("there are more than {} numbers", width));
  return all;
}

Track UsdaLayer::samples(std::string_view value, std::size_t width, const Reading& reading) const {
  if (!value.starts_with('{')) refuse_at(value, "time samples go between \"{\" and \"}\"");
  std::vector<double> codes;
  std::vector<double> values;
  std::string_view rest = inside(value);
  for (skip_any(rest); !rest.empty(); skip_any(rest)) {
    reading.count_keyed(1 + width);
    const std::optional<Numbers> code = take_numbers(rest, 1);
    if (!code || !take_mark(rest, ':'))
      refuse_at(rest, fmt::format("a sample is a time, a colon and {} numbers", width));
    const std::optional<Numbers> sample = take_numbers(rest, width);
    if (!sample) refuse_at(rest, "a sample is None, which leaves the camera undefined there");
    codes.push_back(code->front());
    values.insert(values.end(), sample->begin(), sample->begin() + static_cast<std::ptrdiff_t>(width));
  }
  std::vector<std::size_t> order(codes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return codes[i]; });
  Track track{.width = width, .ways = std::vector(codes.size(), Track::Way::kLinear)};
  for (const std::size_t i : order) {
    track.times_s.push_back(codes[i]);
    std::copy_n(&values[i * width], width, std::back_inserter(track.values));
  }
  return track;
}

}  // namespace camrail::importing
