#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace camrail {

/// One door of a daemon.
struct Address {
  enum class Door { kTcp, kGrpc };

  Door door = Door::kTcp;
  /// A name or a literal address, without brackets.
  std::string host;
  std::uint16_t port = 0;

  /// Reads `tcp://HOST:PORT` or `grpc://HOST:PORT`. Throws `ApiError`.
  static Address parse(std::string_view text);

  /// "HOST:PORT", with an IPv6 host in brackets.
  std::string authority() const;
  /// The form that `parse` reads.
  std::string text() const;
};

}  // namespace camrail
