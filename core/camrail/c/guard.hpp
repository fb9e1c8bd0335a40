#pragma once

#include <cstddef>
#include <exception>
#include <optional>
#include <span>
#include <string_view>

#include "camrail/camrail.h"
#include "camrail/document/refusal.hpp"
#include "camrail/time/frame_rate.hpp"

// What the C API's functions share.

namespace camrail::c {

/// As much as fits, cut between characters, and a zero byte.
void copy_text(std::string_view text, std::span<char> out) noexcept;

void copy_fault(const Fault& fault, camrail_error& out) noexcept;

/// `error` may be null.
void report(const std::exception& failure, camrail_error* error) noexcept;

/// What `action` returns; or, if it throws, a zero or a null, with the cause in `error`.
template <typename Action>
auto guarded(camrail_error* error, Action action) noexcept -> decltype(action()) {
  try {
    return action();
  } catch (const std::exception& failure) {
    report(failure, error);
    return {};
  }
}

// These throw `InvalidInput`, naming `argument`.

void require(const void* pointer, const char* argument);
std::string_view bytes_of(const void* bytes, std::size_t size, const char* argument);
FrameRate parse_rate(const char* text, const char* argument);

/// A copy for `camrail_free`.
char* hand_over(std::string_view bytes, std::size_t* size);

}  // namespace camrail::c
