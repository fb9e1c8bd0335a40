#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "server/cluster/peers.hpp"

namespace camrail::cluster {

/// Passes changes on to the leader, over connections that it keeps. Any thread may call it.
class Relay {
 public:
  struct Bearings {
    /// The TCP address of the node that takes that request now; empty if there is none.
    std::function<std::string(const v1::ClientMessage&)> destination;
    /// Whether the node at that address still answers.
    std::function<bool(const std::string&)> is_up;
    /// Waits a little for this node to have that commit. Returns whether it has.
    std::function<bool(std::uint64_t)> await_commit;
  };

  Relay(Dial dial, Bearings bearings) : dial_(std::move(dial)), bearings_(std::move(bearings)) {}

  /// The leader's answer, once this node has what it did. It waits for a leader until `give_up_ns`, and for
  /// the answer as long as that one is up. Throws `ApiError`.
  v1::ServerMessage pass_on(const v1::ClientMessage& request, std::int64_t give_up_ns);

  void stop() { stop_.request_stop(); }

 private:
  std::optional<Client> connection_to(const std::string& address);
  v1::ServerMessage ask(Client& client, const std::string& address, const v1::ClientMessage& request) const;

  Dial dial_;
  Bearings bearings_;
  std::stop_source stop_;
  std::mutex mutex_;
  std::string idle_address_;
  std::vector<Client> idle_;
};

}  // namespace camrail::cluster
