#pragma once

#include <string>
#include <vector>

#include "server/doors/net/asio.hpp"

// After the project's own Asio header, which prepares for it.
#include <boost/asio/ip/network_v6.hpp>

namespace camrail::osc {

/// Whose datagrams are taken. OSC has no credentials, so the address is all there is to go by.
class Senders {
 public:
  /// Each entry is an IP address or a network, such as "10.0.0.0/24". With none, anyone may send.
  /// Throws `std::invalid_argument` at a malformed entry.
  explicit Senders(const std::vector<std::string>& entries);

  bool allow(const asio::ip::address& sender) const;

 private:
  /// IPv4 is mapped into IPv6, as a socket that takes both reports it.
  std::vector<asio::ip::network_v6> networks_;
};

}  // namespace camrail::osc
