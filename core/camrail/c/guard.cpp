#include "camrail/c/guard.hpp"

#include <cstdlib>
#include <new>

#include "camrail/document/values.hpp"

namespace camrail::c {

static_assert(sizeof(camrail_error) == 1024 && sizeof(camrail_frame) == 448 &&
                  sizeof(camrail_follower_status) == 1640,
              "compiled programs and the packages rely on these");

void copy_text(std::string_view text, std::span<char> out) noexcept {
  out[cut_to(text, out.size() - 1).copy(out.data(), out.size())] = '\0';
}

void copy_fault(const Fault& fault, camrail_error& out) noexcept {
  copy_text(fault.reason, out.reason);
  copy_text(fault.field, out.field);
  copy_text(fault.message, out.message);
}

void report(const std::exception& failure, camrail_error* error) noexcept try {
  if (error != nullptr) copy_fault(fault_of(failure), *error);
} catch (const std::exception&) {
  *error = {"LIMIT_EXCEEDED", "", "the system has no more memory to give"};
}

void require(const void* pointer, const char* argument) {
  if (pointer == nullptr) throw InvalidInput(argument, "is NULL");
}

std::string_view bytes_of(const void* bytes, std::size_t size, const char* argument) {
  if (size == 0) return "";
  require(bytes, argument);
  return {static_cast<const char*>(bytes), size};
}

FrameRate parse_rate(const char* text, const char* argument) {
  require(text, argument);
  const std::optional<FrameRate> rate = FrameRate::parse(text);
  if (!rate)
    throw InvalidInput(argument, "is " + in_quotes(text) + "; it must be such as 24, 29.97 or 30000/1001");
  return grid_rate_of(rate->numerator(), rate->denominator(), argument);
}

char* hand_over(std::string_view bytes, std::size_t* size) {
  auto* copy = static_cast<char*>(std::malloc(bytes.size() + 1));
  if (copy == nullptr) throw std::bad_alloc();
  copy[bytes.copy(copy, bytes.size())] = '\0';
  if (size != nullptr) *size = bytes.size();
  return copy;
}

}  // namespace camrail::c

const char* camrail_version() { return CAMRAIL_VERSION; }

const char* camrail_result_text(camrail_result result) {
  switch (result) {
    case CAMRAIL_OK:
      return "no error";
    case CAMRAIL_NULL_ARGUMENT:
      return "an argument is NULL";
    case CAMRAIL_UNKNOWN_VALUE:
      return "the space or the kind of playhead is unknown";
    case CAMRAIL_OUT_OF_RANGE:
      return "a number is not finite, or is out of range";
    case CAMRAIL_NEEDS_RAIL:
      return "a sequence has no distance, parameter or nearest point; use a time or a fraction";
    case CAMRAIL_NO_FRAME:
      return "the follower has no frame yet";
    default:
      return "an unknown result";
  }
}

void camrail_free(void* bytes) { std::free(bytes); }
