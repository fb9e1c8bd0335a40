#include "camrail/wire/api_error.hpp"

#include <fmt/format.h>

#include <new>
#include <utility>

#include "camrail/rail/invalid_input.hpp"

namespace camrail {

ApiError::ApiError(Reason reason, std::string message, std::string field) {
  error_.set_code(reason.code);
  error_.set_reason(reason.word);
  error_.set_field(std::move(field));
  error_.set_message(std::move(message));
}

ApiError::ApiError(v1::Error error) : error_(std::move(error)) {}

v1::Error to_error(const std::exception& failure) {
  if (const auto* api = dynamic_cast<const ApiError*>(&failure)) return api->error();
  if (const auto* input = dynamic_cast<const InvalidInput*>(&failure)) {
    return ApiError(reason::kInvalidField, input->what(), input->field()).error();
  }
  if (dynamic_cast<const std::bad_alloc*>(&failure) != nullptr) {
    return ApiError(reason::kLimitExceeded,
                    "the system has no more memory to give; a daemon stays within --max-rail-memory-bytes, "
                    "if that "
                    "is set low enough")
        .error();
  }
  return ApiError(reason::kInternal, failure.what()).error();
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kLongest = 160;
  if (text.size() <= kLongest) return fmt::format("{:?}", text);
  std::size_t end = kLongest;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U) --end;
  return fmt::format("{:?}...", text.substr(0, end));
}

}  // namespace camrail
