#include "camrail/document/refusal.hpp"

#include <fmt/format.h>

#include <new>

#include "camrail/rail/invalid_input.hpp"

namespace camrail {

Fault fault_of(const std::exception& failure) {
  if (const auto* refusal = dynamic_cast<const Refusal*>(&failure)) return refusal->fault();
  if (const auto* input = dynamic_cast<const InvalidInput*>(&failure)) {
    return Refusal::invalid(input->what(), input->field()).fault();
  }
  if (dynamic_cast<const std::bad_alloc*>(&failure) != nullptr) {
    return Refusal::past_limit("the system has no more memory to give").fault();
  }
  return {Fault::kInternal, "INTERNAL", failure.what()};
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kLongest = 160;
  return fmt::format("{:?}{}", cut_to(text, kLongest), text.size() > kLongest ? "..." : "");
}

std::string_view cut_to(std::string_view text, std::size_t most_bytes) noexcept {
  if (text.size() <= most_bytes) return text;
  while (most_bytes > 0 && (static_cast<unsigned char>(text[most_bytes]) & 0xC0U) == 0x80U) --most_bytes;
  return text.substr(0, most_bytes);
}

}  // namespace camrail
