#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace camrail {

/// Appends the low `size` bytes of `value`; `size` is 1 to 4.
inline void append_big_endian(std::string& bytes, std::uint32_t value, unsigned size) {
  while (size-- > 0) bytes.push_back(static_cast<char>(value >> (8 * size)));
}

/// `bytes` has `size` bytes, up to 4, from `at`.
inline std::uint32_t read_big_endian(std::string_view bytes, std::size_t at, unsigned size) noexcept {
  std::uint32_t value = 0;
  for (unsigned i = 0; i < size; ++i) value = value << 8U | static_cast<unsigned char>(bytes[at + i]);
  return value;
}

}  // namespace camrail
