#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace camrail {

// A name fits a URL and an OSC address: up to 128 bytes of letters, digits, "_", "-", "." (not first)
// and printable non-ASCII text.

/// Throws `InvalidInput` for `field` unless the UTF-8 text `name` is a valid name.
void check_name(std::string_view name, const std::string& field);

inline constexpr std::size_t kMaxNameBytes = 128;
inline constexpr std::size_t kMaxTitleBytes = 1024;

/// Throws `InvalidInput` for `field` if `text` has over `most_bytes`.
void check_length(std::string_view text, std::size_t most_bytes, const std::string& field);

/// The name for a file's stem: "_" for each character that is not allowed, and cut to length.
std::string name_from_stem(std::string_view stem);

}  // namespace camrail
