#pragma once

#include <bit>
#include <cstring>

namespace camrail::importing {

static_assert(std::endian::native == std::endian::little, "the numbers of glTF and FBX are little-endian");

template <typename Number>
Number load(const void* bytes) {
  Number number{};
  std::memcpy(&number, bytes, sizeof number);
  return number;
}

}  // namespace camrail::importing
