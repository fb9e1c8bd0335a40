#include "camrail/document/names.hpp"

#include <fmt/format.h>

#include <boost/locale/utf.hpp>

#include "camrail/document/refusal.hpp"
#include "camrail/rail/invalid_input.hpp"

namespace camrail {
namespace {

namespace utf = boost::locale::utf;

bool allowed(utf::code_point c, bool first) {
  constexpr utf::code_point kLastControl = 0x9F;
  if (c > kLastControl) return utf::is_valid_codepoint(c);
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '-' ||
         (c == '.' && !first);
}

}  // namespace

void check_length(std::string_view text, std::size_t most_bytes, const std::string& field) {
  if (text.size() > most_bytes)
    throw InvalidInput(field, fmt::format("has {} bytes; the limit is {}", text.size(), most_bytes));
}

void check_name(std::string_view name, const std::string& field) {
  if (name.empty()) throw InvalidInput(field, "is missing");
  check_length(name, kMaxNameBytes, field);
  if (const std::string allowed_name = name_from_stem(name); allowed_name != name) {
    throw InvalidInput(
        field, fmt::format("{} may hold no spaces, and no signs but \"_\", \"-\" and \".\" (not first); "
                           "try {}",
                           in_quotes(name), in_quotes(allowed_name)));
  }
}

std::string name_from_stem(std::string_view stem) {
  std::string name;
  const char* const end = stem.data() + stem.size();
  for (const char* next = stem.data(); next != end;) {
    const auto* start = next;
    const utf::code_point c = utf::utf_traits<char>::decode(next, end);
    const std::string_view character = allowed(c, name.empty()) ? std::string_view(start, next - start) : "_";
    if (name.size() + character.size() > kMaxNameBytes) break;
    name += character;
  }
  return name;
}

}  // namespace camrail
