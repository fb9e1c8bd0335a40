#pragma once

#include <string>

namespace camrail {

/// What a client shows a daemon, and what it trusts.
struct Credentials {
  /// Empty for a daemon that has no tokens.
  std::string token{};
  /// For TLS: a PEM file of the certificates to trust. Empty for the system's.
  std::string ca_file{};
};

}  // namespace camrail
