#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace camrail {

/// The part of an address after its scheme.
struct HostPort {
  /// A name or a literal address, without brackets.
  std::string host;
  std::uint16_t port = 0;

  /// Reads "HOST:PORT", or "HOST" if there is a `usual_port`. Throws `InvalidInput` with no field, worded to
  /// follow the address.
  static HostPort parse(std::string_view text, std::uint16_t usual_port = 0);

  /// "HOST:PORT", with an IPv6 host in brackets.
  std::string authority() const;
};

}  // namespace camrail
