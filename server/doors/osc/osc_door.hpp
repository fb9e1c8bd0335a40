#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "server/doors/osc/feedback.hpp"
#include "server/doors/osc/sender_queue.hpp"
#include "server/doors/osc/senders.hpp"

namespace camrail {

/// Playback control by OSC over UDP; see docs/osc.md. For the loop's thread only.
class OscDoor {
 public:
  /// Binds at once, and throws if it cannot. `feedback` holds each receiver's "HOST:PORT"; with none, the
  /// door sets no timer.
  OscDoor(asio::io_context& loop, Service& service, const osc::Udp::endpoint& endpoint, osc::Senders senders,
          const std::vector<std::string>& feedback);

  OscDoor(const OscDoor&) = delete;
  OscDoor& operator=(const OscDoor&) = delete;

  /// With the port that was picked for 0.
  std::string address() const;

 private:
  struct Seat {
    std::unique_ptr<osc::SenderQueue> desk;
    /// The number of its last request, among those of all desks.
    std::uint64_t heard = 0;
  };

  void receive();
  void take(std::string_view datagram, const std::string& sender);
  osc::SenderQueue& desk_of(const std::string& sender);
  void drop_quietest_desk();
  void refuse(const std::string& sender, const osc::Refusal& refusal);

  asio::io_context& loop_;
  Service& service_;
  osc::Senders senders_;
  osc::Udp::socket socket_;
  osc::Udp::endpoint source_;
  std::vector<char> buffer_;
  std::optional<osc::Feedback> feedback_;
  /// By the sender's address with no port, as some use a new port for each message.
  std::map<std::string, Seat> seats_;
  std::uint64_t requests_ = 0;

  /// The refusals that were told in the second that ends at `told_until_`.
  std::set<std::string> told_;
  std::chrono::steady_clock::time_point told_until_;
  std::size_t untold_ = 0;
};

}  // namespace camrail
