#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace camrail {

/// A UDP socket that only receives.
class UdpReceiver {
 public:
  using Time = std::chrono::steady_clock::time_point;

  struct Datagram {
    /// Valid until the next `receive`.
    std::string_view bytes;
    /// When the system got it, however long it then waited to be read. It does not decrease.
    Time arrival;
    /// Its "HOST:PORT".
    std::string sender;
  };

  /// Joins the group if `host` is a multicast address. Throws `std::invalid_argument` if it is no IP address,
  /// and `std::runtime_error` if it cannot listen.
  UdpReceiver(const std::string& host, std::uint16_t port);
  ~UdpReceiver();

  /// "HOST:PORT", with the port that the system chose for 0.
  std::string address() const;

  /// Nothing if `timeout` passes or a signal comes first.
  std::optional<Datagram> receive(std::chrono::milliseconds timeout);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace camrail
