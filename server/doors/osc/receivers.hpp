#pragma once

#include <string>
#include <vector>

#include "server/doors/net/asio.hpp"
#include "server/doors/osc/packet.hpp"

// After the project's own Asio header, which prepares for it.
#include <boost/asio/ip/udp.hpp>

namespace camrail::osc {

using Udp = asio::ip::udp;

/// Where feedback goes. For the loop's thread only.
class Receivers {
 public:
  /// Each is "HOST:PORT", and is looked up now. Throws, naming the flag, at one that is no good.
  Receivers(asio::io_context& loop, const std::vector<std::string>& addresses);

  /// Sends one message to each. It never waits, and what cannot be sent is lost.
  void send(const std::string& address, const std::vector<Value>& values);

  /// The first one's "IP:PORT".
  std::string first() const;

 private:
  struct Receiver {
    Udp::endpoint endpoint;
    /// Not connected, so that a closed port at the other end costs no datagram.
    Udp::socket socket;
    bool warned = false;
  };

  std::vector<Receiver> receivers_;
};

std::string address_text(const Udp::endpoint& endpoint);

}  // namespace camrail::osc
