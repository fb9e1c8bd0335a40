#include "server/cli/tokens.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <cstdlib>
#include <sstream>
#include <stdexcept>

#include "camrail/wire/api_error.hpp"
#include "camrail/wire/small_file.hpp"

namespace camrail::cli {
namespace {

/// Guesses are not slowed down, so a token must be too long to guess.
constexpr std::size_t kShortest = 16;
constexpr std::size_t kLongest = 512;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

std::string checked(std::string token, const std::string& place) {
  const bool printable = std::ranges::all_of(token, [](char c) { return c > ' ' && c <= '~'; });
  if (printable && token.size() >= kShortest && token.size() <= kLongest) return token;
  throw std::runtime_error(
      fmt::format("{}: a token is {} to {} characters of printable ASCII, with no spaces; `openssl rand -hex "
                  "24` makes one",
                  place, kShortest, kLongest));
}

std::vector<std::string> tokens_in(const std::string& path) {
  std::string text = read_small_file(path);
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  std::ranges::replace(text, '\r', text.find('\n') == std::string::npos ? '\n' : ' ');
  std::istringstream lines(text);
  std::vector<std::string> tokens;
  std::string line;
  for (int number = 1; std::getline(lines, line); ++number) {
    boost::trim(line);
    if (line.empty() || line.starts_with('#')) continue;
    tokens.push_back(checked(line, fmt::format("{}, line {}", in_quotes(path), number)));
  }
  return tokens;
}

}  // namespace

std::vector<std::string> read_tokens(const Arguments& arguments, const Option& option, const char* variable,
                                     bool may_be_empty) {
  if (const auto path = arguments.text(option)) {
    std::vector<std::string> tokens = tokens_in(*path);
    if (tokens.empty() && !may_be_empty) throw std::runtime_error(in_quotes(*path) + " holds no token");
    return tokens;
  }
  const char* value = std::getenv(variable);
  if (value == nullptr || *value == '\0') return {};
  return {checked(boost::trim_copy(std::string(value)), variable)};
}

}  // namespace camrail::cli
