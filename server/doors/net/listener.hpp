#pragma once

#include <chrono>
#include <functional>
#include <stdexcept>
#include <string>

#include "camrail/document/limits.hpp"
#include "server/doors/net/asio.hpp"

namespace camrail {

/// "127.0.0.1:7450" or "[::1]:7450".
std::string address_text(const Endpoint& endpoint);

/// What to throw when a door cannot bind `address`.
std::runtime_error cannot_listen(const std::string& address, const std::string& port_flag, ErrorCode cause);

/// A listening port of any door. It outlives a shortage of descriptors. For the loop's thread only.
class Listener {
 public:
  /// Binds at once, and throws naming `port_flag` if it cannot. While the loop runs, `on_accept` gets each
  /// new socket, non-blocking and with Nagle's algorithm off. The socket belongs to the loop that `next_loop`
  /// gave.
  Listener(asio::io_context& loop, const Endpoint& endpoint, const std::string& port_flag,
           const Limits& limits, std::function<asio::io_context&()> next_loop,
           std::function<void(Socket)> on_accept);

  /// With the port that was picked for 0.
  std::string address() const;

 private:
  void accept();

  asio::ip::tcp::acceptor acceptor_;
  asio::steady_timer retry_;
  /// Longer than a subscriber may be stuck, so that it is first dropped with a reason.
  std::chrono::seconds patience_;
  std::function<asio::io_context&()> next_loop_;
  std::function<void(Socket)> on_accept_;
};

}  // namespace camrail
