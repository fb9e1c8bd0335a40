#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "camrail/link/host_port.hpp"

namespace camrail {

/// One door of a daemon.
struct Address : HostPort {
  enum class Door { kTcp, kGrpc };

  Door door = Door::kTcp;
  bool tls = false;

  /// Reads `tcp://HOST:PORT` or `grpc://HOST:PORT`, or for TLS `tls://` or `grpcs://`. Throws `Refusal`.
  static Address parse(std::string_view text);

  /// Reads one or more, with commas between. One that has no scheme takes that of the one before.
  static std::vector<Address> parse_list(std::string_view text);

  /// The form that `parse` reads.
  std::string text() const;
};

}  // namespace camrail
