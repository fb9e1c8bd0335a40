#pragma once

#include <chrono>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "camrail/document/refusal.hpp"
#include "camrail/link/address.hpp"

namespace camrail {

using Deadline = std::chrono::steady_clock::time_point;

/// Carries whole messages to and from one door.
class Transport {
 public:
  virtual ~Transport() = default;

  /// Requires `!writing()`.
  virtual void start_write(std::string_view message) = 0;

  /// A write that fails stays in progress, so that the caller reads on and learns why.
  virtual bool writing() const noexcept = 0;

  /// Handles one event, and appends any messages that it completes. Returns false if there was none by
  /// `deadline`. Throws `Refusal` once the connection has ended and all before that is delivered.
  virtual bool advance(Deadline deadline, std::vector<std::string>& messages) = 0;
};

/// With no TLS. Throws `Refusal`. A stop ends the connection, even while it is being made.
std::unique_ptr<Transport> connect_tcp(const Address& address, Deadline deadline,
                                       const std::stop_token& stop);

// Both doors fail in the same words.

inline Refusal cannot_connect(const Address& address, const std::string& cause) {
  return Refusal::no_connection("cannot connect to " + address.text() + " (is `camrail serve` running there" +
                                (address.tls ? ", with a certificate that is trusted here" : "") +
                                "?): " + cause);
}

inline Refusal connect_timed_out(const Address& address) {
  return Refusal::timed_out("timed out connecting to " + address.text());
}

inline Refusal connection_lost(const Address& address, const std::string& cause) {
  return Refusal::no_connection("lost the connection to " + address.text() + ": " + cause);
}

}  // namespace camrail
